"""Facts arrive at their place in the real Claude Code client."""

from tests.clients.test_claude_loop import claude
from tests.harness.claude import text, tool


def test_owed_rules_and_the_facts_of_a_file_a_command_and_an_error_reach_the_model(repo):
    repo.home.configure('load = "routed"')
    repo.commit("Add", **{"pool.py": "SIZE = 20\n", "up.sh": "echo 'port 5433 is already allocated'; exit 1\n"})
    rules = "".join(f"- Rule {number} says that {'something long ' * 8}must hold.\n" for number in range(90))
    repo.note.write_text(
        f"## Rules\n{rules}## Facts\n- pool.py is FILE_MARK.\n- `git gc` is COMMAND_MARK.\n"
        '- "port 5432 is already allocated" is ERROR_MARK.\n'
    )
    calls = [tool("Bash", command=command) for command in ("cat pool.py", "git gc", "sh up.sh")]
    outcome = claude(repo, "hello", [*calls, text("Done.")], "--allowedTools", "Bash")
    assert all(outcome.saw(f"Rule {number} says", 0) for number in range(90))
    for step, mark in enumerate(("FILE_MARK", "COMMAND_MARK", "ERROR_MARK")):
        assert not outcome.saw(mark, step)
        assert outcome.saw(mark, step + 1)
    assert outcome.result["permission_denials"] == []
