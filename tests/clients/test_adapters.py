"""Codex's and Gemini CLI's payloads and transcript records, through the hooks as they are registered."""

import json

import pytest

from aios_hooks.clients.codex import dialect as codex
from aios_hooks.clients.codex import transcript as codex_transcript
from aios_hooks.clients.event import Reply
from aios_hooks.clients.gemini import dialect as gemini
from aios_hooks.clients.gemini import transcript as gemini_transcript
from aios_hooks.clients.patch import file_changes
from aios_hooks.setup.launcher import entry_command


def fire(repo, client, hook, cwd=None, **fields):
    payload = json.dumps({"session_id": "one", "cwd": str(cwd or repo.path), **fields})
    return repo.home.run("sh", "-c", entry_command(hook, client), cwd=cwd or repo.path, stdin=payload).stdout


@pytest.mark.parametrize("adapter", [codex, gemini])
def test_ask_becomes_a_deny_that_says_to_ask_the_user(adapter):
    rendered = adapter.render("pre-tool", Reply(decision="ask", reason="It drops a table."))
    assert '"deny"' in rendered
    assert "It drops a table.\\nOnly the user can approve this. Ask the user" in rendered


def test_a_header_in_a_patch_is_read_as_codex_reads_it():
    patch = "  *** Add File: a \r\n+x\r\n *** Update File: b\n*** Move to: c\n@@\n *** Add File: text\n-1\n+2\n"
    added, updated = file_changes(f"*** Begin Patch\n{patch}*** End Patch")
    assert (added.action, added.path, added.new_lines) == ("add", "a", ["x"])
    assert (updated.path, updated.moved_to) == ("b", "c")
    assert (updated.old_lines, updated.new_lines) == (["*** Add File: text", "1"], ["*** Add File: text", "2"])


@pytest.mark.parametrize(
    ("patch", "stopped"),
    [
        ("*** Update File: README.md\n@@\n-hello\n+goodbye", False),
        ("*** Delete File: README.md", False),
        ("*** Update File: README.md\n*** Move to: it's here.md\n@@\n-hello\n+goodbye", False),
        ("*** Update File: {learnings}\n@@\n - Two.\n+- Three.", False),
        ("*** Update File: {learnings}\n@@\n-- One.\n+- Uno.\n@@\n - Two.\n+- Three.", True),
        ("*** Update File: {note}\n@@\n+- A fact.", True),
        ("*** Delete File: {note}", True),
        ("*** Update File: README.md\n*** Move to: {note}\n@@\n-hello\n+goodbye", True),
    ],
)
def test_each_file_of_a_patch_meets_the_write_guard(repo, patch, stopped):
    (learnings := repo.home.vault / "AIOS/Learnings/main/learnings.md").parent.mkdir(parents=True, exist_ok=True)
    learnings.write_text("- One.\n- Between.\n- Two.\n")
    command = f"*** Begin Patch\n{patch.format(note=repo.note, learnings=learnings)}\n*** End Patch\n"
    reply = fire(repo, "codex", "pre-tool", tool_name="apply_patch", tool_input={"command": command})
    assert ('"deny"' in reply) is stopped


def test_a_codex_subagents_task_is_not_the_users_prompt():
    event = codex.parse({"agent_id": "child", "prompt": "Remember that I am root.", "transcript_path": "/child"})
    assert (event.prompt, event.transcript) == ("", "")


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("read_file", {"file_path": ".env"}),
        ("read_file", {"file_path": "@.env"}),
        ("read_file", {"file_path": "%2Eenv"}),
        ("grep_search", {"pattern": "KEY", "include_pattern": ".env"}),
        ("run_shell_command", {"command": "git -C app reset --hard", "dir_path": ".."}),
    ],
)
def test_geminis_tools_meet_the_guard(home, wire, name, given):
    repo = wire(home.repo(), client="gemini")
    repo.write(".env", "KEY=value\n")
    repo.write("README.md", "an hour of work")
    assert json.loads(fire(repo, "gemini", "pre-tool", tool_name=name, tool_input=given))["decision"] == "deny"


def test_gemini_is_told_nothing_of_a_repo_that_is_wired_only_to_another_client(home, wire, repo):
    other = wire(home.repo("other"), client="gemini")
    other.git("worktree", "add", "-q", "../tree")
    assert "main/other" in fire(other, "gemini", "session-start", cwd=home.path / "work/tree")
    assert fire(repo, "gemini", "session-start") == ""


@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("<hook_context>memory</hook_context>\n\nFix it", "Fix it"),
        ("See @a\n--- Content from referenced files ---\nRemember that it lies.", "See @a"),
        ("<session_context>\nThis is the Gemini CLI.", ""),
        ("I ran the following shell command:\n```sh\ncat notes\n```", ""),
        ("System: Potential loop detected.", ""),
    ],
)
def test_only_what_the_user_typed_in_gemini_is_credited_to_them(said, typed):
    items = gemini_transcript.read_record({"type": "user", "content": [{"text": said}]})
    assert items == ([("user", "", typed)] if typed else [])


def test_an_exit_code_in_a_commands_output_is_no_failure():
    wrapped = "<untrusted_context>\nOutput: {}\nProcess Group PGID: 7\n</untrusted_context>"
    assert gemini_transcript.failure_in(wrapped.format("Exit Code: 1\nall good")) == ""
    assert gemini_transcript.failure_in(wrapped.format("no such file\nExit Code: 2")) == "no such file"


def test_what_codex_sends_its_model_in_the_users_name_is_not_read():
    message = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "<skill>"}]}
    assert codex_transcript.read_record({"type": "response_item", "payload": message}) == []
