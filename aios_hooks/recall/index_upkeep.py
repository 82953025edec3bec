"""Locking and deleting an index, whether of a scope's notes or of a project's precedents."""

import fcntl
import os

from aios_hooks import machine


class IndexLock:
    """One process or thread at a time, so that none deletes an index that another is building."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def __enter__(self) -> None:
        self._file = open(machine.open_state(f"{self._folder}/.lock", os.O_WRONLY), "wb")
        os.chmod(self._folder, 0o700)
        fcntl.flock(self._file, fcntl.LOCK_EX)

    def __exit__(self, *_: object) -> None:
        self._file.close()


def discard_index(folder: str) -> None:
    """Delete the index of every edition, and what lies beside each. The lock stays."""
    for name in machine.names_in(folder):
        machine.remove(f"{folder}/{name}")
