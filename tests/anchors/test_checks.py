import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from aios_hooks.anchors.checks import Check, check_anchors, worst
from aios_hooks.anchors.pin import named_in, pin
from aios_hooks.errors import UsageError
from aios_hooks.formats.anchor import Anchor

POOL = "SIZE = 20\n\n\ndef connect():\n    first()\n    second()\n    third()\n    fourth()\n"


class Checkout:
    def __init__(self, path):
        self.path = path
        self.root = str(path)

    def git(self, *args):
        env = {"PATH": os.environ["PATH"], "HOME": self.root, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *args]
        return subprocess.run(command, cwd=self.path, env=env, check=True, capture_output=True, text=True).stdout

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text)

    def edit(self, old, new):
        self.write("db/pool.py", (self.path / "db/pool.py").read_text().replace(old, new))
        return self

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "Work")

    def check(self, anchor, cache=None):
        return check_anchors(self.root, [anchor], cache)[anchor]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    checkout = Checkout(tmp_path / "My Work (new)")
    checkout.write("db/pool.py", POOL)
    return checkout


@pytest.fixture
def repo(folder):
    folder.git("init", "-b", "main")
    folder.commit()
    return folder


@pytest.fixture
def cache(tmp_path):
    return str(tmp_path / "state" / "checks")


def settle():
    time.sleep(0.02)


def test_a_symbol_goes_from_ok_to_changed_to_missing(repo):
    anchor = pin(repo.root, "db/pool.py:SIZE")
    assert repo.git("rev-parse", "HEAD").startswith(anchor.commit)
    assert repo.edit("first", "other").check(anchor).state == "ok"
    assert repo.edit("20", "30").check(anchor).state == "changed"
    assert repo.edit("SIZE", "LIMIT").check(anchor).state == "missing"


def test_uncommitted_code_is_ok_before_and_after_its_commit(repo):
    anchor = pin(repo.edit("20", "30").root, "db/pool.py:SIZE")
    assert repo.check(anchor).state == "ok"
    repo.commit()
    assert repo.check(anchor).state == "ok"
    assert repo.edit("30", "40").check(anchor).state == "changed"


def test_an_anchor_with_no_fingerprint_is_checked_against_its_commit(repo):
    anchor = Anchor.parse("db/pool.py:SIZE@" + repo.git("rev-parse", "--short", "HEAD").strip())
    assert repo.edit("first", "other").check(anchor).state == "ok"
    assert repo.edit("20", "30").check(anchor).state == "changed"


def test_a_folder_without_git_is_checked_too(folder):
    anchor = pin(folder.root, "db/pool.py:SIZE")
    assert (anchor.commit, folder.check(anchor).state) == ("", "ok")
    assert folder.edit("20", "30").check(anchor).state == "changed"
    (folder.path / "db/pool.py").unlink()
    folder.write("new.py", POOL)
    assert folder.check(anchor).detail == "moved to new.py"


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize(("spec", "to"), [("db/pool.py", "x/pool.py"), ("db/pool.py:SIZE", "x/pool.py"), ("db/", "x")])
def test_a_rename_is_a_move(repo, spec, to, committed):
    anchor = pin(repo.root, spec)
    (repo.path / "db").rename(repo.path / "x")
    if committed:
        repo.commit()
    assert (repo.check(anchor).state, repo.check(anchor).detail) == ("moved", f"moved to {to}")


def test_a_symbol_is_followed_to_another_file(repo):
    anchor = pin(repo.root, "db/pool.py:SIZE")
    repo.edit("SIZE = 20", "from limits import SIZE").write("limits.py", "SIZE = 20\n")
    assert repo.check(anchor).state == "moved"
    repo.write("limits.py", "SIZE = 30\n")
    assert (repo.check(anchor).state, repo.check(anchor).detail) == ("changed", "moved to limits.py and changed")


def test_a_twin_that_was_always_there_is_no_move(repo):
    repo.write("twin.py", POOL)
    repo.commit()
    anchor = pin(repo.root, "db/pool.py:SIZE")
    repo.write("twin.py", POOL + "more()\n")
    assert repo.edit("SIZE = 20", "").check(anchor).state == "missing"


@pytest.mark.parametrize("pinned", ["before the commit", "after the commit"])
@pytest.mark.parametrize("landing", ["merge", "squash", "squash and delete", "rebase"])
def test_a_branch_is_unmerged_until_it_lands_in_any_way(repo, pinned, landing):
    repo.git("switch", "-c", "feature")
    anchor = pin(repo.edit("first", "branch").root, "db/pool.py:connect")
    repo.commit()
    if pinned == "after the commit":
        anchor = pin(repo.root, "db/pool.py:connect")
    assert repo.check(anchor).state == "ok"
    repo.edit("branch", "reviewed").commit()
    repo.git("switch", "main")
    repo.edit("fourth", "meanwhile").commit()
    assert (repo.check(anchor).state, repo.check(anchor).detail) == ("unmerged", "on the branch feature")
    if landing == "merge":
        repo.git("merge", "--no-edit", "feature")
    elif landing == "rebase":
        repo.git("cherry-pick", "main..feature")
    else:
        repo.git("merge", "--squash", "feature")
        repo.commit()
    if landing == "squash and delete":
        repo.git("branch", "-D", "feature")
    assert repo.check(anchor).state == "changed"


def test_a_dropped_branch_stays_unmerged(repo):
    repo.git("switch", "-c", "feature")
    repo.write("new.py", "A = 1\n")
    repo.commit()
    anchor = pin(repo.root, "new.py:A")
    repo.git("switch", "main")
    repo.git("branch", "-D", "feature")
    assert repo.check(anchor).state == "unmerged"


def test_uncommitted_work_in_another_worktree_is_unmerged(repo, tmp_path):
    linked = Checkout(tmp_path / "linked")
    repo.git("worktree", "add", linked.root)
    assert repo.check(pin(linked.edit("20", "30").root, "db/pool.py:SIZE")).state == "unmerged"


def test_a_commit_that_this_clone_lacks_has_landed_if_its_code_has(repo):
    anchor = pin(repo.edit("20", "30").root, "db/pool.py:SIZE")
    anchor = Anchor(anchor.path, anchor.symbol, "abcdef0123", anchor.fingerprint)
    assert repo.edit("30", "20").check(anchor).state == "unmerged"
    repo.edit("20", "30").commit()
    assert repo.edit("30", "40").check(anchor).state == "changed"


def test_nothing_outside_the_repo_and_no_pipe_is_read(repo, tmp_path):
    (tmp_path / "outside").write_text("a")
    (repo.path / "link").symlink_to(tmp_path / "outside")
    os.mkfifo(repo.path / "pipe")
    for path in ("../outside", str(tmp_path / "outside"), "link", "pipe", "a\0b"):
        assert repo.check(Anchor(path)).state == "missing"
        with pytest.raises(UsageError):
            pin(repo.root, path)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("nope.py:A", "no readable file"), ("db/pool.py:NOPE", "not in db/pool.py"), ("db/pool.py:3", "Line"), ("", "no")],
)
def test_a_bad_anchor_is_refused_with_its_cause(repo, spec, cause):
    with pytest.raises(UsageError, match=cause):
        pin(repo.root, spec)


def test_a_path_may_be_absolute_or_hold_a_colon(repo):
    repo.write("a:b.rs", "impl Pool { fn new() {} }")
    assert pin(repo.root, f"{repo.root}/db/../a:b.rs:Pool::new").fields()[:2] == ("a:b.rs", "Pool::new")


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("SIZE in db/pool.py is capped.", ["db/pool.py:SIZE"]),
        ("See (pool.py:connect).", ["db/pool.py:connect"]),
        ("Call `connect` from ./db/pool.py, line 3", ["db/pool.py:connect"]),
        ("We connect through db/pool.py:12.", ["db/pool.py"]),
        ("設定はdb/pool.pyにある", ["db/pool.py"]),
        ("Read `My Notes.md` and the Makefile.", ["My Notes.md", "Makefile"]),
        ("index.js, gone.py, the db and https://example.com/db/pool.py", []),
        ("a/index.js, b/index.js, Makefile and db/pool.py", ["a/index.js", "b/index.js", "Makefile"]),
    ],
)
def test_a_text_is_anchored_to_the_files_that_it_names(repo, text, labels):
    for name in ("a/index.js", "b/index.js", "Makefile", "My Notes.md"):
        repo.write(name, "")
    repo.commit()
    assert [anchor.label for anchor in named_in(repo.root, text)] == labels


def test_the_cache_notices_an_edit_that_keeps_size_and_date(repo, cache):
    anchor = pin(repo.root, "db/pool.py:SIZE")
    before = (repo.path / "db/pool.py").stat()
    settle()
    assert repo.check(anchor, cache).state == "ok"
    repo.edit("20", "30")
    os.utime(repo.path / "db/pool.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.check(anchor, cache).state == "changed"


def test_the_cache_notices_that_head_moved(repo, cache):
    repo.git("switch", "-c", "feature")
    repo.edit("20", "30").commit()
    anchor = pin(repo.root, "db/pool.py:SIZE")
    repo.git("switch", "main")
    settle()
    assert repo.check(anchor, cache).state == "unmerged"
    repo.git("reset", "--soft", "feature")
    assert repo.check(anchor, cache).state == "changed"


def test_a_spent_budget_gives_only_what_is_cached(repo, cache):
    known, new = pin(repo.root, "db/pool.py:SIZE"), pin(repo.root, "db/pool.py")
    settle()
    repo.check(known, cache)
    assert list(check_anchors(repo.root, [new, known], cache, budget=0)) == [known]


def test_a_git_that_hangs_holds_up_no_other_anchor(repo, cache, tmp_path, monkeypatch):
    stale, sound = pin(repo.root, "db/pool.py:SIZE"), pin(repo.root, "db/pool.py:connect")
    repo.edit("20", "30")
    (tmp_path / "git").write_text("#!/bin/sh\nexec sleep 60\n")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    settle()
    check_anchors(repo.root, [stale, sound], cache, budget=0.3)
    checks = check_anchors(repo.root, [stale, sound], cache, budget=0.3)
    assert (checks[stale].state, checks[sound].state) == ("changed", "ok")


def test_a_stale_fact_stays_marked_after_a_commit_when_there_is_no_time(repo, cache):
    anchor = pin(repo.root, "db/pool.py:SIZE")
    repo.edit("20", "30")
    settle()
    repo.check(anchor, cache)
    repo.commit()
    assert check_anchors(repo.root, [anchor], cache, budget=0)[anchor].state == "changed"


def test_a_damaged_or_unwritable_cache_does_no_harm(repo, cache):
    anchor = pin(repo.root, "db/pool.py:SIZE")
    settle()
    repo.check(anchor, cache)
    good = Path(cache).read_bytes()
    for damaged in (b"", good[:-9], good.replace(b"ok", b"no"), b"[\xff\xff\xff\x7f" * 3):
        Path(cache).write_bytes(damaged)
        assert repo.check(anchor, cache).state == "ok"
    assert repo.check(anchor, cache + "/below-a-file").state == "ok"


def test_a_warm_check_needs_neither_git_nor_a_parser(repo, cache):
    anchors = [pin(repo.root, "db/pool.py:SIZE"), pin(repo.root, "db/pool.py:connect")]
    repo.edit("20", "30")
    settle()
    check_anchors(repo.root, anchors, cache)
    code = (
        "import sys; from aios_hooks.anchors.checks import Anchor, check_anchors\n"
        f"print([check.state for check in check_anchors({repo.root!r}, {anchors!r}, {cache!r}).values()])\n"
        "print({'re', 'select', 'typing', 'collections'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=Path(__file__).parents[2], env={})
    assert output == b"['changed', 'ok']\nset()\n"


def test_the_worst_check_speaks_for_a_fact():
    assert worst([]) == "none"
    assert worst(Check(state) for state in ("ok", "missing", "moved")) == "missing"
