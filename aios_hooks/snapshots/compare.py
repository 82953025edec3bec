"""Comparing a call's snapshot with what is there now, to find the work that the call has lost."""

import os
import stat
import time

from aios_hooks.guard.file_kinds import is_precious, is_scratch
from aios_hooks.repo.git import GitUnavailableError
from aios_hooks.snapshots.calls import OpenCall
from aios_hooks.snapshots.in_git import blobs_committed_since, committed_content, is_among_blobs, repo_of, staged_blobs
from aios_hooks.snapshots.records import Record
from aios_hooks.snapshots.store import Saved, chunks_of, digest_of, status_of
from aios_hooks.snapshots.survival import COMPARED_BYTES, is_work_gone
from aios_hooks.snapshots.unsaved import Unsaved

_SECONDS = 2.0
_MAX_COMMITTED_BYTES = 4 << 20


def find_losses(call: OpenCall, record: Record) -> None:
    """Fill in `record.lost` and `record.staged`, given the changed files in `record.files`."""
    comparison = _Comparison(call)
    damaged = [name for name, saved in record.files.items() if comparison.is_damaged(name, saved)]
    uncommitted = [name for name in damaged if not comparison.is_committed(name, record.files[name])]
    lost = comparison.without_moved(uncommitted)
    if call.may_have_changed_index():
        for name, saved in call.staged.items():
            if not (comparison.is_committed(name, saved) or comparison.is_still_staged(name, saved)):
                record.staged[name] = saved
    lost += [name for name, saved in record.staged.items() if comparison.is_staged_work_gone(name, saved)]
    record.lost = sorted(set(lost))


class _Comparison:
    def __init__(self, call: OpenCall) -> None:
        self._call = call
        self._store = call.store
        self._deadline = time.monotonic() + _SECONDS
        self._new_blobs: dict[str, set[str]] = {}  # for each repo

    def is_damaged(self, name: str, saved: Saved) -> bool:
        """Whether work that matters, and is not the agent's own, has gone from this file."""
        is_throwaway = is_scratch(os.path.basename(name)) and not is_precious(name)
        if saved.author == self._call.author or is_throwaway or not saved.size:
            return False
        path = self._store.path(name)
        status = status_of(path)
        if status is None:
            return True
        if stat.S_ISLNK(saved.mode) or stat.S_ISLNK(status.st_mode):
            return digest_of(path, status) != saved.digest
        if saved.size > COMPARED_BYTES and status.st_size < saved.size * 3 // 4:
            return True
        if time.monotonic() > self._deadline:
            return status.st_size < saved.size // 2  # there is no time left to read it
        before, after = _start_of(self._copy_of(saved)), _start_of(path)
        return before != after and is_work_gone(before, after, self._committed(name))

    def is_staged_work_gone(self, name: str, saved: Saved) -> bool:
        """Staging a newer version in place of an older one is no loss."""
        if not self.is_damaged(name, saved):
            return False
        path, in_tree = self._store.path(name), self._call.files.get(name)
        if not (in_tree and repo_of(path)) or self.is_damaged(name, in_tree):
            return True
        return _start_of(path) == self._committed(name)

    def is_committed(self, name: str, saved: Saved) -> bool:
        """Whether the call put this version in a commit or a stash."""
        root = repo_of(self._store.path(name))
        if root not in self._new_blobs:
            self._new_blobs[root] = blobs_committed_since(root, self._call.time_ns)
        return is_among_blobs(self._copy_of(saved), self._new_blobs[root])

    def is_still_staged(self, name: str, saved: Saved) -> bool:
        if time.monotonic() > self._deadline:
            return False
        return is_among_blobs(self._copy_of(saved), staged_blobs(self._store.path(name)))

    def without_moved(self, names: list[str]) -> list[str]:
        """The files whose content is not now in another file, as it is after a rename."""
        if not names:
            return []
        try:
            unsaved = Unsaved(self._store.root).by_worth()
        except GitUnavailableError:
            return names
        sizes = {self._call.files[name].size for name in names}
        present = set()
        for path in map(self._store.path, unsaved):
            status = status_of(path)
            if status and status.st_size in sizes and time.monotonic() < self._deadline + _SECONDS:
                # A twin that was there all along, untouched, is not where the file went.
                is_new_here = status.st_ctime_ns >= self._call.time_ns or not self._was_there(path)
                present.add(digest_of(path, status) if is_new_here else "")
        return [name for name in names if self._call.files[name].digest not in present]

    def _was_there(self, path: str) -> bool:
        return self._call.only is not None or path.removeprefix(self._store.root + "/") in self._call.files

    def _copy_of(self, saved: Saved) -> str:
        return self._store.object_path(saved.digest)

    def _committed(self, name: str) -> bytes:
        return committed_content(self._store.path(name), _MAX_COMMITTED_BYTES)[:COMPARED_BYTES]


def _start_of(path: str) -> bytes:
    status = status_of(path)
    try:
        return next(chunks_of(path, status), b"")[:COMPARED_BYTES] if status else b""
    except OSError:
        return b""
