"""The private, per-machine store of one checkout's snapshots.

    snapshots/calls/KEY             the snapshot of a call that has not reported back
    snapshots/CHECKOUT/objects/…    each content once, named by its hash
    snapshots/CHECKOUT/latest       the newest snapshot, so that unchanged files are not read again
    snapshots/CHECKOUT/spans        when agents' calls ran, which tells their work from the user's
    snapshots/CHECKOUT/records/ID   what a finished call changed

Nothing takes a lock. Every file is written whole and renamed, and pruning spares what was used a moment ago.
"""

import os
import stat
import time

from aios_hooks import machine
from aios_hooks.formats.clock import is_settled
from aios_hooks.formats.hashing import content_hasher, short_hash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

Stamp = tuple[int, ...]

_CHUNK_BYTES = 1 << 20


class Saved:
    """One saved version of a file.

    `mode` is its st_mode. `stamp` is empty if it could not be relied on. `author` is the agent session that made all
    of its unsaved work, or empty if any of that may be the user's.
    """

    __slots__ = ("author", "digest", "mode", "size", "stamp")

    def __init__(self, digest: str, mode: int, size: int, stamp: Stamp = (), author: str = "") -> None:
        self.digest = digest
        self.mode = mode
        self.size = size
        self.stamp = stamp
        self.author = author


def packed(versions: dict[str, Saved]) -> dict[str, tuple[object, ...]]:
    """The versions as a state file holds them."""
    return {name: (x.digest, x.mode, x.size, x.stamp, x.author) for name, x in versions.items()}


def unpacked(state: "dict[str, Any]", key: str) -> dict[str, Saved]:
    return {name: Saved(*fields) for name, fields in state.get(key, {}).items()}


class Store:
    def __init__(self, root: str) -> None:
        self.root = root
        self.folder = f"{machine.snapshots_dir()}/{short_hash(root, length=12)}"
        self.latest = f"{self.folder}/latest"
        self.spans = f"{self.folder}/spans"
        self.records = f"{self.folder}/records"
        self.bytes_added = 0

    def prepare(self) -> None:
        """Make the store's folders, closed to other users because they hold copies of `.env` files."""
        if not os.path.isdir(f"{self.folder}/objects"):
            os.makedirs(machine.snapshots_dir(), 0o700, exist_ok=True)
            os.chmod(machine.snapshots_dir(), 0o700)
            os.makedirs(f"{self.folder}/objects", exist_ok=True)

    def path(self, name: str) -> str:
        """Where a file of the checkout lies. A file outside it is named by its full path."""
        return os.path.join(self.root, name)

    def object_path(self, digest: str) -> str:
        return f"{self.folder}/objects/{digest}"

    def has(self, saved: Saved) -> bool:
        """A copy may have been pruned by another checkout's hook, or deleted by the user."""
        return os.access(self.object_path(saved.digest), os.F_OK)

    def save_file(self, name: str, status: os.stat_result) -> Saved:
        """Copy a file or a symlink in. It is hashed as it is copied, so a change meanwhile does no harm."""
        digest, size = self.save_content(chunks_of(self.path(name), status))
        is_stable = is_settled(status.st_ctime_ns, time.time_ns())
        return Saved(digest, status.st_mode, size, stamp_of(status) if is_stable else ())

    def save_content(self, chunks: "Iterable[bytes]") -> tuple[str, int]:
        """The hash and the size of the content, once it is stored."""
        hasher, size = content_hasher(), 0
        temporary = self.object_path(f"new-{os.urandom(8).hex()}")
        try:
            with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as copy:
                for chunk in chunks:
                    hasher.update(chunk)
                    size += copy.write(chunk)
            os.replace(temporary, self.object_path(hasher.hexdigest()))
        except BaseException:
            machine.remove(temporary)
            raise
        self.bytes_added += size
        return hasher.hexdigest(), size


def stamp_of(status: os.stat_result) -> Stamp:
    """What changes whenever a file does. A program can set mtime back, but not ctime."""
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino, status.st_mode


def status_of(path: str) -> os.stat_result | None:
    """The status of a file or a symlink. None for anything else, and for a path that is not there."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode) else None


def chunks_of(path: str, status: os.stat_result) -> "Iterator[bytes]":
    """A file's content, up to the size that it had. A symlink's content is its target."""
    if stat.S_ISLNK(status.st_mode):
        yield os.fsencode(os.readlink(path))
        return
    left = status.st_size
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        while left > 0 and (chunk := file.read(min(left, _CHUNK_BYTES))):
            left -= len(chunk)
            yield chunk


def digest_of(path: str, status: os.stat_result) -> str:
    """The hash under which the file would be stored. Empty if it cannot be read."""
    hasher = content_hasher()
    try:
        for chunk in chunks_of(path, status):
            hasher.update(chunk)
    except OSError:
        return ""
    return hasher.hexdigest()


def holds_version(path: str, saved: Saved) -> bool:
    """Whether the file at `path` has the saved content and mode."""
    status = status_of(path)
    if status is None or (status.st_mode, status.st_size) != (saved.mode, saved.size):
        return False
    return stamp_of(status) == saved.stamp or digest_of(path, status) == saved.digest
