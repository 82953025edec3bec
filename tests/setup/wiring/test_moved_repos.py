"""A repo that moves, or is cloned again, is told its one command and keeps its memory."""

import json
import shutil

import pytest

from tests.scratch import Repo

ROWS = "AIOS/Systems/repo-layers.tsv"


def move(repo, name):
    return Repo(repo.home, repo.path.rename(repo.path.with_name(name)))


def obey(repo, notice):
    return repo.home.run("sh", "-c", notice.split("`")[1]).stdout


@pytest.mark.parametrize("kind", ["no origin", "renamed origin", "no git", "local"])
def test_a_moved_repo_is_told_once_and_gets_its_memory_back(home, kind):
    repo = home.repo()
    if kind == "no git":
        shutil.rmtree(repo.path / ".git")
    if kind == "renamed origin":
        repo.git("remote", "add", "origin", "https://example.com/ours/app.git")
    repo.aios("wire", ".", *(["--local"] if kind == "local" else []))
    repo.log("The pool caps at twenty.")
    moved = move(repo, "it's $new")
    if kind == "renamed origin":
        moved.git("remote", "set-url", "origin", "https://example.com/ours/new.git")

    first = moved.session()
    assert (first.context, moved.session().notice) == ("", "")
    assert f"moved from {repo.path}" in first.notice
    assert "main/app" in obey(moved, first.notice)
    assert "pool caps" in moved.session().context
    assert (moved.path / ".claude/settings.json").exists() == (kind != "local")
    assert str(repo.path) not in (home.vault / ROWS).read_text()
    if kind == "no origin":
        assert str(repo.path) not in home.aios("doctor").stdout
    moved.aios("unwire", ".")
    assert {path.name for path in moved.path.iterdir()} - {".git"} == {"README.md"}


def test_a_synced_vault_keeps_the_old_row_for_other_machines(home, repo):
    home.git("remote", "add", "origin", home.path / "remote.git")
    move(repo, "new").aios("wire", ".")
    assert f"{repo.path}\t" in (home.vault / ROWS).read_text()
    assert str(repo.path) not in home.aios("doctor", code=None).stdout


def start_in(home, folder):
    payload = json.dumps({"session_id": "s", "cwd": str(folder), "source": "startup"})
    return json.loads(home.run(home.path / ".local/share/aios/hook", "session-start", stdin=payload).stdout or "{}")


def test_a_second_clone_is_told_only_if_it_carries_the_entries(home, repo):
    repo.log("The pool caps at twenty.")
    home.git("clone", "-q", repo.path, "plain", cwd=home.path)
    assert start_in(home, home.path / "plain") == {}

    repo.git("add", ".claude/settings.json")
    repo.commit("Share the hooks")
    home.git("clone", "-q", repo.path, "second", cwd=home.path)
    second = Repo(home, home.path / "second")
    notice = start_in(home, second.path)["systemMessage"]
    assert "another clone of main/app" in notice
    assert start_in(home, second.path) == {}
    obey(second, notice)
    assert "pool caps" in second.session().context
    assert "pool caps" in repo.session().context


def test_a_stranger_s_repo_cannot_claim_a_missing_one_s_project(home, repo):
    stranger = home.repo("stranger", commit=False)
    names = ("CLAUDE.local.md", ".claude/settings.json")
    stranger.commit("Claim it", **{name: (repo.path / name).read_text() for name in names})
    shutil.rmtree(repo.path)
    assert start_in(home, stranger.path) == {}
    assert stranger.json("wire", ".")["project"] == "main/stranger"


def test_work_that_was_lost_before_a_move_comes_back_in_the_new_place(repo):
    repo.write("notes.txt", "my unsaved notes\n")
    session, call = repo.session(), {"tool_name": "Bash", "tool_input": {"command": "python3 clean.py"}}
    session.hook("PreToolUse", **call)
    (repo.path / "notes.txt").unlink()
    session.hook("PostToolUse", **call)
    moved = move(repo, "new")
    moved.aios("wire", ".")
    (loss,) = moved.json("restore")
    moved.aios("restore", loss["id"])
    assert ((moved.path / "notes.txt").read_text(), repo.path.exists()) == ("my unsaved notes\n", False)
