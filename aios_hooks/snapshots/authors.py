"""Telling an agent's own work from the user's, by whether a file was written while one of its calls ran.

That needs no second `git status` after each call. It errs when the user saves a clean file during a long call, so
the agent's own work is saved like any other, and only its loss goes untold.
"""

import time

from aios_hooks import machine
from aios_hooks.formats.hashing import short_hash
from aios_hooks.snapshots.store import Store

_LOG_BYTES = 16 << 10
_ANY_FILE = "*"
# File times come from a clock that runs a tick behind.
_TICK_NS = 10_000_000


def note_span(store: Store, author: str, started_ns: int, names: list[str] | None) -> None:
    """Note that a call ran from `started_ns` until now, and could write the named files, or any."""
    ended_ns = time.time_ns() - _TICK_NS // 2
    for target in [_ANY_FILE] if names is None else map(short_hash, names):
        machine.append_log(store.spans, f"{started_ns - _TICK_NS} {ended_ns} {author} {target}", _LOG_BYTES)


def disown(store: Store, names: set[str]) -> None:
    """The user's work has gone from these files, so what they hold now is the work of whoever wrote it."""
    latest = machine.load_state(store.latest)
    if latest:
        latest["files"] = {name: saved for name, saved in latest["files"].items() if name not in names}
        machine.save_state(store.latest, latest)


class Spans:
    """The calls that have ended since `since_ns`."""

    def __init__(self, store: Store, since_ns: int) -> None:
        self._spans = []
        for line in machine.read_log(store.spans + ".1") + machine.read_log(store.spans):
            try:
                start, end, author, target = line.split(" ")
                if int(end) >= since_ns:
                    self._spans.append((int(start), int(end), author, target))
            except ValueError:
                continue  # a line cut short by a full disk

    def writer_of(self, name: str, written_ns: int) -> str:
        """The session whose call wrote the file; empty if none did, or if it could have been either of two."""
        targets = (_ANY_FILE, short_hash(name))
        writers = {
            author for start, end, author, target in self._spans if start <= written_ns <= end and target in targets
        }
        return writers.pop() if len(writers) == 1 else ""
