"""schema-drift: frontmatter that Obsidian or AIOS would misread, and notes in no scope. A header is optional."""

import datetime
import re
from collections.abc import Iterator

from aios_hooks.formats.connection import FieldError, is_connection, parse_connection
from aios_hooks.formats.finding import Finding
from aios_hooks.gateway.notes.frontmatter import Header, field_line
from aios_hooks.vault import layout
from aios_hooks.vault.files import is_note

_AREA_OF_TYPE = {"concept": "Wiki", "review": "Wiki", "reference": "References", "source": "Sources"}
_CONFLICT = re.compile(r"^<{7} .*\n(?:(?!<{7} ).*\n)*?={7}\r?$", re.MULTILINE)


def schema_drift(path: str, text: str, header: Header) -> list[Finding]:
    faults = [(header.fault_line, header.fault)] if header.fault else []
    faults += [(field_line(text, key) or 1, message) for key, message in _field_faults(path, header)]
    if conflict := conflict_line(text):
        faults.append((conflict, "A merge conflict is unresolved. Keep one side."))
    return [Finding("schema-drift", path, line, message) for line, message in faults]


def conflict_line(text: str) -> int:
    """Where a merge conflict begins, outside a code block; 0 if none does."""
    conflict = _CONFLICT.search(text) if "<<<<<<< " in text else None
    if not conflict or text.count("```", 0, conflict.start()) % 2:
        return 0
    return text.count("\n", 0, conflict.start()) + 1


def misplaced(files: list[str], scopes: set[str]) -> list[Finding]:
    """One finding for each folder that is no scope, and for each note that stands beside the scopes' folders."""
    found: dict[str, Finding] = {}
    for path in filter(is_note, files):
        parts = path.split("/")
        if len(parts) > 2 and parts[0] == "AIOS" and parts[1] in layout.SCOPED_AREAS and parts[2] not in scopes:
            place = "/".join(parts[:3])
            message = f"{place} is in no scope, so agents never see it. Move it into AIOS/{parts[1]}/<scope>/."
            found.setdefault(place, Finding("schema-drift", path, 1, message))
    return list(found.values())


def as_date(value: object) -> datetime.date | None:
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    try:
        return datetime.date.fromisoformat(value[:10]) if isinstance(value, str) else None
    except ValueError:
        return None


def _is_obsidians(value: object) -> bool:
    """Whether a value is a link to a daily note, or what a template will fill in."""
    return isinstance(value, list | dict) or (isinstance(value, str) and value.startswith(("[[", "{{", "<%")))


def _field_faults(path: str, header: Header) -> Iterator[tuple[str, str]]:
    fields, area = header.fields, layout.area_and_scope(path)[0]
    for key in ("created", "updated"):
        if fields.get(key) and not as_date(fields[key]) and not _is_obsidians(fields[key]):
            yield key, f"`{key}` must be a date, as YYYY-MM-DD."
    for key in ("type", "summary"):
        if isinstance(fields.get(key), dict):
            yield key, f"`{key}` must be one line of text. Put quotes round it."
    for key in ("aliases", "tags"):
        if isinstance(fields.get(key), dict):
            yield key, f"`{key}` must be a list."
    if area == "References" and is_connection(fields):
        try:
            parse_connection(fields)
        except FieldError as error:
            yield error.field, str(error)
    # The notes in a folder of the wiki were imported or sorted by hand, and their types are their owner's words.
    is_sorted = area == "Wiki" and path.count("/") > 3
    if not is_sorted and isinstance(kind := fields.get("type"), str) and _AREA_OF_TYPE.get(kind, area) != area:
        yield "type", f"A note of type {kind} belongs in {_AREA_OF_TYPE[kind]}. Move it, or change its type."
