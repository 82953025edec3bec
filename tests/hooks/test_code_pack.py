"""The pack of compiled code never changes what a hook does, whatever happens to it or to the source."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.scratch import ROOT

ANSWER = "def answer_client(arguments):\n    return {!r} + ' from ' + answer_client.__code__.co_filename\n"


class Copy:
    """The way into the hooks, before an `answering` module that only says which it is."""

    def __init__(self, parent):
        self.parent = parent
        self.hooks = parent / "aios_hooks/hooks"

    def create(self):
        self.hooks.mkdir(parents=True)
        for name in ("__init__.py", "machine.py", "hooks/__init__.py", "hooks/main.py", "hooks/code_pack.py"):
            shutil.copy(ROOT / "aios_hooks" / name, self.hooks.parent / name)
        (self.hooks / "answering.py").write_text(ANSWER.format("one"))
        return self

    @property
    def pack(self):
        (path,) = self.parent.glob("aios_hooks/__pycache__/*.pack")
        return path

    def run(self):
        """What the hook says, and whether its code came from the pack."""
        code = "import sys; sys.path.append(sys.argv.pop(1)); from aios_hooks.hooks.main import main; main()"
        argv = [sys.executable, "-I", "-S", "-v", "-c", code, self.parent]
        done = subprocess.run(argv, capture_output=True, text=True, check=True, env={})
        word, _, source = done.stdout.partition(" from ")
        assert source == str(self.hooks / "answering.py")
        return word, "import 'aios_hooks.hooks.answering' # <aios_hooks.hooks.code_pack" in done.stderr


@pytest.fixture
def copy(tmp_path):
    copy = Copy(tmp_path / "first").create()
    assert copy.run() == ("one", False)
    return copy


def test_a_second_run_uses_the_pack_and_leaves_it_alone(copy):
    written = copy.pack.stat().st_ino
    assert copy.run() == ("one", True)
    assert copy.pack.stat().st_ino == written


def test_an_upgrade_takes_effect_at_once_even_with_the_same_size_and_date(copy):
    source = copy.hooks / "answering.py"
    before = source.stat()
    source.write_text(ANSWER.format("two"))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    shutil.rmtree(copy.hooks / "__pycache__")
    assert [copy.run(), copy.run()] == [("two", False), ("two", True)]


def test_an_installation_that_was_moved_names_its_new_place(copy, tmp_path):
    moved = Copy(copy.parent.rename(tmp_path / "second"))
    assert [moved.run(), moved.run()] == [("one", False), ("one", True)]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-20], lambda data: data[:20], lambda data: bytes(len(data)), bytes.hex],
)
def test_a_damaged_pack_is_written_again(copy, damage):
    damaged = damage(copy.pack.read_bytes())
    copy.pack.write_bytes(os.fsencode(damaged))
    assert [copy.run(), copy.run()] == [("one", False), ("one", True)]


def test_a_hook_answers_where_no_pack_can_be_written(copy):
    folder = copy.pack.parent
    shutil.rmtree(folder)
    folder.touch()
    assert [copy.run(), copy.run()] == [("one", False), ("one", False)]
