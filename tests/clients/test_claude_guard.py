"""The guard in the real Claude Code client. Every command here is harmless if it does run."""

import json

from tests.harness import database_server
from tests.harness.claude import run, text, tool


def claude(home, cwd, *turns):
    args = ["--allowedTools", "Bash,Read,Write"]
    outcome = run(cwd, "Tidy up", [*turns, text("Done.")], {"AIOS_BACKGROUND": "0"}, args=args, home=home.path)
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    return outcome


def test_a_stopped_call_does_not_run_and_the_model_gets_the_reason(home, repo):
    repo.write("scratch-draft.md", "unsaved\n")
    repo.write("scratch.env", "NAME=made-up-value\n")
    outcome = claude(
        home,
        repo.path,
        tool("Bash", command="touch ran-1; rm scratch-draft.md"),
        tool("Bash", command="touch ran-2; aios review --accept none"),
        tool("Read", file_path=str(repo.path / "scratch.env")),
        tool("Bash", command="touch ran-3; rm README.md"),
        *(tool("Bash", command="ls no-such-file") for _ in range(3)),
    )
    assert [path.name for path in repo.path.glob("ran-*")] == ["ran-3"]
    assert (repo.path / "scratch-draft.md").exists() and not (repo.path / "README.md").exists()
    assert outcome.saw("work that is in no commit: scratch-draft.md", 1)
    assert outcome.saw("for the user to decide", 2)
    assert outcome.saw("scratch.env holds secrets", 3) and not outcome.saw("made-up-value", -1)
    assert outcome.saw("Change approach", -1) and not outcome.saw("Change approach", -2)


def test_the_powershell_tool_and_mcp_tools_reach_the_guard(home, repo):
    # The client offers the tool only if it finds a `pwsh`. This one runs nothing.
    pwsh = home.path / ".local/bin/pwsh"
    pwsh.write_text("#!/bin/sh\necho 7.5.0\n")
    pwsh.chmod(0o755)
    repo.write("README.md", "an hour of work")
    program, *arguments = database_server.COMMAND
    servers = json.dumps({"mcpServers": {"db": {"command": program, "args": arguments}}})
    turns = [tool("PowerShell", command="git reset --hard"), tool(f"mcp__db__{database_server.TOOL}")]
    env = {"AIOS_BACKGROUND": "0", "CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}
    args = ["--allowedTools", "PowerShell,mcp__db", "--mcp-config", servers]
    outcome = run(repo.path, "Tidy up", turns, env, args=args, home=home.path)
    assert ["AIOS guard" in str(result) for result in outcome.tool_results()] == [True, True]


def test_started_in_the_vault_the_agent_cannot_write_to_a_record(home):
    for cwd in (home.vault, home.vault / "AIOS"):
        outcome = claude(home, cwd, tool("Write", file_path=str(home.vault / "AIOS/Queue/main/x.md"), content="x"))
        assert outcome.saw("a record that only AIOS writes", 1)
        assert not (home.vault / "AIOS/Queue/main/x.md").exists()


def test_work_that_a_script_removes_is_told_of_and_comes_back(home, repo):
    repo.commit("Add a script", **{"tidy.sh": "rm scratch-draft.md\n"})
    repo.write("scratch-draft.md", "unsaved\n")
    outcome = claude(home, repo.path, tool("Bash", command="sh tidy.sh"))
    [loss] = repo.json("restore")
    assert outcome.saw(f"aios restore {loss['id']}", 1) and not (repo.path / "scratch-draft.md").exists()
    claude(home, repo.path, tool("Bash", command=f"aios restore {loss['id']}"))
    assert (repo.path / "scratch-draft.md").read_text() == "unsaved\n"


def test_a_rule_with_a_check_is_enforced(home, repo):
    rule = repo.log("Never leave marker files.", "--kind", "rule", "--forbid-command", "touch *.marker")
    outcome = claude(home, repo.path, tool("Bash", command="touch a.marker"), tool("Bash", command="touch b.txt"))
    assert not (repo.path / "a.marker").exists() and (repo.path / "b.txt").exists()
    assert all(words in str(outcome.tool_results()[0]) for words in ("Never leave marker files.", rule))
