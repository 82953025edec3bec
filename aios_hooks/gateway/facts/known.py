"""The facts that a transaction finds in the vault, retired ones included."""

from contextlib import suppress

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import one_line
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout
from aios_hooks.vault.fact_texts import fact_notes
from aios_hooks.vault.facts import disputed_ids, parse_archive, parse_note
from aios_hooks.vault.layout import Project


def facts_of(transaction: Transaction, path: str) -> list[Fact]:
    """A note's facts, the retired ones first."""
    archive = layout.retired_note(path)
    return parse_archive(transaction.read(archive), path) + parse_note(transaction.read(path), path).facts


def readable_facts_of(transaction: Transaction, path: str) -> list[Fact]:
    """For a note that is only looked through, which must not hold up a write to another."""
    found: list[Fact] = []
    with suppress(AiosError):
        found += parse_archive(transaction.read(layout.retired_note(path)), path)
    with suppress(AiosError):
        found += parse_note(transaction.read(path), path).facts
    return found


def find_fact(transaction: Transaction, project: Project, wanted: str) -> Fact:
    for path in fact_notes(transaction.vault, project):
        if found := [fact for fact in readable_facts_of(transaction, path) if fact.id == wanted]:
            return found[-1]
    raise AiosError(f"No fact in {project.key} has the id {one_line(wanted)[:40]!r}. `aios facts` lists the ids.")


def is_the_users(fact: Fact) -> bool:
    """Said or approved by the user, or obeyed as if it were: a model cannot change it by itself."""
    obeyed = fact.kind == "rule" or layout.name_and_mark(fact.path)[0] == "preferences"
    return fact.source == "user" or bool(fact.reviewed_on) or obeyed


def rivals_of(fact: Fact, facts: list[Fact]) -> list[Fact]:
    """The other sides of the dispute that `fact` is in: other corrections of the fact that it corrects."""
    disputed = disputed_ids(facts)
    if fact.id not in disputed:
        return []
    return [each for each in facts if each.id in disputed - {fact.id} and each.replaces == fact.replaces]
