import json
import re

WHEN = "2026-11-30T08:00:00.000Z"


def write_lines(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(json.dumps({"timestamp": WHEN, **record}) + "\n" for record in records)


def in_claude(home, folder, name, *prompts, **fields):
    path = home.path / ".claude/projects" / re.sub(r"[\W_]", "-", str(folder)) / f"{name}.jsonl"
    write_lines(path, *({"type": "user", "cwd": str(folder), "message": {"content": x}, **fields} for x in prompts))


def archive(home):
    return {path.name: path.read_text() for path in (home.vault / "AIOS/Archive").rglob("digests/**/*.md")}


def test_wire_brings_in_every_clients_sessions_once(home):
    repo = home.repo()
    in_claude(home, repo.path, "one", "<command-name>/review</command-name>", "Remember that Claude was here.")
    write_lines(
        home.path / ".codex/sessions/2026/11/30/rollout-1.jsonl",
        {"type": "session_meta", "payload": {"id": "two", "cwd": str(repo.path), "git": {"branch": "topic"}}},
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Remember that Codex was here."}},
    )
    gemini = home.path / ".gemini/tmp/app"
    said = {"type": "user", "content": "Remember that Gemini was here."}
    write_lines(gemini / "chats/session-1.jsonl", {"sessionId": "three"}, said)
    (gemini / ".project_root").write_text(str(repo.path))
    told = repo.aios("wire", ".").stdout
    assert "Brought in 3 past sessions (1 from Claude Code, 1 from Codex, 1 from Gemini CLI)" in told
    assert sorted(repo.facts()) == [f"{client} was here." for client in ("Claude", "Codex", "Gemini")]
    assert [name[:17] for name in archive(home)] == ["2026-11-30-080000"] * 3
    assert " on topic " in "".join(archive(home).values())
    assert "Brought in" not in repo.aios("wire", ".").stdout
    in_claude(home, repo.path, "one", "And one more thing", timestamp="2026-12-01T08:00:00Z")
    assert "1 past session (1 from Claude Code), 1 turn" in repo.aios("wire", ".").stdout


def test_a_session_that_opens_with_the_agents_plan_has_its_branch(home):
    repo = home.repo()
    in_claude(home, repo.path, "one", "Build the export", planContent="Build the export")
    in_claude(home, repo.path, "one", "The export is built, and its tests pass.", type="assistant", gitBranch="exports")
    repo.aios("wire", ".")
    (digest,) = archive(home).values()
    assert (" on exports " in digest, "- user" in digest) == (True, False)


def test_sessions_of_a_removed_worktree_or_in_an_unknown_form_are_imported_or_named(home):
    repo = home.repo()
    deleted, removed = (repo.path.parent / name for name in ("deleted", "removed"))
    for folder in (deleted, removed):
        repo.git("worktree", "add", "-q", folder)
        in_claude(home, folder, folder.name, f"Work in the {folder.name} one")
    repo.git("worktree", "remove", removed)
    home.run("rm", "-r", deleted)
    in_claude(home, home.repo("neighbour").path, "other", "Another repo's work")
    in_claude(home, repo.path, "future", *"abcd", type="speech")
    assert "Left out 2 past sessions" in repo.aios("wire", ".").stdout
    (digest,) = archive(home).values()
    assert "Work in the deleted one" in digest
    reasons = " ".join(each["reason"] for each in repo.json("import", "sessions")["skipped"])
    assert f"{removed}, which is gone" in reasons
    assert "No turn in it can be read" in reasons


def test_others_and_bots_commits_are_not_where_you_left_off_and_bullets_are_no_run_on_decision(home):
    repo = home.repo()
    commit = ("commit", "-q", "--allow-empty", "-m")
    repo.git(*commit, "Bump a library\n\nBecause it is old.", "--author", "renovate[bot] <bot@example.com>")
    repo.git(*commit, "A teammate's change", "--author", "Other <other@example.com>")
    repo.git(*commit, "Tune the pool\n\n- rename a flag\n- cap it at 20 because the\n  proxy starves\n- tidy the tests")
    repo.aios("wire", ".")
    context = repo.session().context
    assert ("Bump" in context, "teammate" in context) == (False, False)
    assert repo.facts() == ["Tune the pool: cap it at 20 because the proxy starves."]
