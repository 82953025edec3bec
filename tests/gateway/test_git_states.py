"""A fact that is said to be recorded is kept, whatever state the vault's git is in."""

import pytest

FACT = "The pool caps at twenty."


def diverge(home):
    """Two branches that change one line in different ways."""
    for branch, text in (("main", "base"), ("side", "side"), ("main", "main")):
        home.git("switch", "-q", *(["-c"] if branch == "side" else []), branch)
        (home.vault / "clash.md").write_text(text + "\n")
        home.git("add", "clash.md")
        home.git("commit", "-q", "--no-verify", "-m", text)
    (home.path / "side.patch").write_text(home.git("format-patch", "-1", "--stdout", "side") + "\n")


STATES = [
    ("rebase side", "rebase --abort", "rebase"),
    ("rebase --apply side", "rebase --abort", "rebase"),
    ("merge side", "merge --abort", "merge"),
    ("cherry-pick side", "cherry-pick --abort", "cherry-pick"),
    ("revert --no-edit HEAD~1", "revert --abort", "revert"),
    ("am ../side.patch", "am --abort", "git am"),
    ("bisect start", "bisect reset", "bisect"),
    ("switch --detach", "switch main", "no branch"),
    ("switch side", "switch main", "branch side"),
]


def test_a_write_is_refused_in_every_state_that_could_lose_it(home, repo):
    diverge(home)
    for enter, leave, cause in STATES:
        home.git(*enter.split(), code=None)
        refused = repo.aios("log", FACT, code=1)
        assert cause in refused.stderr and not refused.stdout, enter
        assert FACT not in repo.note.read_text()
        home.git(*leave.split())
    repo.log(FACT)
    assert FACT in home.git("show", "main:AIOS/Projects/main/app.md")


def test_a_renamed_branch_is_still_the_vaults_own(home, repo):
    home.git("branch", "-m", "trunk")
    repo.log(FACT)
    home.git("switch", "-c", "main")
    assert "not trunk" in repo.aios("log", "Deploys go out on Tuesdays.", code=1).stderr


def test_a_side_branch_is_never_synced(home, repo):
    remote = home.path / "remote.git"
    home.git("init", "--bare", remote)
    home.aios("sync", "--remote", remote)
    pushed = home.git("rev-parse", "main", cwd=remote)
    home.git("switch", "-c", "experiment")
    home.git("commit", "--allow-empty", "--no-verify", "-m", "Try")
    assert "switch main" in home.aios("sync", code=1).stderr
    assert home.git("rev-parse", "main", cwd=remote) == pushed
    home.git("switch", "main")
    repo.log(FACT)
    assert "pushed 1 commit" in home.aios("sync").stdout


@pytest.mark.parametrize(("listing", "at_work"), [("", False), ("p1\nn/elsewhere\n", False), ("p1\nn/v/AIOS\n", True)])
def test_without_proc_lsof_tells_whether_a_git_is_at_work(bare_home, monkeypatch, listing, at_work):
    from aios_hooks.gateway.store import git_processes

    lsof = bare_home.path / ".local/bin/lsof"
    lsof.write_text(f"#!/bin/sh\nprintf '{listing}'\n")
    lsof.chmod(0o755)
    monkeypatch.setattr(git_processes, "_PROC", bare_home.path / "no-proc")
    assert git_processes.is_git_at_work("/v") is at_work
