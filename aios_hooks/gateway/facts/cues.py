"""Keeping facts' cues, inside a transaction. They stand beside the note, so that no bullet is rewritten for them."""

from collections.abc import Iterable
from contextlib import suppress

from aios_hooks.errors import AiosError
from aios_hooks.formats.cues import joined, phrases_of, read_cues, with_cues
from aios_hooks.formats.fact import Fact
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.policy.screen import Screen
from aios_hooks.vault import layout
from aios_hooks.vault.facts import parse_note


def set_cues(transaction: Transaction, note: str, changes: dict[str, str]) -> list[str]:
    """By id; empty cues remove a fact's. Returns the ids that now have the cues asked for, or some of them."""
    scope, path = layout.area_and_scope(note)[1], _file(transaction, note)
    text, screen = transaction.read(path), transaction.screen(scope)
    rows = {key: row for key, cues in changes.items() if (row := _screened(screen, cues)) or not cues.strip()}
    body = transaction.read(note)
    standing = {fact.id for fact in parse_note(body, note).facts}
    # A bullet that an unclosed fence hides is still there.
    gone = [key for key in read_cues(text) if key not in standing and f"^{key}" not in body]
    if (edited := with_cues(text, dict.fromkeys(gone, "") | rows)) != text:
        transaction.write(path, edited)
    return list(rows)


def offer_cues(transaction: Transaction, note: str, fact_id: str, cues: str) -> bool:
    """For a fact that has none. A file that cannot be written must not cost the fact itself."""
    with suppress(AiosError):
        if cues.strip() and fact_id not in stored_cues(transaction, note):
            return bool(set_cues(transaction, note, {fact_id: cues}))
    return False


def drop_cues(transaction: Transaction, note: str, ids: Iterable[str]) -> None:
    """Cues tell what a fact said, so they go when it does."""
    with suppress(AiosError):
        text = transaction.read(path := _file(transaction, note))
        if (edited := with_cues(text, dict.fromkeys(ids, ""))) != text:
            transaction.write(path, edited)


def lacking_cues(transaction: Transaction, facts: list[Fact]) -> set[Fact]:
    """The current ones among `facts` that a plan could give cues to."""
    stored = {}
    for note in {fact.path for fact in facts}:
        with suppress(AiosError):
            stored[note] = stored_cues(transaction, note)
    return {x for x in facts if x.is_current and x.path in stored and x.id not in stored[x.path]}


def stored_cues(transaction: Transaction, note: str) -> dict[str, str]:
    return read_cues(transaction.read(_file(transaction, note)))


def _file(transaction: Transaction, note: str) -> str:
    if not transaction.vault.is_direct(path := layout.cues_file(note)):
        raise AiosError(f"{path} is behind a symlink, which could lead into another scope. Replace the link.")
    return path


def _screened(screen: Screen, cues: str) -> str:
    """Without any phrase that holds a secret or another scope's walled word."""
    clean = set(phrases_of(screen.mask(cues)))
    row = joined([phrase for phrase in phrases_of(cues) if phrase in clean])
    return row if screen.mask(row) == row else ""
