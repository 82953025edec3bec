"""What each lifecycle event puts in the real client's requests."""

from pathlib import Path

from tests.clients.test_claude_loop import claude
from tests.harness.claude import text, tool


def test_file_facts_subagent_rules_and_the_checkpoint_reach_the_model(repo):
    repo.home.configure('load = "routed"\n[hooks]\nprompt = false')
    repo.log("FILE_MARK applies here.", "--anchor", "README.md")
    repo.log("GOTCHA_MARK bites.", "--kind", "gotcha")
    turns = [
        tool("Read", file_path=str(repo.path / "README.md")),
        tool("Write", file_path=str(repo.path / "refunds.py"), content="x"),
        tool(
            "Agent", description="look", prompt="SUB_PROMPT", subagent_type="general-purpose", run_in_background=False
        ),
        text("sub done"),
        text("main done"),
    ]
    first = claude(repo, "GOAL_MARK migrate billing", turns, "--allowedTools", "Read,Write,Agent")
    assert [first.saw("FILE_MARK", index) for index in (0, 1)] == [False, True]
    assert [first.saw("GOTCHA_MARK", index) for index in (2, 3)] == [False, True]
    session = repo.json("status")["last_session"]
    assert session["subagents"] == {"COMPLETE": 1}
    assert "\tCHANGE\trefunds.py" in Path(session["trail"]).read_text()

    resume = ("--resume", first.result["session_id"])
    claude(repo, "/compact", [text("<summary>Nothing much.</summary>")], *resume)
    after = claude(repo, "go on", [], *resume)
    assert after.saw("Goal: GOAL_MARK migrate billing")
    assert after.saw("Files touched: refunds.py")


def test_what_is_overdue_reaches_the_model_and_a_shell_commands_change_reaches_the_trail(repo):
    repo.note.write_text("- A guess. <!-- 2026-03-02 agent status=proposed --> ^held0001\n")
    turns = [tool("Bash", command="echo x > early.py && sleep 2 && cat README.md")]
    outcome = claude(repo, "go ahead", turns, "--allowedTools", "Bash")
    assert outcome.saw("1 fact to review (aios review)", 0)
    assert "\tCHANGE\tearly.py" in Path(repo.json("status")["last_session"]["trail"]).read_text()
    assert "session-end" in [run["hook"] for run in repo.json("status")["hooks"]]
