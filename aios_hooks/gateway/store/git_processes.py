"""Whether any git is at work in a folder, which tells a lock that is held from one that a dead git left."""

import os
import subprocess
from pathlib import Path

_PROC = Path("/proc")


def is_git_at_work(root: str) -> bool | None:
    """None when this machine cannot tell."""
    folders = _folders_by_proc() if (_PROC / "self/cwd").exists() else _folders_by_lsof()
    if folders is None:
        return None
    return any(folder.is_relative_to(root) for folder in folders)


def _folders_by_proc() -> list[Path]:
    folders = []
    for process in _PROC.glob("[0-9]*"):
        try:
            if (process / "comm").read_bytes().startswith(b"git"):
                folders.append((process / "cwd").readlink())
        except OSError:
            continue
    return folders


def _folders_by_lsof() -> list[Path] | None:
    """The working folder of each git, on a system with no /proc. macOS has lsof in /usr/sbin."""
    env = {"PATH": f"{os.environ.get('PATH', os.defpath)}:/usr/sbin", "LC_ALL": "en_US.UTF-8"}
    argv = ["lsof", "-w", "-a", "-c", "git", "-d", "cwd", "-Fn"]
    try:
        done = subprocess.run(argv, env=env, capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return None
    if done.stderr:  # it also exits 1 when it finds no git, so the status tells nothing
        return None
    names = [line[1:] for line in done.stdout.splitlines() if line.startswith(b"n")]
    if any(b"\\" in name for name in names):  # an escaped name cannot be compared
        return None
    return [Path(os.fsdecode(name)) for name in names]
