"""Bringing back the files of a record, after saving what is there now."""

import os
import shutil
import stat
import time

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.snapshots.in_git import ask, repo_of
from aios_hooks.snapshots.records import Record
from aios_hooks.snapshots.store import Saved, Store, digest_of, holds_version, status_of


class Restored:
    """`undo_id` names the record of what the files held until now; it is empty if nothing was replaced."""

    def __init__(self) -> None:
        self.files: list[str] = []
        self.unchanged: list[str] = []
        self.notes: list[str] = []
        self.failures: list[str] = []
        self.undo_id = ""


def restore(record: Record, paths: list[str]) -> Restored:
    """Restore all that the call changed, or what lies at or below `paths`. One failure does not stop the others."""
    store, result = record.store, Restored()
    names = _chosen(record, paths)
    to_write = [name for name in names if name in record.files]
    result.unchanged = [name for name in to_write if holds_version(store.path(name), record.files[name])]
    to_write = sorted(set(to_write) - set(result.unchanged))
    result.undo_id = _save_present(record, to_write)
    for name in to_write:
        try:
            result.notes += _write(store, name, record.files[name], record.id)
            result.files.append(name)
        except (OSError, AiosError) as error:
            result.failures.append(_failure(name, error))
    for name in (name for name in names if name in record.staged):
        try:
            result.notes += _restore_staged(record, name)
            if name not in result.files:
                result.files.append(name)
        except (OSError, AiosError) as error:
            result.failures.append(_failure(name, error))
    _mark_restored(record, result.files)
    return result


def _chosen(record: Record, paths: list[str]) -> list[str]:
    """A path is taken from the working directory, or else from the checkout's root, as the listing shows it."""
    if not paths:
        return record.names
    chosen: list[str] = []
    for path in paths:
        folder, name = os.path.split(os.path.abspath(path))
        from_here = os.path.join(os.path.realpath(folder), name)
        found = _names_below(record, from_here) or _names_below(record, os.path.normpath(record.store.path(path)))
        if not found:
            raise AiosError(f"Snapshot {record.id} holds nothing at {path}. `aios restore` lists its files.")
        chosen += found
    return list(dict.fromkeys(chosen))


def _names_below(record: Record, path: str) -> list[str]:
    store = record.store
    return [name for name in record.names if (store.path(name) + "/").startswith(path.rstrip("/") + "/")]


def _save_present(record: Record, names: list[str]) -> str:
    """Save, whatever their size, the files that are about to be replaced. The new record's id, if there were any."""
    store = record.store
    undo = Record(record.root, time.time_ns(), f"aios restore {record.id}")
    try:
        for name in names:
            if status := status_of(store.path(name)):
                store.prepare()
                undo.files[name] = store.save_file(name, status)
        if undo.files:
            undo.save()
    except OSError as error:
        raise AiosError(f"Nothing was restored, as what is there now could not be saved first: {error}.") from None
    return undo.id if undo.files else ""


def _write(store: Store, name: str, saved: Saved, record_id: str) -> list[str]:
    """Put one version in place, all at once. Returns a note on anything that had to be moved out of its way."""
    copy, mode, path = _sound_copy(store, saved), saved.mode, store.path(name)
    notes = _clear_way(store, name, record_id)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    temporary = f"{os.path.dirname(path)}/.aios-restore-{record_id}"
    machine.remove(temporary)  # a restore that was killed leaves it in the user's repo
    try:
        with open(copy, "rb") as source:
            if stat.S_ISLNK(mode):
                os.symlink(os.fsdecode(source.read()), temporary)
            else:
                with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as target:
                    shutil.copyfileobj(source, target)
                os.chmod(temporary, stat.S_IMODE(mode))
        os.replace(temporary, path)
    finally:
        machine.remove(temporary)
    return notes


def _sound_copy(store: Store, saved: Saved) -> str:
    path = store.object_path(saved.digest)
    status = status_of(path)
    if status is None or digest_of(path, status) != saved.digest:
        raise AiosError("its copy is missing or damaged")
    return path


def _clear_way(store: Store, name: str, record_id: str) -> list[str]:
    """Rename a folder that stands where the file goes, or a file or symlink that stands where one of its folders goes.

    Writing through such a symlink could change a file anywhere.
    """
    path = store.path(name)
    obstacle = path if os.path.lexists(path) and not status_of(path) else ""
    folder = os.path.dirname(name)
    while folder not in ("", "/"):
        if status_of(store.path(folder)):
            obstacle = store.path(folder)
        folder = os.path.dirname(folder)
    if not obstacle:
        return []
    aside = _free_path(f"{obstacle}.before-{record_id}")
    os.rename(obstacle, aside)
    return [f"{obstacle} was in the way, and is now {aside}."]


def _restore_staged(record: Record, name: str) -> list[str]:
    """Put a version back in git's index. Where that would displace other work, or git is gone, it becomes a file."""
    store, saved = record.store, record.staged[name]
    path = store.path(name)
    if _stage(path, _sound_copy(store, saved), saved.mode):
        return [f"The staged version of {name} is back in git's index."]
    beside = _free_path(path + ".staged") if os.path.lexists(path) else path
    notes = _write(store, beside.removeprefix(store.root + "/"), saved, record.id)
    return [*notes, f"The staged version of {name} is in {beside}."]


def _stage(path: str, copy: str, mode: int) -> bool:
    root = repo_of(path)
    blob = (ask(root, "hash-object", "-w", "--no-filters", "--", copy) or "").strip()
    staged_now = ask(root, "--literal-pathspecs", "diff", "--cached", "--raw", "--no-abbrev", "--", path)
    if not blob or staged_now is None or (staged_now and blob not in staged_now):
        return False
    return ask(root, "update-index", "--add", "--cacheinfo", f"{mode:o}", blob, os.path.relpath(path, root)) is not None


def _free_path(path: str) -> str:
    while os.path.lexists(path):
        path += "~"
    return path


def _mark_restored(record: Record, names: list[str]) -> None:
    record.restored = sorted({*record.restored, *names})
    try:
        record.save()
    except OSError:
        pass  # the files are back, which is what matters; an agent's sandbox may keep the store read-only


def _failure(name: str, error: Exception) -> str:
    return f"{name} was not restored: {error.strerror if isinstance(error, OSError) else error}."
