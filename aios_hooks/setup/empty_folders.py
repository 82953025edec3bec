"""Clearing away the folders that are left empty when something of ours is removed."""

from pathlib import Path

from aios_hooks import machine


def remove_empty_parents(path: Path) -> None:
    """Only below the home folder. Elsewhere an empty folder is one that the user made, or a mount point."""
    for folder in path.parents:
        if Path(machine.home()) not in folder.parents:
            return
        try:
            folder.rmdir()
        except OSError:  # it holds something, or is a link
            return
