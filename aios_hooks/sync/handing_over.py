"""Changing whose a vault's digests, profiles and facts are."""

from pathlib import Path

from aios_hooks.formats.clock import today
from aios_hooks.formats.cues import merge_cues
from aios_hooks.formats.note import Note
from aios_hooks.formats.splice import replace_fact
from aios_hooks.gateway.facts.states import sign
from aios_hooks.gateway.notes.fact_notes import list_scope_note
from aios_hooks.gateway.notes.knowledge_map import unlist_notes
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.sync.merge.digests import merge_digest
from aios_hooks.sync.merge.facts import FactNotes, merge_facts
from aios_hooks.sync.merge.sequence import merge_line_list
from aios_hooks.vault import layout
from aios_hooks.vault.people import mark_of


def hand_over(transaction: Transaction, giver: str, taker: str) -> None:
    """Make one person's digests and profiles another's. Where both have a profile, the two are merged."""
    old_mark, new_mark = mark_of(giver), mark_of(taker)
    for scope in transaction.vault.scopes:
        for name in layout.PROFILES:
            old, new = (layout.scope_note(scope.name, name, mark) for mark in (old_mark, new_mark))
            if transaction.exists(old):
                _move_profile(transaction, old, new)
                unlist_notes(transaction, scope.name, {old, old.removesuffix(".md")}.__contains__)
                list_scope_note(transaction, new)
    for path in _digest_files(Path(transaction.vault.root)):
        if layout.name_and_mark(path)[1] == old_mark:
            new = layout.with_mark(path, new_mark)
            merge = merge_digest if path.endswith(".md") else merge_line_list
            text = transaction.read(path)
            transaction.write(new, merge("", text, transaction.read(new)) if transaction.exists(new) else text)
            transaction.write_bytes(path, None)


def sign_facts(transaction: Transaction, address: str) -> None:
    """Note `address` as the author of each fact that has none, in the notes that everybody is given."""
    vault = transaction.vault
    for scope in vault.scopes:
        for path in vault.notes_in(f"AIOS/Projects/{scope.name}") + vault.notes_in(f"AIOS/Learnings/{scope.name}"):
            for fact in Note(transaction.read(path), path).facts:
                if fact.date and not fact.author:
                    sign(transaction, fact, address)
                    transaction.write(path, replace_fact(transaction.read(path), path, fact.id, fact))


def _move_profile(transaction: Transaction, old: str, new: str) -> None:
    """With its retired facts and its cues."""
    giving, taking = (FactNotes(transaction.read(x), transaction.read(layout.retired_note(x))) for x in (old, new))
    merged = merge_facts(new, FactNotes("", ""), giving, taking, today()).notes if any(taking) else giving
    cues = merge_cues("", transaction.read(layout.cues_file(old)), transaction.read(layout.cues_file(new)))
    for path, text in ((new, merged.note), (layout.retired_note(new), merged.archive), (layout.cues_file(new), cues)):
        if text:
            transaction.write(path, text)
    for path in (old, layout.retired_note(old), layout.cues_file(old)):
        transaction.write_bytes(path, None)


def _digest_files(root: Path) -> list[str]:
    """The digests, and the files that say which of their turns are unread."""
    found = [*root.glob("AIOS/Queue/*/*/[!.]*.md"), *root.glob("AIOS/Archive/*/digests/*/*/[!.]*")]
    return [path.relative_to(root).as_posix() for path in found if path.is_file()]
