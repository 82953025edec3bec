"""A call's snapshot, from the hook before the call to the hook after it."""

import os
import time

from aios_hooks import machine
from aios_hooks.repo.checkout import find_checkout
from aios_hooks.snapshots.store import Saved, Store, holds_version, packed, stamp_of, status_of, unpacked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.snapshots.take import Snapshot

_HOOK_DELAY_NS = 10**9  # from the end of a call to the hook after it, at most


class OpenCall:
    """A call that has begun. One that is refused or cut off never reports back, and stays open until it is pruned."""

    def __init__(self, key: str, state: "dict[str, Any]") -> None:
        self.key = key
        self.store = Store(state["root"])
        self.author: str = state["author"]
        self.label: str = state["label"]  # only the programs' names, as a command may hold a secret
        self.time_ns: int = state["time_ns"]
        self.only: list[str] | None = state["only"]
        self.files = unpacked(state, "files")
        self.staged = unpacked(state, "staged")
        self.skipped: dict[str, str] = state["skipped"]
        self.writes_own_work: bool = state["writes_own_work"]
        self._index_stamp = state["index_stamp"]

    def changed_files(self) -> dict[str, Saved]:
        return {name: saved for name, saved in self.files.items() if not holds_version(self.store.path(name), saved)}

    def may_have_changed_index(self) -> bool:
        return bool(self.staged) and _index_stamps(self.store, self.staged) != self._index_stamp

    def removed_without_copy(self) -> dict[str, str]:
        return {name: why for name, why in self.skipped.items() if not os.path.lexists(self.store.path(name))}

    def close(self) -> bool:
        """False if another hook has closed it: a client may fire two after one call."""
        try:
            os.unlink(call_path(self.key))
        except FileNotFoundError:
            return False
        return True

    def started_ns(self, seconds_taken: float) -> int:
        """When the call began to run. It may first have waited a long time for the user's approval."""
        if not seconds_taken:
            return self.time_ns
        return max(self.time_ns, time.time_ns() - int(seconds_taken * 10**9) - _HOOK_DELAY_NS)


def call_path(key: str) -> str:
    return f"{machine.snapshots_dir()}/calls/{key}"


def open_call(key: str, snapshot: "Snapshot", author: str, label: str, *, writes_own_work: bool) -> None:
    state = {
        "root": snapshot.store.root,
        "author": author,
        "label": label,
        "time_ns": snapshot.time_ns,
        "only": snapshot.only,
        "files": packed(snapshot.files),
        "staged": packed(snapshot.staged),
        "skipped": snapshot.skipped,
        "writes_own_work": writes_own_work,
        "index_stamp": _index_stamps(snapshot.store, snapshot.staged),
    }
    machine.save_state(call_path(key), state)


def load_call(key: str) -> OpenCall | None:
    state = machine.load_state(call_path(key))
    return OpenCall(key, state) if state else None


def open_calls() -> list[OpenCall]:
    """The open calls of every checkout, newest first."""
    calls = [call for key in machine.names_in(call_path("")) if (call := load_call(key))]
    return sorted(calls, key=lambda call: -call.time_ns)


def _index_stamps(store: Store, staged: dict[str, Saved]) -> list[tuple[int, ...]]:
    """The stamp of each index that holds one of the staged versions."""
    stamps = []
    for folder in sorted({os.path.dirname(store.path(name)) for name in staged}):
        checkout = find_checkout(folder)
        status = status_of(f"{checkout.git_dir}/index") if checkout else None
        stamps.append(stamp_of(status) if status else ())
    return stamps
