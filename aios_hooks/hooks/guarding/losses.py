"""After a call that had a snapshot: recording what it changed, and telling the agent and the user what it lost."""

from aios_hooks.clients.event import Event, Reply
from aios_hooks.snapshots.authors import disown, note_span
from aios_hooks.snapshots.calls import load_call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.snapshots.calls import OpenCall
    from aios_hooks.snapshots.records import Record

_MAX_READ = 20_000
_MAX_KEPT = 300


def close_call(key: str, event: Event) -> Reply | None:
    call = load_call(key)
    if call is None:
        return None
    if call.writes_own_work:
        note_span(call.store, call.author, call.started_ns(event.seconds), call.only)
    record = _record_of(call, event)
    # While a call is open, `aios restore` finds its losses by comparing its snapshot with the disk.
    stays_open = (record is not None and not _keep(record)) or _may_go_on(event)
    if not stays_open and not call.close():
        return None
    return _telling(record) if record and (record.lost or record.not_saved) else None


def _keep(record: "Record") -> bool:
    """False if the record could not be saved, as on a full disk."""
    try:
        if record.names:
            record.save()
        if record.lost:
            disown(record.store, set(record.lost))
    except OSError:
        return False
    return True


def _may_go_on(event: Event) -> bool:
    return event.in_background or "&" in event.command.split()


def _record_of(call: "OpenCall", event: Event) -> "Record | None":
    """None if the call changed no unsaved file, which is the usual case and must be cheap."""
    changed, not_saved = call.changed_files(), call.removed_without_copy()
    if not (changed or not_saved or call.may_have_changed_index()):
        return None
    from aios_hooks.snapshots.records import Record

    record = Record(call.store.root, call.time_ns, _described(event, call))
    record.files, record.not_saved = changed, not_saved
    # An edit names the very text that it replaces, so it loses nothing by surprise.
    is_edit = all(part.tool == "edit" for part in event.each_part)
    holds_others_work = any(version.author != call.author for version in changed.values())
    if not is_edit and (holds_others_work or call.staged):
        from aios_hooks.snapshots.compare import find_losses

        find_losses(call, record)
    return record


def _described(event: Event, call: "OpenCall") -> str:
    if not event.command:
        return " ".join([event.tool, *(call.only or ())])[:_MAX_KEPT]
    if len(event.command) > _MAX_READ:
        return call.label
    from aios_hooks.redact.redactor import redact

    return redact(event.command)[:_MAX_KEPT]  # redacted whole before it is cut, so that no secret is split


def _telling(record: "Record") -> Reply:
    from aios_hooks.guard.verdict import listed

    sentences = []
    if record.lost:
        sentences.append(f"This call removed or replaced work that is in no commit: {listed(record.lost)}.")
        sentences.append(f"`aios restore {record.id}` brings it back.")
    if record.not_saved:
        names = [f"{name} ({reason})" for name, reason in record.not_saved.items()]
        sentences.append(f"This call removed what no snapshot could hold: {listed(names)}.")
    notice = "AIOS: " + " ".join(sentences).encode("utf-8", "replace").decode()
    advice = "Unless the user asked for this, restore it and tell them." if record.lost else "Tell the user."
    return Reply(notice=notice, context=f"{notice} {advice}")
