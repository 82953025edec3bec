"""Adding a source. One is never changed, and the same text is stored once."""

from itertools import count

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.clock import today
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.note import header_fields
from aios_hooks.formats.text import composed, one_line, shorten
from aios_hooks.gateway.notes.frontmatter import set_field
from aios_hooks.gateway.notes.knowledge_map import list_notes
from aios_hooks.gateway.notes.titles import is_loaded_unasked, note_path
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault.files import files_below, is_note


def add_source(transaction: Transaction, scope: str, title: str, text: str, url: str = "") -> tuple[str, str]:
    """Returns its path, and `created` or `unchanged`."""
    screen = transaction.screen(scope)
    text = screen.admit(text).strip("\n").rstrip()
    if not text:
        raise UsageError("The source holds no text.")
    fingerprint = short_hash(" ".join(composed(text).split()), length=20)
    if known := _with_fingerprint(transaction, scope, fingerprint):
        return known, "unchanged"
    title = shorten(one_line(screen.admit(title) or text[:400]), 80).rstrip("…")
    if not any(character.isalnum() for character in title):
        title = "Untitled"
    if is_loaded_unasked(title):
        title += " source"
    titles = (f"{title} ({number})" if number > 1 else title for number in count(1))
    # A name is cut at 200 bytes, which must not take its number.
    titles = (x if len(x.encode()) <= 200 else f"{x[:40]}{x[len(title) :]}" for x in titles)
    path = next(x for name in titles if not transaction.exists(x := note_path(transaction, "Sources", scope, [name])))
    note = f'---\ntype: source\nfingerprint: "{fingerprint}"\ncreated: {today()}\n---\n'
    if url:
        note = set_field(note, "url", screen.admit(url))
    transaction.write(path, f"{note}{text}\n")
    # No summary: the map is loaded at every start, and a source's words come from outside.
    list_notes(transaction, scope, {path: ""})
    transaction.log(scope, "source", f"`{path}`")
    return path, "created"


def _with_fingerprint(transaction: Transaction, scope: str, fingerprint: str) -> str:
    for path in filter(is_note, files_below(transaction.vault, f"AIOS/Sources/{scope}")):
        try:
            head = transaction.vault.read_start(path, 200)
        except AiosError:
            continue
        if fingerprint in head and header_fields(head + "---\n").get("fingerprint") == fingerprint:
            return path
    return ""
