"""Checks that are already known. Each holds for as long as its files, and unless it is `ok` HEAD too, stay the same."""

import os
import time

from aios_hooks import machine
from aios_hooks.formats.anchor import Anchor
from aios_hooks.formats.clock import is_settled

_FORMAT = "checks 1"
_MAX_ENTRIES = 5000
_CUT_SHORT = "cut short"

_Stamp = tuple[int, ...]
_Entry = tuple[str, str, _Stamp, str, str, _Stamp]  # state, detail, the file's stamp, HEAD, another path, its stamp


class CheckCache:
    __slots__ = ("_by_root", "_entries", "_file", "_head", "_root", "_stamps", "_started")

    def __init__(self, root: str, file: str | None) -> None:
        self._root = root
        self._file = file
        self._started = time.time_ns()
        self._stamps: dict[str, _Stamp] = {}
        self._head = _head_stamp(root) if file else ""
        self._by_root: dict[str, dict[tuple[str, ...], _Entry]] = (
            machine.load_state(file).get(_FORMAT, {}) if file else {}
        )
        self._entries = self._by_root.setdefault(root, {})

    def get(self, anchor: Anchor, *, rough: bool = False) -> tuple[str, str] | None:
        """The state and the detail, if they still hold.

        A rough answer is for the file as it is, so it is right about `ok` or not, but history may tell more by now.
        """
        entry = self._entries.get(anchor.fields())
        if entry is None:
            return None
        state, detail, stamp, head, other, other_stamp = entry
        if stamp != self._stamp(anchor.path) or (other and other_stamp != self._stamp(other)):
            return None
        return (state, detail) if rough or state == "ok" or head == self._head else None

    def put(self, anchor: Anchor, state: str, detail: str, other: str = "", *, rough: bool = False) -> None:
        stamp, other_stamp = self._stamp(anchor.path), self._stamp(other) if other else ()
        if self._is_settled(stamp) and self._is_settled(other_stamp):
            head = _CUT_SHORT if rough else self._head
            self._entries[anchor.fields()] = (state, detail, stamp, head, other, other_stamp)

    def was_cut_short(self, anchor: Anchor) -> bool:
        entry = self._entries.get(anchor.fields())
        return entry is not None and entry[3] == _CUT_SHORT

    def size(self, path: str) -> int:
        """Asked before the file is read, so that an edit made meanwhile spoils the entry."""
        stamp = self._stamp(path)
        return stamp[2] if stamp else 0

    def save(self, wanted: list[Anchor]) -> None:
        """A cache that cannot be written only makes the next call slower."""
        if not self._file:
            return
        if len(self._entries) > _MAX_ENTRIES:
            keys = {anchor.fields() for anchor in wanted}
            self._by_root[self._root] = {key: entry for key, entry in self._entries.items() if key in keys}
        kept = {root: entries for root, entries in self._by_root.items() if os.path.isdir(root)}
        machine.save_cache(os.path.abspath(self._file), {_FORMAT: kept})

    def _stamp(self, path: str) -> _Stamp:
        if path not in self._stamps:
            self._stamps[path] = _stat(f"{self._root}/{path}")
        return self._stamps[path]

    def _is_settled(self, stamp: _Stamp) -> bool:
        return not stamp or is_settled(stamp[0], self._started)


def _stat(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (OSError, ValueError):
        return b""


def _line(path: str) -> str:
    return os.fsdecode(_read(path)).strip()


def _head_stamp(root: str) -> str:
    """Something that changes whenever HEAD does or a fetch brings commits, found without starting git."""
    folder = os.path.abspath(root)
    while not os.path.exists(f"{folder}/.git"):
        if folder == os.path.dirname(folder):
            return ""
        folder = os.path.dirname(folder)
    own = os.path.join(folder, _line(f"{folder}/.git").removeprefix("gitdir: ") or ".git")
    shared = os.path.join(own, _line(f"{own}/commondir"))
    head = _line(f"{own}/HEAD")
    branch = _line(os.path.join(shared, head.removeprefix("ref: ")))
    tables = (f"{shared}/packed-refs", f"{shared}/reftable/tables.list", f"{own}/reftable/tables.list")
    return repr((head, branch or [_stat(path) for path in tables], _stat(f"{own}/FETCH_HEAD")))
