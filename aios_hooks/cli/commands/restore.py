"""restore."""

import os
import time
from typing import Annotated

import typer

from aios_hooks.cli.options import JsonOption, show, warn
from aios_hooks.formats.clock import instant
from aios_hooks.formats.text import one_line, shorten
from aios_hooks.guard.verdict import listed
from aios_hooks.repo.checkout import folders_above
from aios_hooks.snapshots.history import find_record, history
from aios_hooks.snapshots.records import Record
from aios_hooks.snapshots.restore import restore as restore_files
from aios_hooks.snapshots.store import Store


def register(app: typer.Typer) -> None:
    app.command()(restore)


def restore(
    record_id: Annotated[str, typer.Argument(metavar="[ID]", help="A call from the list.", show_default=False)] = "",
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Only these files or folders.", show_default=False)
    ] = None,
    everything: Annotated[
        bool,
        typer.Option("--all", help="Also list calls that only edited unsaved files, or lost the agent's own work."),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Bring back unsaved work that an agent removed or replaced.

    With no ID, it lists such calls, newest first. With one, it puts back the unsaved files that the call changed,
    after saving what is there now.

    Example: aios restore k3f9x2 src/notes.md
    """
    if record_id:
        _bring_back(record_id, paths or [], as_json=as_json)
        return
    root = _checkout_with_snapshots()
    records = [record for record in history(root) if everything or record.lost]
    lines = [line for record in records for line in _lines_of(record, with_place=not root)]
    if records:
        lines.append("`aios restore ID [PATH…]` brings the files back.")
    elif everything:
        lines.append("No call has changed unsaved work.")
    else:
        lines.append("No call has lost unsaved work. `aios restore --all` also lists edits.")
    show([_value_of(record) for record in records], map(_printable, lines), as_json=as_json)


def _bring_back(record_id: str, paths: list[str], *, as_json: bool) -> None:
    result = restore_files(find_record(record_id), paths)
    lines = [f"Restored {name}." for name in result.files]
    lines += [f"{name} is already as it was." for name in result.unchanged]
    lines += result.notes
    if result.undo_id:
        lines.append(f"What was there until now is saved: `aios restore {result.undo_id}` brings it back.")
    value = {
        "restored": [*map(_printable, result.files)],
        "unchanged": [*map(_printable, result.unchanged)],
        "failed": [*map(_printable, result.failures)],
        "undo": result.undo_id,
    }
    show(value, map(_printable, lines), as_json=as_json)
    if result.failures:
        warn(map(_printable, result.failures))
        raise typer.Exit(1)


def _checkout_with_snapshots() -> str:
    """Found without git, which may be what was lost. Empty anywhere else, even in a folder that is gone."""
    try:
        folders = folders_above(os.getcwd())
    except FileNotFoundError:
        return ""
    for folder in folders:
        if os.path.isdir(Store(folder).folder) or os.path.exists(f"{folder}/.git"):
            return folder
    return ""


def _value_of(record: Record) -> dict[str, object]:
    return {
        "id": record.id,
        "time": instant(record.time_ns / 10**9),
        "command": _printable(record.command),
        "lost": [*map(_printable, record.lost)],
        "changed": [_printable(name) for name in record.names if name not in record.lost],
        "restored": [*map(_printable, record.restored)],
        "checkout": _printable(record.root),
    }


def _lines_of(record: Record, *, with_place: bool) -> list[str]:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(record.time_ns / 10**9))
    details = {
        "in": [record.root] if with_place else [],
        "lost": record.lost,
        "changed": [name for name in record.names if name not in record.lost],
        "had no copy": list(record.not_saved),
        "restored": record.restored,
    }
    lines = [f"{record.id}  {when}  {shorten(one_line(record.command), 80)}"]
    lines += [f"    {label}: {listed(names)}" for label, names in details.items() if names]
    if not record.finished:
        lines.append("    This call never reported back, so the cause may be something later.")
    return lines


def _printable(text: str) -> str:
    """A file's name need not be UTF-8."""
    return os.fsencode(text).decode("utf-8", "backslashreplace")
