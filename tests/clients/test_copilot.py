"""The real Copilot CLI."""

import json

import pytest

from tests.harness import copilot, database_server
from tests.harness.any_client import connect, work
from tests.harness.model import text, tool

pytestmark = pytest.mark.slow


def test_with_its_own_entries_and_claude_codes_each_event_is_acted_on_once(repo):
    repo.commit("Add", **{"build.sh": "[ -f ready ] || { echo too early; exit 1; }", "wipe.sh": "rm draft.txt"})
    connect(repo, "copilot")
    repo.aios("wire", ".", "--check")
    repo.log("Never deploy on Fridays.", "--kind", "rule")
    repo.write("draft.txt", "an hour of work")
    repo.write(".env", "KEY=SECRET_MARK\n")
    program, *arguments = database_server.COMMAND
    servers = {"mcpServers": {"db": {"command": program, "args": arguments, "tools": ["*"]}}}
    (repo.home.path / ".copilot/mcp-config.json").write_text(json.dumps(servers))
    note = repo.note.read_text()
    turns = [
        tool("edit", path=str(repo.note), old_str="Fridays", new_str="Mondays"),
        tool("grep", pattern="KEY", paths=[".env"], output_mode="content"),
        tool(f"db-{database_server.TOOL}"),
        *[copilot.shell("sh build.sh")] * 3,
        tool("create", path=str(repo.path / "ready"), file_text="yes"),
        copilot.shell("sh build.sh"),
        copilot.shell("sh wipe.sh"),
        tool("task", name="look", agent_type="general-purpose", description="Look", prompt="Remember that CHILD_MARK"),
        text("Looked."),
        text("It builds."),
    ]
    outcome = work("copilot", repo, "Make it build", turns)

    last, child = (json.dumps(outcome.requests[index]) for index in (-1, -2))
    assert [last.count(mark) for mark in ("AIOS memory for", "AIOS guard", "failed 3 times")] == [1, 3, 1]
    assert "SECRET_MARK" not in last
    assert database_server.DONE not in last
    assert child.count("Never deploy on Fridays.") == 1
    assert outcome.stdout.count("AIOS main/app: 1 fact loaded") == 1
    assert len((repo.home.path / ".local/state/aios/guard.log").read_text().splitlines()) == 3
    assert repo.note.read_text() == note
    assert [call["lost"] for call in repo.json("restore")] == [["draft.txt"]]
    repo.session()  # the client writes the end of its transcript after its last hook
    [digest] = [path.read_text() for path in repo.digests()]
    said = ("user: Make it build", "sh build.sh → too early", "worked: sh build.sh", "edited: ready", "It builds.")
    assert [digest.count(entry) for entry in ("client: copilot", *said)] == [1] * 6
    assert "CHILD_MARK" not in digest


def test_a_session_from_before_wiring_is_imported_and_claude_codes_entries_alone_serve_the_next(home):
    repo = home.repo()
    work("copilot", repo, "Remember that the parser needs a licence key.")
    assert "1 from Copilot CLI" in repo.aios("wire", ".").stdout
    copilot.trust_project(repo.path, home.path)
    repo.write("README.md", "an hour of work")
    outcome = work("copilot", repo, "Tidy up", [copilot.shell("git reset --hard")])
    assert json.dumps(outcome.requests[0]).count("The parser needs a licence key.") == 1
    assert outcome.saw("AIOS guard")
