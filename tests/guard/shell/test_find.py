import shlex
import subprocess

import pytest

from aios_hooks.guard.shell.find import Find


@pytest.mark.parametrize(
    "arguments",
    [
        ".",
        ". -name '*.py'",
        "src lib -type f -iname 'A*'",
        ". -mindepth 1 -maxdepth 1 ! -name src",
        ". -name lib -prune -o -type f -print",
        ". -type f ( -name '*.py' -o -name '*.md' ) -not -path './lib/*'",
        ". -name '*.py' -o -name '*.md' -print",
        ". -empty",
    ],
)
def test_the_paths_are_the_ones_that_find_prints(arguments, tmp_path):
    for name in ("src/a.py", "src/deep/b.md", "lib/a.py", "empty.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("" if "empty" in name else "x")
    args = shlex.split(arguments)
    printed = subprocess.run(["find", *args], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert sorted(Find(args).search(str(tmp_path))) == sorted(printed.splitlines())


def test_a_test_that_is_not_worked_out_may_match_either_way(tmp_path):
    (tmp_path / "a").touch()
    for arguments in ("-mtime +9", "! -mtime +9"):
        assert Find(["a", *arguments.split()]).search(str(tmp_path)) == ["a"]
