"""Caches: what this machine has worked out from a vault or a repo, and can work out again.

They all lie in one folder, which `aios rebuild` empties. None is trusted if another version of AIOS wrote it, since
that version may have known of fewer secrets.
"""

import os
import time

from aios_hooks import __version__, machine
from aios_hooks.formats.clock import is_settled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Raise the number whenever the same text would be parsed, stemmed or redacted in another way.
VERSION = f"{__version__} 3"
NO_FILE = 0


class Cache:
    """One cached value. A `stamp` names what the value was made from, and the value holds only for that stamp."""

    __slots__ = ("path",)

    def __init__(self, path: str) -> None:
        self.path = path

    def load(self, stamp: object = None) -> "dict[str, Any]":
        """The saved value, or an empty one if it is missing, damaged or out of date."""
        saved = machine.load_state(self.path)
        if saved.get("version") != VERSION or saved.get("stamp") != stamp:
            return {}
        value: dict[str, Any] = saved["value"]
        return value

    def save(self, value: "dict[str, Any]", stamp: object = None) -> None:
        try:
            machine.save_state(self.path, {"version": VERSION, "stamp": stamp, "value": value})
        except (OSError, ValueError):
            pass  # the next call is only slower


def stamp_of(status: os.stat_result) -> int:
    """A number that changes with every write to a file, even one that puts back its size and its date."""
    return hash((status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino))


def file_stamp(path: str) -> int:
    """The stamp of the file at `path`, or NO_FILE. Take it before reading the file, so that no edit is missed."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return NO_FILE
    now = time.time_ns()
    if not is_settled(status.st_ctime_ns, now):
        return now  # it may change again and keep its stamp, so it gets one that no later call gives
    return stamp_of(status)
