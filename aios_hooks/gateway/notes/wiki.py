"""Writing wiki and reference notes. The map, the log and hot.md follow."""

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.clock import today
from aios_hooks.formats.connection import FieldError, is_connection, parse_connection
from aios_hooks.formats.link_targets import folded
from aios_hooks.formats.note import header_fields
from aios_hooks.formats.text import newline_of
from aios_hooks.gateway.notes.frontmatter import field_line, read_header, set_field
from aios_hooks.gateway.notes.hot import drop_retired, put_first
from aios_hooks.gateway.notes.knowledge_map import list_notes
from aios_hooks.gateway.notes.summary import summary_of
from aios_hooks.gateway.notes.titles import note_path
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout
from aios_hooks.words.retired import retired_facts

TYPES = {"Wiki": "concept", "References": "reference", "Sources": "source"}
_MAX_DEPTH = 5


def write_note(
    transaction: Transaction, scope: str, area: str, name: str, text: str, *, replace: bool = False
) -> tuple[str, str]:
    """`name` may lead into a subfolder. Returns the path, and `created`, `updated` or `unchanged`."""
    titles = name.removeprefix(f"AIOS/{area}/{scope}/").split("/")
    if len(titles) > _MAX_DEPTH or titles[0] == "AIOS" or any(title.strip() in ("", ".", "..") for title in titles):
        raise UsageError(f"Name the note as `Title` or `Folder/Title`, within AIOS/{area}/{scope}.")
    path = note_path(transaction, area, scope, titles)
    text = transaction.screen(scope).admit(text).lstrip("\r\n").rstrip()
    if not text:
        raise UsageError("The note is empty. Give its text on standard input.")
    text += newline_of(text)
    if (header := read_header(text)).fault:
        raise UsageError(f"Line {header.fault_line}: {header.fault}")
    if area == "References" and is_connection(header.fields):
        try:
            parse_connection(header.fields)
        except FieldError as error:
            raise UsageError(f"Line {field_line(text, error.field) or 1}: {error}") from None
    old = transaction.read(path)
    if path != layout.hot_note(scope):
        kind = "review" if folded(titles[0]) == "reviews" and len(titles) > 1 else TYPES[area]
        text = _stamped(text, old, kind)
    if text == old:
        return path, "unchanged"
    if old and not replace:
        raise AiosError(f"{path} is already written. Read it, then pass --replace to write it anew; git keeps the old.")
    transaction.write(path, text if path == layout.hot_note(scope) else set_field(text, "updated", today()))
    transaction.log(scope, "update" if old else "create", f"`{path}`")
    follow(transaction, scope, [path])
    return path, "updated" if old else "created"


def follow(transaction: Transaction, scope: str, paths: list[str], unchanged: list[str] | None = None) -> None:
    """Bring the map and hot.md in step with notes that were just written, and with `unchanged` ones not yet listed."""
    retired, screen = retired_facts(transaction.vault, scope), transaction.screen(scope)
    summaries, latest = {}, {}
    for path in [*paths, *(unchanged or [])]:
        if path != layout.hot_note(scope):
            text = transaction.read(path)
            area = layout.area_and_scope(path)[0]
            # The map is loaded at every start: it takes no words from outside, and none that may outlive a fact.
            sound = area in ("Wiki", "References") and not retired.found_in(text)
            summaries[path] = screen.mask(summary_of(text)) if sound else ""
            if client := header_fields(text).get("client"):
                # A grant to create notes is no right to speak at every start.
                summaries[path], sound = f"Written by {screen.mask(client)[:64]}", False
            if sound and area == "Wiki":
                latest[path] = summaries[path]
    own_words = {path: summary for path, summary in summaries.items() if not path.startswith("AIOS/Sources/")}
    list_notes(transaction, scope, own_words, replace="")
    list_notes(transaction, scope, summaries)
    put_first(transaction, scope, {path: latest[path] for path in paths if path in latest})
    drop_retired(transaction, scope, retired)


def _stamped(text: str, old: str, kind: str) -> str:
    """With the fields that code keeps. `updated` stays as it was, so that the same text is seen to be the same."""
    before, given = header_fields(old), header_fields(text)
    defaults = {"type": before.get("type") or kind, "created": before.get("created") or today()}
    for key, value in defaults.items():
        if key not in given:
            text = set_field(text, key, value)
    return set_field(text, "updated", before.get("updated") or today())
