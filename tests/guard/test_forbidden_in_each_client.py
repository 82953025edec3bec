"""A rule's check holds whichever client's tools the agent has."""

from aios_hooks.clients import registry
from aios_hooks.hooks import pre_tool
from aios_hooks.vault.vault import find_vault

OLD, NEW = "print(0)", "print(0)\nprint(1)"
PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n print(0)\n+print(1)\n*** End Patch"
CLAUDES_EDIT = {"file_path": "a.py", "old_string": OLD, "new_string": NEW}
# Each client's shell tool, and then a call that adds a forbidden line.
TOOLS = {
    "claude": ("Bash", "Edit", CLAUDES_EDIT),
    "codex": ("Bash", "apply_patch", {"command": PATCH}),
    "gemini": ("run_shell_command", "replace", CLAUDES_EDIT),
    "copilot": ("Bash", "Edit", {"path": "a.py", "old_str": OLD, "new_str": NEW}),
    "opencode": ("bash", "edit", {"filePath": "a.py", "oldString": OLD, "newString": NEW}),
    "cursor": ("Shell", "Write", {"file_path": "a.py", "content": NEW}),
}


def test_a_rule_stops_a_command_and_an_edit_in_every_client(repo, monkeypatch):
    repo.commit("Add a script", **{"a.py": OLD + "\n"})
    rule = repo.log("No npm, no prints.", "--kind", "rule", "--forbid-command", "npm", "--forbid-text", r"print\(")
    monkeypatch.chdir(repo.path)
    for client in registry.CLIENTS:
        shell, editor, edit = TOOLS[client]
        dialect = registry.dialect(client)
        for tool, given in ((shell, {"command": "npm ci"}), (editor, edit)):
            event = dialect.parse({"session_id": "s", "cwd": str(repo.path), "tool_name": tool, "tool_input": given})
            reply = pre_tool.run(event, find_vault())
            assert reply and reply.decision == "deny", (client, tool)
            assert rule in dialect.render("pre-tool", reply), (client, tool)
