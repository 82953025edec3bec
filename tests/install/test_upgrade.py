"""An install of the first release upgrades in place, with all that it left on the machine."""

import subprocess
import sys

import pytest

from tests.install.machine import Machine
from tests.scratch import ROOT

RELEASE = "7c49422"
STAND_INS = {
    "crontab": 'if [ "$1" = - ]; then cat >"$HOME/table"; else cat "$HOME/table"; fi',
    "systemctl": "exit 1",
    "launchctl": "exit 1",
    "claude": '[ "$1" = --help ] || touch "$HOME/paid"; exit 1',
}


def install_release(machine):
    archive, release = machine.folder / "release.tar", machine.folder / "release"
    if subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=ROOT).returncode:
        pytest.skip(f"this clone's history lacks {RELEASE}")
    release.mkdir()
    machine.home.run("tar", "-xf", archive, "-C", release)
    machine.home.run(sys.executable, release / "install.py", machine.repo.path, timeout=600)


def put_stand_ins_on_path(home):
    """So that no real scheduler or model is ever run."""
    for name, script in STAND_INS.items():
        (home.path / ".local/bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (home.path / ".local/bin" / name).chmod(0o755)
    (home.path / "table").write_text("")


@pytest.mark.slow
def test_the_first_release_upgrades_in_place(tmp_path, wheelhouse):
    machine = Machine(tmp_path, wheels=wheelhouse(sys.executable))
    home, repo = machine.home, machine.repo
    install_release(machine)
    put_stand_ins_on_path(home)

    repo.aios("wire", ".", "--client", "gemini")
    repo.aios("log", "Deploys need the VPN.")
    repo.aios("schedule", "install", "--engine", "rules")
    repo.aios("engine", "claude")
    old_entries = (repo.path / ".claude/settings.local.json").read_text()
    old_table = (home.path / "table").read_text()

    said = machine.with_uv().installer().stdout
    assert f"Updated the wiring of {repo.path}" in said
    assert "Run `aios wire` on a wired repo again" in said
    assert "Bash(aios" not in (repo.path / ".claude/settings.local.json").read_text()
    assert "mcp__" in (repo.path / ".claude/settings.json").read_text()
    assert "mcp__" not in old_entries
    repo.aios("wire", ".", "--check")
    assert "Deploys need the VPN." in repo.session().context

    # A teammate's branch brings the old entries back, and they still work.
    (repo.path / ".claude/settings.local.json").write_text(old_entries)
    session = repo.session()
    session.turn("Remember that staging resets every night.")
    repo.write("README.md", "unsaved\n")
    assert "deny" in str(session.hook("PreToolUse", tool_name="Bash", tool_input={"command": "git reset --hard"}))

    assert (home.path / "table").read_text() == old_table
    home.run("sh", "-c", old_table.strip().splitlines()[-1].split(maxsplit=5)[5])
    assert "taging resets every night" in repo.note.read_text()
    repo.aios("distil", "main/app")
    assert repo.json("engine")["auto"] is False
    assert not (home.path / "paid").exists()

    (home.vault / "note.md").write_text("token: ghp_" + "a1B2" * 9 + "\n")
    home.git("add", "note.md")
    assert "secret" in home.run("git", "commit", "-m", "By hand", cwd=home.vault, code=1).stderr.lower()
