"""Taking a snapshot, within caps on size, number and time."""

import errno
import os
import time

from aios_hooks import machine
from aios_hooks.guard.file_kinds import is_precious
from aios_hooks.snapshots.store import Saved, Store, packed, stamp_of, status_of, unpacked
from aios_hooks.snapshots.unsaved import Unsaved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.snapshots.authors import Spans

MEGABYTE = 1 << 20
TOO_LARGE, NO_ROOM, NO_TIME, UNREADABLE = "too large", "no room in the store", "no time", "unreadable"

_MAX_IGNORED_BYTES = MEGABYTE
_MAX_FILES = 3000
_MAX_SKIPS_NAMED = 200
_MAX_OUTSIDE_FILES = 20
_COPYING_SECONDS = 1.0
_SPARE_DISK_BYTES = 50 * MEGABYTE
_PRUNE_EVERY_CALLS = 100
_PRUNE_EVERY_SECONDS = 24 * 3600


class Caps:
    """The user's limits. `total_bytes` is for all checkouts together."""

    def __init__(self, file_megabytes: float, total_megabytes: float, days: float) -> None:
        self.file_bytes = int(file_megabytes * MEGABYTE)
        self.total_bytes = int(total_megabytes * MEGABYTE)
        self.seconds = days * 24 * 3600


class Snapshot:
    def __init__(self, store: Store, only: list[str] | None) -> None:
        self.store = store
        self.only = only  # the files that the call can write, where that is known
        self.time_ns = time.time_ns()
        self.files: dict[str, Saved] = {}
        self.staged: dict[str, Saved] = {}  # versions that only git's index has
        self.skipped: dict[str, str] = {}  # a file or folder that has no copy, and why
        self.ignored: set[str] = set()

    def state_files(self) -> set[str]:
        """The saved files that a program seems to keep for itself: ignored but no secret or database, or so named."""
        names = [name for name in self.files if name in self.ignored or _is_named_state(name)]
        return {self.store.path(name) for name in names if not is_precious(name)}

    def work_of(self, author: str, seconds: float) -> set[str]:
        """The saved files that hold only what this session wrote, lately."""
        own = [name for name, saved in self.files.items() if saved.author == author]
        statuses = {self.store.path(name): status_of(self.store.path(name)) for name in own}
        return {path for path, status in statuses.items() if status and time.time() - status.st_mtime < seconds}


def take(store: Store, caps: Caps, only: list[str] | None = None) -> Snapshot:
    """Save the checkout's unsaved files, or `only` those named. Raises OSError or GitUnavailableError."""
    store.prepare()
    snapshot = Snapshot(store, only)
    taker = _Taker(snapshot, caps)
    taker.save(Unsaved(store.root, only))
    taker.remember()
    return snapshot


class _Taker:
    def __init__(self, snapshot: Snapshot, caps: Caps) -> None:
        self._snapshot = snapshot
        self._store = snapshot.store
        self._caps = caps
        self._latest = machine.load_state(self._store.latest)
        self._known = unpacked(self._latest, "files")
        self._known_blobs = unpacked(self._latest, "blobs")
        self._room = caps.total_bytes // 2  # the other half is for what earlier calls lost
        self._deadline = 0.0
        self._blobs: dict[str, Saved] = {}
        self._spans: Spans | None = None
        self._users_digests: set[str] = set()

    def save(self, unsaved: Unsaved) -> None:
        self._deadline = time.monotonic() + _COPYING_SECONDS
        self._snapshot.ignored = set(unsaved.ignored)
        names = unsaved.by_worth()
        for name in names[:_MAX_FILES]:
            self._save_file(name)
        for name, (blob, mode) in unsaved.staged.items():
            self._save_staged(name, blob, mode)
        left_over = dict.fromkeys(name.rpartition("/")[0] or name for name in names[_MAX_FILES:])
        for name in [*unsaved.too_wide, *left_over]:
            self._skip(name, NO_ROOM)

    def _save_file(self, name: str) -> None:
        status = status_of(self._store.path(name))
        if status is None:
            return
        is_ignored = name in self._snapshot.ignored
        if is_ignored and status.st_size > _MAX_IGNORED_BYTES and self._snapshot.only is None:
            self._skip(name, TOO_LARGE)
            return
        saved = self._known.get(name)
        if not self._is_current(saved, status) or status.st_size > self._room:
            if reason := self._reason_to_skip(status.st_size):
                self._skip(name, reason)
                return
            saved = self._copy(name, status)
        if saved:
            self._snapshot.files[name] = saved
            self._room -= status.st_size

    def _is_current(self, saved: Saved | None, status: os.stat_result) -> bool:
        return saved is not None and saved.stamp == stamp_of(status) and self._store.has(saved)

    def _reason_to_skip(self, size: int) -> str:
        if size > self._caps.file_bytes:
            return TOO_LARGE
        if size > self._room:
            return NO_ROOM
        return NO_TIME if time.monotonic() > self._deadline else ""

    def _copy(self, name: str, status: os.stat_result) -> Saved | None:
        disk = os.statvfs(self._store.folder)
        if disk.f_blocks and disk.f_bavail * disk.f_frsize < status.st_size + _SPARE_DISK_BYTES:
            raise OSError(errno.ENOSPC, "The disk is almost full")
        try:
            saved = self._store.save_file(name, status)
        except OSError as error:
            if error.filename != self._store.path(name):
                raise
            self._skip(name, UNREADABLE)
            return None
        saved.author = self._author_of(name, saved.digest, status.st_mtime_ns)
        return saved

    def _author_of(self, name: str, digest: str, written_ns: int) -> str:
        """The session that wrote this version, provided that it holds nobody else's unsaved work."""
        before = self._known.get(name)
        if before and before.digest == digest:
            return before.author
        if self._spans is None:
            from aios_hooks.snapshots.authors import Spans

            self._spans = Spans(self._store, self._latest.get("time_ns", 0))
            self._users_digests = {saved.digest for saved in self._known.values() if saved.size and not saved.author}
        is_moved_or_copied = digest in self._users_digests
        if is_moved_or_copied or _is_among(name, self._latest.get("skipped", {})):
            return ""
        writer = self._spans.writer_of(name, written_ns)
        return writer if before is None or before.author == writer else ""

    def _save_staged(self, name: str, blob: str, mode: int) -> None:
        saved = self._known_blobs.get(blob)
        if saved is None or not self._store.has(saved):
            from aios_hooks.snapshots.in_git import blob_content, blob_size

            path = self._store.path(name)
            if self._reason_to_skip(0) or self._reason_to_skip(blob_size(path, blob)):
                return
            content = blob_content(path, blob)
            if content is None:
                return
            digest, size = self._store.save_content([content])
            saved = Saved(digest, mode, size)
        self._blobs[blob] = saved
        self._room -= saved.size
        author = self._snapshot.files[name].author if name in self._snapshot.files else ""
        self._snapshot.staged[name] = Saved(saved.digest, mode, saved.size, author=author)

    def _skip(self, name: str, reason: str) -> None:
        skipped = self._snapshot.skipped
        if len(skipped) >= 2 * _MAX_SKIPS_NAMED:
            name = ""  # the whole checkout
        elif len(skipped) >= _MAX_SKIPS_NAMED:
            name = name.partition("/")[0]
        skipped[name] = reason

    def remember(self) -> None:
        """Keep this snapshot as the latest, and prune the store when that is due."""
        snapshot, latest = self._snapshot, self._latest
        if snapshot.only is None:
            outside = [(name, saved) for name, saved in self._known.items() if name[0] == "/"]
            files, skipped = dict(outside[-_MAX_OUTSIDE_FILES:]), {}
            latest.update(blobs=packed(self._blobs), time_ns=snapshot.time_ns)
        else:
            files = {name: saved for name, saved in self._known.items() if name not in snapshot.only}
            skipped = latest.get("skipped", {})
        latest.update(files=packed(files | snapshot.files), skipped=skipped | snapshot.skipped)
        is_due = self._count_towards_pruning()
        machine.save_state(self._store.latest, latest)
        if is_due:
            from aios_hooks.snapshots.prune import prune

            prune(self._caps.total_bytes, self._caps.seconds, self._store.folder)

    def _count_towards_pruning(self) -> bool:
        """Whether enough calls, bytes or time have gone by since the store was last pruned."""
        calls, added, since = self._latest.get("unpruned", (0, 0, time.time()))
        calls, added = calls + 1, added + self._store.bytes_added
        is_old = abs(time.time() - since) > _PRUNE_EVERY_SECONDS
        is_due = calls >= _PRUNE_EVERY_CALLS or added > self._caps.total_bytes // 20 or is_old
        self._latest["unpruned"] = (0, 0, time.time()) if is_due else (calls, added, since)
        return bool(is_due)


def _is_named_state(name: str) -> bool:
    stem, ending = os.path.splitext(os.path.basename(name).lower())
    return ending == ".state" or (stem.endswith("state") and ending in ("", ".json", ".yaml", ".yml", ".toml"))


def _is_among(name: str, skipped: dict[str, str]) -> bool:
    """Whether the file, or a folder that holds it, was skipped. The checkout itself is the empty name."""
    while name not in skipped and name not in ("", "/"):
        name = os.path.dirname(name)
    return name in skipped
