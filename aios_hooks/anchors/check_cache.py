"""Checks that are already known. Each holds for as long as its files, and unless it is `ok` HEAD too, stay the same."""

import os

from aios_hooks.formats.anchor import Anchor
from aios_hooks.vault.cache import NO_FILE, Cache, file_stamp

_MAX_ENTRIES = 5000
_CUT_SHORT = "cut short"

_Entry = tuple[str, str, int, str, str, int]  # state, detail, the file's stamp, HEAD, another path, its stamp


class CheckCache:
    __slots__ = ("_by_root", "_cache", "_entries", "_head", "_root", "_stamps")

    def __init__(self, root: str, file: str | None) -> None:
        self._root = root
        self._cache = Cache(os.path.abspath(file)) if file else None
        self._stamps: dict[str, int] = {}
        self._head = _head_stamp(root) if file else ""
        self._by_root: dict[str, dict[tuple[str, ...], _Entry]] = self._cache.load() if self._cache else {}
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
        """Keep a check. `other` is a further file on which it rests, such as the one that the code moved to."""
        head = _CUT_SHORT if rough else self._head
        other_stamp = self._stamp(other) if other else NO_FILE
        self._entries[anchor.fields()] = (state, detail, self._stamp(anchor.path), head, other, other_stamp)

    def was_cut_short(self, anchor: Anchor) -> bool:
        entry = self._entries.get(anchor.fields())
        return entry is not None and entry[3] == _CUT_SHORT

    def size(self, path: str) -> int:
        """A file's size. Its stamp is taken now, before it is read, so that an edit made meanwhile spoils the entry."""
        self._stamp(path)
        try:
            return os.path.getsize(f"{self._root}/{path}")
        except (OSError, ValueError):
            return 0

    def save(self, wanted: list[Anchor]) -> None:
        """Write the checks down. When there are too many, only those of the `wanted` anchors are kept."""
        if not self._cache:
            return
        if len(self._entries) > _MAX_ENTRIES:
            keys = {anchor.fields() for anchor in wanted}
            self._by_root[self._root] = {key: entry for key, entry in self._entries.items() if key in keys}
        kept = {root: entries for root, entries in self._by_root.items() if os.path.isdir(root)}
        self._cache.save(kept)

    def _stamp(self, path: str) -> int:
        if path not in self._stamps:
            self._stamps[path] = file_stamp(f"{self._root}/{path}")
        return self._stamps[path]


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
    return repr((head, branch or [file_stamp(path) for path in tables], file_stamp(f"{own}/FETCH_HEAD")))
