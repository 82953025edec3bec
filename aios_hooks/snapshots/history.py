"""What can be restored: the records of finished calls, and what has gone since a call that never reported back."""

import os

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.snapshots.calls import OpenCall, open_calls
from aios_hooks.snapshots.compare import find_losses
from aios_hooks.snapshots.records import Record, records_in, store_folders
from aios_hooks.snapshots.store import Saved, Store


def history(root: str = "") -> list[Record]:
    """The records of one checkout, or of all, newest first."""
    folders = [Store(root).folder] if root else store_folders()
    records = [record for folder in folders for record in records_in(folder)]
    recorded_ids = {record.id for record in records}
    for call in open_calls():
        if call.store.folder in folders:
            record = _since_open_call(call, records)
            if record.names and record.id not in recorded_ids:
                records.append(record)
    return sorted(records, key=lambda record: -record.time_ns)


def find_record(record_id: str) -> Record:
    for record in history():
        if record.id == record_id.strip().lower():
            return record
    raise AiosError(f"No snapshot has the id {record_id}. `aios restore --all` lists those that are kept.")


def follow_move(old_root: str, new_root: str) -> None:
    """Hand a checkout's records to its new place, so that they are listed there and restore into it."""
    old, new = Store(old_root), Store(new_root)
    for record in records_in(old.folder):
        new.prepare()
        for saved in (*record.files.values(), *record.staged.values()):
            if old.has(saved):
                os.replace(old.object_path(saved.digest), new.object_path(saved.digest))
        record.root = new_root
        record.save()
        machine.remove(f"{old.records}/{record.id}")


def _since_open_call(call: OpenCall, records: list[Record]) -> Record:
    """The changes since the call began, leaving out those that a later call accounts for."""
    later = [record for record in records if record.root == call.store.root and record.time_ns > call.time_ns]

    def is_accounted_for(name: str, saved: Saved) -> bool:
        return any(name in record.files and record.files[name].digest == saved.digest for record in later)

    record = Record(call.store.root, call.time_ns, call.label)
    record.finished = False
    record.files = {name: saved for name, saved in call.changed_files().items() if not is_accounted_for(name, saved)}
    find_losses(call, record)
    return record
