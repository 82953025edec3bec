"""Each way to install, outside the checkout: the loop runs, an upgrade keeps everything, uninstall leaves the vault.

By default install.py, the wheel and uv from a git URL are tried, on this Python. AIOS_TEST_PYTHONS=/one/python:/another
tries every way on each of those, with pipx taken from PATH.
"""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.install.machine import TOOLS, Machine
from tests.scratch import wait_for

MATRIX = [path for path in os.environ.get("AIOS_TEST_PYTHONS", "").split(os.pathsep) if path]
PYTHONS = MATRIX or [sys.executable]
SLOW_WAYS = ["install.py", "wheel", *(["git", "pipx"] if MATRIX else [])]
WAYS = ["uv", *(pytest.param(way, marks=pytest.mark.slow) for way in SLOW_WAYS)]
OLD_PYTHONS = sorted(Path.home().glob(".pyenv/versions/[23].[67].*/bin/python"))


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("way", WAYS)
def test_install_then_loop_then_upgrade_then_uninstall(tmp_path, wheelhouse, python, way):
    awkward = "it's $my home" if way == "install.py" else "home"
    machine = Machine(tmp_path, python, wheelhouse(python), awkward)
    home, repo = machine.home, machine.repo
    repo.commit("Add the invoice export")
    assert "Add the invoice export" in machine.install(way).partition("The next agent session will know")[2]
    shutil.rmtree(machine.clone)

    repo.session().turn("Remember that staging resets every night.")
    repo.aios("ingest")
    assert [fact.lower() for fact in repo.facts()] == ["staging resets every night."]
    before = home.git("rev-parse", "HEAD"), (repo.path / ".claude/settings.json").read_bytes()

    machine.fetch()
    machine.change("commands/aios-log.md", "Same version number, newer text.\n")
    machine.install(way)
    shutil.rmtree(machine.clone)
    assert (home.path / ".claude/commands/aios-log.md").read_text().endswith("newer text.\n")
    assert (home.git("rev-parse", "HEAD"), (repo.path / ".claude/settings.json").read_bytes()) == before
    assert "taging resets every night" in repo.session().context
    repo.aios("wire", ".", "--check")

    home.aios("uninstall")
    if way in TOOLS:
        home.run(TOOLS[way], *(["tool"] if way == "uv" else []), "uninstall", "aios-hooks")
        assert not list((home.path / ".local").rglob("*aios*"))
    else:
        assert machine.left_in_home() == ["aios-vault"]
    assert repo.git("status", "--porcelain", "--ignored") == ""
    assert "taging resets every night" in repo.note.read_text()


@pytest.mark.slow
def test_a_failed_upgrade_leaves_the_working_install_as_it_was(tmp_path, wheelhouse):
    machine = Machine(tmp_path, wheels=wheelhouse(sys.executable)).with_uv()
    said = machine.installer(machine.repo.path, "work", env={"PATH": f"{machine.tools}:{os.defpath}"}).stdout
    assert "Install the packages with uv ..." in said
    assert "is not on your PATH" in said
    assert [row["scope"] for row in machine.home.json("scope", "list")] == ["work"]
    machine.repo.log("Deploys need the VPN.")
    installed = machine.home.path / ".local/share/aios"
    assert list(installed.glob("env/lib/*/site-packages/aios_hooks/hooks/__pycache__/main.*.pyc"))
    before = sorted(os.listdir(installed))

    faults = [
        ("pyproject.toml", "[unclosed", "nothing was changed"),
        ("aios_hooks/setup/init.py", "raise SystemExit('broken')", "The earlier version is back in place"),
    ]
    for name, ending, message in faults:
        machine.fetch()
        machine.change(name, ending)
        assert message in machine.installer(code=1).stderr
        assert sorted(os.listdir(installed)) == before
        machine.home.aios("init")
        assert "Deploys need the VPN." in machine.repo.session().context


def test_the_demo_shows_the_loop_and_leaves_nothing(tmp_path, wheelhouse):
    machine = Machine(tmp_path, wheels=wheelhouse(sys.executable)).with_uv()
    (temporary := tmp_path / "tmp").mkdir()
    shown = machine.installer("--demo", env={"TMPDIR": str(temporary), "AIOS_VAULT": str(tmp_path / "own")}).stdout
    _, _, wired, started, asked, stopped, restored = re.split(r"\n\d\. ", shown)
    assert "3 past sessions" in wired and "pay.py moved to checkout.py" in wired
    assert "- The payment API allows only 3 calls a minute." in started
    assert "counts each retry as fraud" in asked and "fraud" not in started
    assert "AIOS guard" in stopped
    assert "Restored notes.txt" in restored and "Call the bank" in restored
    assert (machine.left_in_home(), list(temporary.iterdir()), (tmp_path / "own").exists()) == ([], [], False)


def test_uv_is_left_out_where_pip_has_settings_of_its_own(tmp_path):
    machine = Machine(tmp_path).with_uv()
    said = machine.installer(env={"PIP_NO_INDEX": "1"}, code=1).stdout
    assert "with pip" in said
    assert "with uv" not in said


def test_a_missing_repo_is_refused_before_anything_is_installed(tmp_path):
    machine = Machine(tmp_path)
    assert "'nowhere' is not a folder" in machine.installer("nowhere", code=2).stderr
    assert machine.left_in_home() == []


def test_another_program_named_aios_is_never_replaced(tmp_path):
    machine = Machine(tmp_path)
    (theirs := machine.home.path / ".local/bin/aios").parent.mkdir(parents=True)
    theirs.write_text("theirs")
    assert "this installer did not make it" in machine.installer(code=1).stderr
    assert theirs.read_text() == "theirs"


def test_a_python_with_no_way_to_install_packages_is_told_what_to_get(tmp_path):
    """Debian's Python, played by one that fails `-m pip` and makes environments without ensurepip."""
    machine = Machine(tmp_path)
    (debian := tmp_path / "debian-python").write_text(
        '#!/bin/sh\n[ "$3" = venv ] && mkdir -p "$5/bin" && ln -s /usr/bin/false "$5/bin/python"\n'
    )
    debian.chmod(0o755)
    (tools := tmp_path / "tools").mkdir()
    for name in ("git", "ln", "mkdir"):
        (tools / name).symlink_to(shutil.which(name))
    code = f"import install, sys; sys.executable = {str(debian)!r}; sys.exit(install.main())"
    done = machine.home.run(sys.executable, "-c", code, cwd=machine.clone, env={"PATH": str(tools)}, code=1)
    assert f"apt install python3.{sys.version_info.minor}-venv" in done.stderr
    assert machine.left_in_home() == []


@pytest.mark.parametrize("old", OLD_PYTHONS, ids=lambda path: path.parts[-3])
def test_an_old_python_finds_a_newer_one_or_says_how_to_get_it(tmp_path, old):
    machine = Machine(tmp_path)
    (tools := tmp_path / "tools").mkdir()
    if not os.path.isdir("/opt/homebrew"):
        assert "uv python install" in machine.installer(python=old, env={"PATH": str(tools)}, code=1).stderr
    (tools / "python3").symlink_to(sys.executable)
    # Only a new enough Python gets as far as looking for git.
    assert "AIOS needs git" in machine.installer(python=old, env={"PATH": str(tools)}, code=1).stderr


@pytest.mark.skipif(not MATRIX, reason="for other Pythons, which AIOS_TEST_PYTHONS names")
@pytest.mark.parametrize("python", PYTHONS)
def test_the_loop_runs_with_no_command(tmp_path, wheelhouse, python):
    """With background work on, which is where builds of Python differ."""
    machine = Machine(tmp_path, python, wheelhouse(python))
    home, repo = machine.home, machine.repo
    machine.install("install.py")
    del home.env["AIOS_BACKGROUND"]
    session = repo.session()
    session.turn("Remember that staging resets every night.")
    session.end()
    wait_for(lambda: "taging resets every night" in repo.note.read_text())
    assert "taging resets every night" in repo.session().context
    assert "All is well" in home.run("aios", "doctor").stdout
