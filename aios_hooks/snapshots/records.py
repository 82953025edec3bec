"""The record of a call that changed unsaved files: what they held before, and which of them lost work."""

import os

from aios_hooks import machine
from aios_hooks.formats.hashing import short_hash
from aios_hooks.snapshots.store import Saved, Store, packed, unpacked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Record:
    def __init__(self, root: str, time_ns: int, command: str) -> None:
        self.id = short_hash(root, str(time_ns), length=6)
        self.root = root
        self.time_ns = time_ns
        self.command = command  # with secrets removed
        self.files: dict[str, Saved] = {}  # each file that the call changed, as it was before
        self.staged: dict[str, Saved] = {}  # likewise, each version that only git's index had
        self.lost: list[str] = []  # those whose work is gone, and was not the agent's own
        self.not_saved: dict[str, str] = {}  # what was removed and has no copy, and why
        self.restored: list[str] = []
        self.finished = True  # False if the call never reported back, so that the cause may lie elsewhere

    @property
    def store(self) -> Store:
        return Store(self.root)

    @property
    def names(self) -> list[str]:
        return sorted({*self.files, *self.staged})

    def save(self) -> None:
        state = {**vars(self), "files": packed(self.files), "staged": packed(self.staged)}
        machine.save_state(f"{self.store.records}/{self.id}", state)


def store_folders() -> list[str]:
    """The store's folder of each checkout that has snapshots."""
    top = machine.snapshots_dir()
    paths = (f"{top}/{name}" for name in machine.names_in(top) if name != "calls")
    return [path for path in paths if os.path.isdir(path)]


def records_in(store_folder: str) -> list[Record]:
    """The records in one checkout's store, newest first."""
    folder = f"{store_folder}/records"
    states = (machine.load_state(f"{folder}/{name}") for name in machine.names_in(folder))
    return sorted((_record_from(state) for state in states if state), key=lambda record: -record.time_ns)


def losses(since_seconds: float = 0) -> list[Record]:
    """The calls that lost a user's work, in any checkout, newest first. They are kept as long as their snapshots."""
    records = [record for folder in store_folders() for record in records_in(folder)]
    recent = [record for record in records if record.lost and record.time_ns >= since_seconds * 10**9]
    return sorted(recent, key=lambda record: -record.time_ns)


def _record_from(state: "dict[str, Any]") -> Record:
    record = Record(state["root"], state["time_ns"], state["command"])
    vars(record).update(state, files=unpacked(state, "files"), staged=unpacked(state, "staged"))
    return record
