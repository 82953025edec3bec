"""A note of facts, without the secrets that were typed into it by hand."""

from aios_hooks.formats.note import Note
from aios_hooks.redact.redactor import redact
from aios_hooks.vault.facts import parse_note


def redacted_note(text: str, path: str) -> Note:
    """The note without secrets, but with the ids and statuses as typed. A fact inside a longer secret is left out."""
    typed = parse_note(text, path)
    if (clean := redact(text)) == text:
        return typed
    note = parse_note(clean, path)
    ids, texts = {fact.id for fact in note.facts}, {fact.text for fact in note.facts}
    for fact in typed.facts:
        fact.id = redact(fact.id)
        fact.text = redact(fact.text)
        fact.quote = redact(fact.quote)
        fact.before = redact(fact.before)
        fact.anchor_tokens = [token for token in fact.anchor_tokens if token in clean]
    note.facts = [fact for fact in typed.facts if fact.id in ids or fact.text in texts]
    return note
