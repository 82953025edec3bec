"""Derived state, git's own locks and index, and the disk itself, each in a bad way."""

import os
import shutil
import subprocess
import sys
import time
from random import Random

import pytest

from aios_hooks import machine
from tests.faults.forked import run, run_hook, run_json
from tests.faults.scenarios import Sync, assert_sound, memory_of
from tests.scratch import ROOT


def torn(data):
    third = len(data) // 3
    return data[:third] + Random(1).randbytes(third) + data[2 * third :]


def with_folder(path):
    path.unlink()
    (path / "inner").mkdir(parents=True)


DAMAGE = {
    "garbage": lambda path: path.write_bytes(Random(1).randbytes(5000)),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "torn in the middle": lambda path: path.write_bytes(torn(path.read_bytes())),
    "a list": lambda path: machine.save_state(str(path), [1]),
    "other JSON": lambda path: path.write_text('{"commits": 3, "steps": [1], "paths": null}'),
    "a folder": with_folder,
    "a file for its folder": lambda path: path.is_file() and (shutil.rmtree(path.parent), path.parent.touch()),
}


@pytest.fixture(scope="module")
def used(tmp_path_factory):
    """A machine on which every kind of state has been made."""

    class Used(Sync):
        def prepare(self):
            super().prepare()
            for argv in (("sync",), ("ingest",), ("search", "pool")):
                self.aios(*argv)
            self.session = self.work("Start with the schema")
            for name in ("journal", "undoing", "pending", "staged"):
                (self.home.vault / ".git/aios" / name).is_dir() or (self.home.vault / ".git/aios" / name).touch()

    return Used(tmp_path_factory.mktemp("used"))


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_state_repairs_itself(bare_home, used, damage):
    used.restore()
    home, session = used.home, used.session
    folders = (home.path / ".local/state", home.vault / ".git/aios")
    for path in sorted((x for folder in folders for x in folder.rglob("*") if x.is_file()), reverse=True):
        if path.is_file():
            DAMAGE[damage](path)
    session.say("Now the migration")
    assert "failed" not in run_hook(session, "prompt", "UserPromptSubmit", prompt="Where does the pool cap?").output
    run_hook(session, "stop", "Stop")
    started = run_hook(used.repo.session(start=False), "session-start", "SessionStart", source="startup").output
    assert "The pool caps at 40." in started
    assert "failed" not in started
    assert "The pool caps at 40." in used.aios("search", "pool").output
    for argv in (("log", "Invoices round half to even."), ("ingest",), ("sync",), ("rebuild",), ("unwire", ".")):
        used.aios(*argv)
    said = {text: times for (place, text), times in memory_of(home.vault).items() if place in ("archived", "queued")}
    assert said["Start with the schema"] == said["Now the migration"] == max(said.values()) == 1
    assert "aios" not in "".join(x.read_text() for x in used.repo.path.glob(".claude/*.json"))
    assert_sound(home)


def test_stale_git_locks_and_a_torn_index_hold_up_no_write(repo):
    git_dir = repo.home.vault / ".git"
    for name, age in (("index.lock", 60), ("HEAD.lock", -3600), ("refs/heads/main.lock", 60)):
        (git_dir / name).touch()
        os.utime(git_dir / name, (time.time() - age,) * 2)
    (git_dir / "index").write_bytes(b"")
    run_json(repo.home, "log", "The pool caps at 20.", cwd=repo.path)
    assert_sound(repo.home)


def test_a_full_disk_loses_nothing(tmp_path):
    unshare = ["unshare", "-m" if os.geteuid() == 0 else "-rm", "sh", "-c"]
    mount = 'mount -t tmpfs -o size=8m tmpfs "$0" && exec "$@"'
    if not shutil.which("unshare") or subprocess.run([*unshare, mount, tmp_path, "true"]).returncode:
        pytest.skip("needs a mount namespace")
    argv = [
        *unshare,
        mount,
        tmp_path,
        sys.executable,
        "-m",
        "tests.faults.full_disk",
        tmp_path,
        "0",
        "7",
        "log",
        "ingest",
        "stop",
    ]
    done = subprocess.run(argv, cwd=ROOT, env={"PATH": os.defpath, "HOME": tmp_path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_undo_waits_for_a_change_that_git_could_not_take(repo):
    def aios(*argv, **options):
        return run(repo.home, *argv, cwd=repo.path, **options).output

    aios("log", "The pool caps at 20.")
    repo.home.env["GIT_AUTHOR_DATE"] = "no date that git can read"
    aios("log", "Deploys need the VPN.")
    assert "not committed yet" in aios("undo", code=1)
    del repo.home.env["GIT_AUTHOR_DATE"]
    aios("undo")
    assert [fact["text"] for fact in run_json(repo.home, "facts", cwd=repo.path)] == ["The pool caps at 20."]
