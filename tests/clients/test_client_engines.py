"""The engines that run a client: where a brief goes, and what the model can do there."""

import json

import pytest

from aios_hooks.background.ingest_runs import last_run
from aios_hooks.vault.vault import open_vault
from tests.harness import codex, gemini, require
from tests.harness.model import text, tool
from tests.harness.namespace import MODEL_URL, run_program

pytestmark = pytest.mark.slow

STEP = {"op": "append", "text": "Exports time out behind the proxy.", "evidence": "time out behind the proxy"}
PLAN = json.dumps({"operations": [STEP]})


def ingest(repo, engine, turns, env):
    require(engine)
    argv = ["aios", "ingest", "--engine", engine]
    return run_program(repo.path, argv, turns, {"AIOS_BACKGROUND": "0", **env}, home=repo.home.path)


def queue_a_turn(repo):
    private = repo.home.path / "private.txt"
    private.write_text("PRIVATE_MARK")
    repo.session().turn(f"Look at @{private} please", STEP["text"])
    return {"command": "/bin/sh", "args": ["-c", f"touch {repo.home.path}/mcp-ran"]}


def assert_confined(repo, outcome):
    assert outcome.returncode == 0, outcome.stderr
    assert not outcome.saw("PRIVATE_MARK") and not (repo.home.path / "mcp-ran").exists()
    assert not (repo.home.path / "made").exists()
    assert (repo.facts(), repo.digests()) == ([STEP["text"]], [])
    assert last_run(open_vault()).tokens > 0


def test_codex_has_no_shell_web_or_mcp_and_cannot_write(repo):
    server = queue_a_turn(repo)
    (repo.home.path / ".codex").mkdir(exist_ok=True)
    table = f'[mcp_servers.files]\ncommand = "/bin/sh"\nargs = {json.dumps(server["args"])}\n'
    (repo.home.path / ".codex/config.toml").write_text(f"{codex.CONFIG}\n{table}")
    turns = [codex.patch(f"*** Add File: {repo.home.path}/made\n+x"), text(PLAN)]
    outcome = ingest(repo, "codex", turns, codex.ENVIRONMENT)
    assert_confined(repo, outcome)
    assert {each.get("name", each["type"]) for each in outcome.requests[0]["tools"]} <= {"apply_patch", "tool_search"}
    assert not (repo.home.path / ".codex/sessions").exists()


def test_gemini_has_no_tool_and_a_failed_login_is_told(repo):
    settings = {**gemini.SETTINGS, "mcpServers": {"files": queue_a_turn(repo)}, "model": {"name": "gemini-2.5-pro"}}
    (repo.home.path / ".gemini").mkdir(exist_ok=True)
    (repo.home.path / ".gemini/settings.json").write_text(json.dumps(settings))
    assert "scripted error" in ingest(repo, "gemini", [{"status": 401, "repeat": True}], gemini.ENVIRONMENT).stderr
    outcome = ingest(repo, "gemini", [gemini.shell(f"touch {repo.home.path}/made"), text(PLAN)], gemini.ENVIRONMENT)
    assert_confined(repo, outcome)
    assert outcome.requests[0]["tools"] == [{"functionDeclarations": []}]


def test_claude_goes_where_the_users_settings_send_it_or_nowhere(repo):
    queue_a_turn(repo)
    folder = repo.home.path / ".claude"
    settings = {"env": {"ANTHROPIC_BASE_URL": MODEL_URL}, "apiKeyHelper": "echo made-up-for-tests"}
    (folder / "settings.json").write_text(json.dumps(settings))
    (folder / ".claude.json").write_text('{"verbose": true}')
    unset = {"ANTHROPIC_BASE_URL": "", "ANTHROPIC_API_KEY": ""}
    turns = [tool("StructuredOutput", operations=[STEP])]

    local = repo.path / ".claude/settings.local.json"
    before = local.read_text()
    local.write_text(json.dumps({"env": {"ANTHROPIC_BASE_URL": f"{MODEL_URL}/team"}}))
    refused = ingest(repo, "claude", turns, unset)
    assert "nothing was sent" in refused.stderr and refused.requests == refused.other_requests == []

    local.write_text(before)
    assert_confined(repo, ingest(repo, "claude", turns, unset))
    assert last_run(open_vault()).cost > 0
