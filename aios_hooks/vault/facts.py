"""Reading the facts that apply to a project."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import RETRACTED, Fact
from aios_hooks.formats.note import Note
from aios_hooks.vault import layout
from aios_hooks.vault.fact_texts import fact_notes
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def parse_note(text: str, path: str) -> Note:
    """A note in which a fact is superseded wherever its correction stands beside it, as after a merge by hand."""
    note = Note(text, path)
    replaced = {fact.replaces: fact.id for fact in note.facts if fact.attrs and fact.is_current}
    for fact in note.facts:
        if fact.id in replaced and not fact.retired:
            fact.status, fact.successor = "superseded", replaced[fact.id]
    return note


def parse_archive(text: str, path: str) -> list[Fact]:
    """The facts of a note's archive. One that was moved there by hand is retracted."""
    facts = parse_note(text, path).facts
    for fact in facts:
        if not fact.retired:
            fact.status = RETRACTED
    return facts


def read_facts(
    vault: Vault, project: Project, *, everything: bool = False, problems: list[str] | None = None
) -> list[Fact]:
    """Current facts, or `everything`. Given `problems`, a note that cannot be read is named there and passed over."""
    facts: list[Fact] = []
    for path in fact_notes(vault, project):
        for each in (path, layout.retired_note(path)) if everything else (path,):
            try:
                text = vault.read(each)
                facts += parse_note(text, each).facts if each == path else parse_archive(text, each)
            except AiosError as error:
                if problems is None:
                    raise
                problems.append(str(error))
    return facts if everything else [fact for fact in facts if fact.is_current]


def disputed_ids(facts: list[Fact]) -> set[str]:
    """Current facts that correct the same fact in different ways, as two machines may."""
    rivals: dict[str, set[str]] = {}
    for fact in facts:
        if fact.is_current and fact.replaces:
            rivals.setdefault(fact.replaces, set()).add(fact.id)
    return {fact_id for ids in rivals.values() if len(ids) > 1 for fact_id in ids}
