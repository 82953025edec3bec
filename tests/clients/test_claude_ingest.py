"""The `claude` engine and /aios-ingest, in the real Claude Code client."""

import json

from aios_hooks.background.ingest_runs import last_run
from aios_hooks.vault.vault import open_vault
from tests.harness import require
from tests.harness.claude import run, run_program, text, tool

QUIET = {"AIOS_BACKGROUND": "0"}


def ingest(repo, turns, **env):
    require("claude")
    return run_program(repo.path, ["aios", "ingest", "--engine", "claude"], turns, QUIET | env, home=repo.home.path)


def test_the_engine_has_no_tool_but_the_schema_reads_no_file_and_leaves_no_digest(repo):
    private = repo.home.path / "private.txt"
    private.write_text("PRIVATE_MARK")
    (repo.home.path / ".claude/CLAUDE.md").write_text("CLAUDE_MD_MARK")
    repo.session().turn(f"Look at @{private} please", "Exports time out behind the proxy.")
    step = {"op": "append", "text": "Exports time out behind the proxy.", "evidence": "time out behind the proxy"}
    outcome = ingest(repo, [tool("StructuredOutput", operations=[step])])
    assert outcome.returncode == 0, outcome.stderr
    assert (len(outcome.requests), outcome.tool_names()) == (1, ["StructuredOutput"])
    assert [outcome.saw(mark) for mark in ("private.txt", "PRIVATE_MARK", "CLAUDE_MD_MARK")] == [True, False, False]
    assert (repo.facts(), repo.digests()) == ([step["text"]], [])
    record = last_run(open_vault())
    assert (record.result, record.tokens > 0, record.cost > 0) == ("COMPLETE", True, True)


def test_a_missing_login_and_a_spent_budget_fail_with_their_cause(repo):
    repo.session().turn("Add the export")
    assert "Not logged in" in ingest(repo, [], ANTHROPIC_API_KEY="").stderr
    costly = ingest(repo, [text("Thinking.", usage={"output_tokens": 900_000}, repeat=True)])
    assert (costly.returncode, "ingest.max_usd" in costly.stderr, len(costly.requests)) == (1, True, 1)
    assert len(repo.digests()) == 1


def test_the_slash_command_fans_out_to_a_worker_that_can_only_read_its_brief(repo):
    repo.session().turn("Add the export")
    batch = repo.aios("ingest", "--brief").stdout.partition('"batch": "')[2][:8]
    plan = f"batch: {batch}\noperations: []"
    send = tool("Bash", command=f"aios ingest --apply - <<'AIOS_PLAN'\n{plan}\nAIOS_PLAN")
    worker = {"when": "You propose; you change nothing"}
    turns = [
        tool("Bash", command="aios ingest --brief --project main/app") | worker,
        send | worker,
        text(plan, **worker),
        tool("Agent", subagent_type="ingest-worker", description="Plan", prompt="main/app", run_in_background=False),
        send,
    ]
    outcome = run(repo.path, "/aios-ingest", turns, QUIET, home=repo.home.path)
    asked = [at for at in range(len(outcome.requests)) if outcome.saw(worker["when"], at)]
    assert outcome.tool_names(asked[0]) == ["Bash"]
    brief, refused = (json.dumps(result) for result in outcome.tool_results(asked[-1]))
    assert ("Add the export" in brief, "only proposes" in refused) == (True, True)
    assert "main/app: 1 digest" in json.dumps(outcome.tool_results()[-1])
