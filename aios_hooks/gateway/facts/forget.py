"""Forgetting a fact: it is retracted, and its words are kept from coming back."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import SUPERSEDED, Fact
from aios_hooks.formats.splice import replace_fact
from aios_hooks.gateway.facts import states
from aios_hooks.gateway.facts.known import find_fact
from aios_hooks.gateway.operations import Forget, Outcome, Provenance
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project


def forget(transaction: Transaction, project: Project, operation: Forget, provenance: Provenance) -> Outcome:
    fact = find_fact(transaction, project, operation.id)
    if fact.status == SUPERSEDED:
        raise AiosError(f"Fact {fact.id} is already superseded by {fact.successor or 'another'}. Forget that one.")
    if fact.is_wrong:
        return Outcome("unchanged", fact.id, fact.path)
    if fact.is_aged:  # search still shows it
        _take_out_of_archive(transaction, fact)
    states.retire(transaction, fact)
    transaction.log(project.scope, "forget", fact.id, provenance.evidence)
    return Outcome("forgotten", fact.id, fact.path)


def _take_out_of_archive(transaction: Transaction, fact: Fact) -> None:
    archive = layout.retired_note(fact.path)
    transaction.write(archive, replace_fact(transaction.read(archive), archive, fact.id, None))
    fact.aged_from = ""
