"""Setting up where things are not as on the machine that made the vault."""

import os
import shlex
import sys
import time
from pathlib import Path

from aios_hooks.background import problems
from aios_hooks.background.spawn import aios_argv
from aios_hooks.repo.git import git
from aios_hooks.setup.installer.environment import _COMMAND
from aios_hooks.vault.digests import latest_sessions
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import open_vault


def test_a_cloned_vault_is_made_private_and_doctor_sees_it_opened(home):
    clone = home.path / "clone"
    home.git("clone", "-q", home.vault, clone)
    clone.chmod(0o755)
    home.aios("init", clone)
    assert clone.stat().st_mode & 0o777 == 0o700
    clone.chmod(0o755)
    assert "Other users of this machine can read" in home.aios("doctor", code=None).stdout


def test_a_moved_vault_leaves_no_index_behind(home, repo):
    repo.log("The pool caps at twenty.")
    repo.aios("search", "pool")
    old_state = Path(open_vault().state)
    assert old_state.exists()
    home.vault.rename(home.path / "moved")
    home.aios("init", home.path / "moved")
    assert not old_state.exists()


def test_a_vault_syncs_where_git_defaults_to_sha256(bare_home):
    remote = bare_home.path / "remote.git"
    bare_home.run("git", "init", "--bare", remote)
    bare_home.env["GIT_DEFAULT_HASH"] = "sha256"
    bare_home.aios("init")
    assert "pushed" in bare_home.aios("sync", "--remote", remote).stdout


def test_an_old_git_is_named(bare_home):
    old_git = bare_home.path / ".local/bin/git"
    old_git.write_text("#!/bin/sh\necho git version 2.25.1\n")
    old_git.chmod(0o755)
    assert "needs git 2.30" in bare_home.aios("init", code=1).stderr
    assert "needs git 2.30" in bare_home.aios("doctor", code=1).stdout


def test_doctor_fails_when_background_work_does_not_run(home, monkeypatch):
    from aios_hooks.health.doctor import installation

    assert list(installation.detached_work(open_vault())) == []
    monkeypatch.setattr(installation.spawn, "aios_argv", lambda: ["/bin/sh", "-c", "exit 1"])
    monkeypatch.setattr(installation, "_BACKGROUND_SECONDS", 0.1)
    assert "did not run" in next(installation.detached_work(open_vault())).message


def test_doctor_fails_when_a_wired_project_has_lost_its_note(home, repo):
    repo.note.unlink()
    assert "loads no facts" in home.aios("doctor", code=1).stdout


def test_after_an_upgrade_of_python_every_way_in_says_to_install_again(home, repo):
    """An upgraded Python looks for packages in a folder of its own version, so it finds none, as under -S."""
    python = home.path / "python"
    command = home.path / "command"
    command.write_text(_COMMAND.format(python=python))
    assert "Run install.py again" in home.run("sh", command, "status", code=1).stderr
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -S "$@"\n')
    python.chmod(0o755)
    assert "Run install.py again" in home.run("sh", command, "status", code=1).stderr
    home.run(python, *aios_argv()[1:], "catch-up", env={"AIOS_BACKGROUND": "60"}, code=1)
    assert "Install AIOS again" in repo.session().notice


def test_git_settings_given_in_the_environment_reach_git(repo, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", "safe.directory")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "*")
    assert git(str(repo.path), "config", "safe.directory") == "*\n"


def test_a_session_under_a_clock_that_was_ahead_does_not_lead_for_ever(repo):
    repo.session(start=False).turn("Remember that the parser needs a rewrite")
    [digest] = repo.digests()
    year, next_year = digest.name[:4], str(int(digest.name[:4]) + 1)
    digest.with_name(next_year + digest.name[4:]).write_text(
        digest.read_text().replace(f"## {year}", f"## {next_year}")
    )
    digest.unlink()
    for topic in ("invoices", "refunds"):
        repo.session(start=False).turn(f"Now please rework how the {topic} are rounded")
    for _ in ("queued", "archived"):
        latest = latest_sessions(open_vault(), Project("main", "app"), 2, [])
        assert [turns[-1].time[:4] for turns in latest] == [year, year]
        repo.aios("ingest")


def test_a_failure_that_was_told_under_a_clock_that_was_ahead_is_told_again(home):
    problems.report("It broke.")
    problems.untold(mark=True)
    for told in home.path.glob(".local/state/aios/problems/*"):
        os.utime(told, (time.time() + 365 * 86400,) * 2)
    problems.report("It broke.")
    assert problems.untold() == ["It broke."]
