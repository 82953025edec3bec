"""The real OpenCode."""

import json

import pytest

from tests.harness import database_server, opencode
from tests.harness.any_client import connect, work
from tests.harness.model import text, tool

pytestmark = pytest.mark.slow


def test_its_tools_meet_the_guards_and_its_digest_holds_only_the_users_words(home):
    repo = home.repo()
    repo.commit("Add", **{"build.sh": "[ -f ready ] || { echo too early; exit 1; }", "wipe.sh": "rm draft.txt"})
    repo.commit("Add", **{".opencode/commands/build.md": "Remember that BODY_MARK is no prompt. $ARGUMENTS"})
    connect(repo, "opencode")
    repo.aios("wire", ".", "--check")
    repo.log("Never deploy on Fridays.", "--kind", "rule")
    repo.log("The build writes PLACE_MARK.", "--before", "sh build.sh")
    repo.write("draft.txt", "an hour of work")
    repo.write(".env", "KEY=SECRET_MARK\n")
    note = repo.note.read_text()
    overflowing = {"usage": {"prompt_tokens": 99_000, "total_tokens": 99_010}}
    turns = [
        tool("edit", filePath=str(repo.note), oldString="Fridays", newString="Mondays"),
        tool("grep", pattern="KEY", include=".env"),
        tool(f"db_{database_server.TOOL}"),
        opencode.shell("git -C app clean -fd", workdir=".."),
        *[opencode.shell("sh build.sh")] * 3,
        tool("write", filePath="ready", content="yes"),
        opencode.shell("sh build.sh"),
        opencode.shell("sh wipe.sh"),
        tool("task", subagent_type="general", description="Look", prompt="Remember that CHILD_MARK"),
        text("Looked."),
        {**opencode.shell("true"), **overflowing},
        text("SUMMARY_MARK"),
        text("It builds."),
    ]
    config = {"mcp": {"db": {"type": "local", "command": database_server.COMMAND}}}
    outcome = work("opencode", repo, "all", turns, args=["--command", "build"], config=config)

    child, full, _, compacted = (json.dumps(request) for request in outcome.requests[-4:])
    assert [full.count(mark) for mark in ("AIOS memory for", "AIOS guard", "failed 3 times")] == [1, 4, 1]
    assert "PLACE_MARK" in full
    assert "SECRET_MARK" not in full
    assert database_server.DONE not in full
    assert child.count("Never deploy on Fridays.") == 1
    assert "Goal: /build all" in compacted
    assert repo.note.read_text() == note
    assert [call["lost"] for call in repo.json("restore")] == [["draft.txt"]]
    [digest] = [path.read_text() for path in repo.digests()]
    said = ("user: /build all\n", "sh build.sh → too early", "worked: sh build.sh", "edited: ready")
    assert [digest.count(entry) for entry in ("client: opencode", *said)] == [1] * 5
    assert "_MARK" not in digest


def test_a_session_from_before_wiring_is_imported_and_not_recorded_again_when_it_is_resumed(home):
    repo = home.repo()
    work("opencode", repo, 'Remember that the parser needs a "licence" key.')
    assert "1 from OpenCode" in repo.aios("wire", ".", "--client", "opencode").stdout
    assert repo.facts() == ['The parser needs a "licence" key.']
    patch = "*** Begin Patch\n*** Add File: {}\n+text\n*** End Patch"
    turns = [tool("apply_patch", patchText=patch.format(path)) for path in (repo.note, "fine.txt")]
    outcome = work("opencode", repo, "Go on", turns, args=["--continue", "--model", "scripted/gpt-5"])
    assert json.dumps(outcome.requests[-1]).count("AIOS guard") == 1
    digest = repo.digests()[-1].read_text()
    assert "parser" not in digest
    assert [digest.count(entry) for entry in ("user: Go on", "edited: fine.txt", "closing: done")] == [1] * 3
