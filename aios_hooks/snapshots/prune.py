"""Keeping the store within its caps on age, number and total size. The oldest edits go first, and losses last."""

import os
import time

from aios_hooks import machine
from aios_hooks.snapshots.calls import call_path, open_calls
from aios_hooks.snapshots.records import records_in, store_folders
from aios_hooks.snapshots.store import Saved, unpacked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# In order of worth.
_IN_USE, _LOSS, _OPEN_CALL, _OTHER_CHECKOUT, _EDIT = range(5)
_MAX_OF_A_KIND = {_LOSS: 500, _OPEN_CALL: 30, _EDIT: 500}
_BLOCK_BYTES = 4096
# A snapshot that another hook is taking now is not yet listed anywhere.
_GRACE_SECONDS = 15


class _Holder:
    """A file that keeps stored contents alive: a record, an open call, or a checkout's latest snapshot."""

    def __init__(self, worth: int, path: str, store_folder: str, versions: "Iterable[Saved]") -> None:
        self.worth = worth
        self.path = path
        self.age = _age_of(path)
        self.objects = {f"{store_folder}/objects/{saved.digest}": saved.size + _BLOCK_BYTES for saved in versions}


def prune(max_bytes: int, max_seconds: float, folder_in_use: str) -> None:
    room = max_bytes * 9 // 10  # the rest is for what arrives before the next pruning
    kept: set[str] = set()
    counts = dict.fromkeys(range(5), 0)
    for holder in sorted(_holders(folder_in_use), key=lambda holder: (holder.worth, holder.age)):
        counts[holder.worth] += 1
        size = sum(size for path, size in holder.objects.items() if path not in kept)
        is_surplus = counts[holder.worth] > _MAX_OF_A_KIND.get(holder.worth, counts[holder.worth])
        if holder.worth != _IN_USE and (holder.age > max_seconds or is_surplus or size > room):
            machine.remove(holder.path)
        else:
            kept.update(holder.objects)
            room -= size
    for folder in store_folders():
        _sweep(folder, kept, is_in_use=folder == folder_in_use)


def _holders(folder_in_use: str) -> list[_Holder]:
    holders = []
    for call in open_calls():
        versions = [*call.files.values(), *call.staged.values()]
        holders.append(_Holder(_OPEN_CALL, call_path(call.key), call.store.folder, versions))
    for folder in store_folders():
        latest = machine.load_state(f"{folder}/latest")
        versions = [*unpacked(latest, "files").values(), *unpacked(latest, "blobs").values()]
        worth = _IN_USE if folder == folder_in_use else _OTHER_CHECKOUT
        holders.append(_Holder(worth, f"{folder}/latest", folder, versions))
        for record in records_in(folder):
            versions = [*record.files.values(), *record.staged.values()]
            holders.append(_Holder(_LOSS if record.lost else _EDIT, f"{folder}/records/{record.id}", folder, versions))
    return holders


def _sweep(folder: str, kept: set[str], *, is_in_use: bool) -> None:
    """Remove the contents that nothing holds, and then the whole store of a checkout that has nothing left."""
    for name in machine.names_in(f"{folder}/objects"):
        path = f"{folder}/objects/{name}"
        if path not in kept and _age_of(path) > _GRACE_SECONDS:
            machine.remove(path)
    is_empty = not machine.names_in(f"{folder}/objects") and not machine.names_in(f"{folder}/records")
    if is_empty and not is_in_use and not os.path.exists(f"{folder}/latest") and _age_of(folder) > _GRACE_SECONDS:
        import shutil

        shutil.rmtree(folder, ignore_errors=True)


def _age_of(path: str) -> float:
    """A file's age in seconds. A time in the future, from a clock that was wrong, ages too."""
    try:
        return abs(time.time() - os.stat(path).st_mtime)
    except OSError:
        return 0
