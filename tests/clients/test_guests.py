"""Cursor, from its documented payloads, and other clients that run Claude Code's entries."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from aios_hooks.clients.registry import adapter
from aios_hooks.setup.launcher import entry_command

ENTRIES = ("cursor", "claude")


def fire(repo, entry, hook, env=None, **payload):
    """From outside the repo, with the byte order mark that Cursor sends on some systems."""
    done = repo.home.run("sh", "-c", entry_command(hook, entry), stdin="\ufeff" + json.dumps(payload), env=env)
    return json.loads(done.stdout or "{}")


def as_cursor(repo, entry, hook, **fields):
    common = {"conversation_id": "one", "cursor_version": "3.0.0", "workspace_roots": [str(repo.path)], "cwd": ""}
    return fire(repo, entry, hook, **common, hook_event_name=adapter("cursor").HOOKS[hook][0], **fields)


def cursor_transcript(repo, name, prompt):
    folder = re.sub("[^A-Za-z0-9]+", "-", str(repo.path)).strip("-")
    path = repo.home.path / f".cursor/projects/{folder}/agent-transcripts/{name}/{name}.jsonl"
    asked = f"<attached_files>Remember that a file is no prompt.</attached_files><user_query>\n{prompt}\n</user_query>"
    edit = {"type": "tool_use", "name": "StrReplace", "input": {"path": str(repo.path / "README.md")}}
    records = [
        {"role": "user", "message": {"content": [{"type": "text", "text": asked}]}},
        {"role": "assistant", "message": {"content": [edit]}},
        {"role": "assistant", "message": {"content": [{"type": "text", "text": "Noted.\n\n[REDACTED]"}]}},
        {"type": "turn_ended", "status": "success"},
    ]
    path.parent.mkdir(parents=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


def test_cursor_gets_the_memory_once_when_three_entries_fire_together(repo):
    repo.log("FACT_MARK")
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda entry: as_cursor(repo, entry, "session-start"), (*ENTRIES, "claude")))
    [reply] = filter(None, replies)
    assert list(reply) == ["additional_context"]
    assert "FACT_MARK" in reply["additional_context"]


def test_cursors_tools_meet_the_guard_through_either_entry_and_each_stop_is_logged_once(repo):
    repo.write("README.md", "an hour of work")
    repo.write(".env", "KEY=value\n")
    calls = [
        ("Shell", {"command": "git reset --hard", "cwd": ""}),
        ("Shell", {"command": "git -C app reset --hard", "working_directory": str(repo.path.parent)}),
        ("Delete", {"file_path": "README.md"}),
        ("Read", {"file_path": str(repo.path / ".env")}),
        ("Write", {"file_path": str(repo.note), "content": "overwritten"}),
        ("MCP:execute_sql", '{"query": "DROP TABLE users"}'),
    ]
    for name, given in calls:
        for entry in ENTRIES:
            assert re.search(adapter(entry).HOOKS["pre-tool"][1], name)
            assert as_cursor(repo, entry, "pre-tool", tool_name=name, tool_input=given)["permission"] == "deny", name
    assert len((repo.home.path / ".local/state/aios/guard.log").read_text().splitlines()) == len(calls)


def test_work_that_a_failing_command_loses_in_cursor_can_be_restored(repo):
    repo.write("draft.txt", "an hour of work")
    call = {"tool_name": "Shell", "tool_input": {"command": "make clean"}, "tool_use_id": "first"}
    assert as_cursor(repo, "cursor", "pre-tool", **call) == {}
    (repo.path / "draft.txt").unlink()
    reply = as_cursor(repo, "cursor", "post-tool", **call, tool_output='{"exitCode": 2, "stdout": "no rule"}')
    assert "aios restore" in reply["additional_context"]


def test_cursors_sessions_are_imported_and_recorded_with_only_the_users_words(home):
    repo = home.repo()
    cursor_transcript(repo, "old", "Remember that the parser needs a key.")
    assert "untried in the real client" in repo.aios("wire", ".", "--client", "cursor").stdout
    assert json.loads((repo.path / ".cursor/hooks.json").read_text())["version"] == 1
    repo.aios("wire", ".", "--check")
    transcript = cursor_transcript(repo, "one", "Remember that the cache is shared.")
    as_cursor(repo, "claude", "stop", transcript_path=transcript)
    digest = repo.digests()[-1].read_text()
    assert all(entry in digest for entry in ("client: cursor\n", "edited: README.md", "closing: Noted.\n"))
    repo.aios("ingest")
    assert sorted(repo.facts()) == ["The cache is shared.", "The parser needs a key."]


def test_the_files_that_wiring_adds_are_not_taken_for_a_sessions_work(repo, wire):
    for client in ("copilot", "opencode", "cursor"):
        wire(repo, client=client)
    session = repo.session()
    repo.write("draft.txt", "new")
    session.turn("Write the first draft of the notes")
    assert "- new: draft.txt\n" in repo.digests()[0].read_text()


def test_a_client_that_is_not_known_is_guarded_and_told_of_but_not_counted_as_served(repo):
    fact = repo.log("FACT_MARK")
    repo.write("README.md", "an hour of work")
    foreign = {"session_id": "one", "timestamp": "2030-01-01T00:00:00Z", "cwd": str(repo.path)}
    assert "does not know" in fire(repo, "claude", "session-start", **foreign)["systemMessage"]
    reply = fire(repo, "claude", "pre-tool", **foreign, tool_name="Bash", tool_input={"command": "git reset --hard"})
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
    fire(repo, "claude", "stop", **foreign)
    status = repo.aios("status").stdout
    assert "unknown client" in status
    assert "added about" not in status
    assert not repo.digests()
    assert not any(fact in path.read_text("latin-1") for path in repo.home.path.glob(".local/state/**/*.log"))
    assert "does not know" in repo.session().notice


def test_claude_code_is_itself_in_another_clients_shell_whatever_its_payload_gains(repo):
    env = {"COPILOT_PROJECT_DIR": str(repo.path), "CLAUDE_CODE_SESSION_ID": "one"}
    reply = fire(repo, "claude", "session-start", env, session_id="one", timestamp=1, cwd=str(repo.path))
    assert reply["systemMessage"].startswith("AIOS main/app")


@pytest.mark.parametrize("is_known", [True, False])
def test_the_user_is_told_of_a_transcript_that_is_not_understood(repo, is_known):
    session = repo.session()
    session.transcript.write_text('{"speaker": "human", "words": "Remember that this is lost."}\n')
    session.stop()
    assert "could not read the transcript" in repo.aios("status").stdout
    if is_known:
        session.record("assistant", "Written late.")
    session.end()
    assert repo.session().notice.count("transcript") == (0 if is_known else 1)
