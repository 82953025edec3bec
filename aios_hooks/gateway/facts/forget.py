"""Forgetting a fact, which is retracted and kept from coming back, or a precedent, which is never quoted again."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import SUPERSEDED, Fact
from aios_hooks.formats.splice import replace_fact
from aios_hooks.formats.text import append_lines
from aios_hooks.gateway.facts import states
from aios_hooks.gateway.facts.known import find_fact
from aios_hooks.gateway.operations import Forget, Outcome, Provenance
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.recall.precedents.explaining import find_precedent
from aios_hooks.recall.precedents.precedent import is_precedent_id
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project

_FORGOTTEN_HEADING = "# Forgotten precedents\n\n"


def forget(transaction: Transaction, project: Project, operation: Forget, provenance: Provenance) -> Outcome:
    if is_precedent_id(operation.id):
        return _forget_precedent(transaction, project, operation.id, provenance)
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


def _forget_precedent(transaction: Transaction, project: Project, precedent_id: str, provenance: Provenance) -> Outcome:
    path = project.forgotten_precedents
    if not project.name or not find_precedent(transaction.vault, project, precedent_id):
        raise AiosError(f"No precedent in {project.key} has the id {precedent_id!r}.")
    listed = transaction.read(path) or _FORGOTTEN_HEADING
    if precedent_id in listed:
        return Outcome("unchanged", precedent_id, path)
    transaction.write(path, append_lines(listed, [f"- {precedent_id}"]))
    transaction.log(project.scope, "forget", precedent_id, provenance.evidence)
    return Outcome("forgotten", precedent_id, path)


def _take_out_of_archive(transaction: Transaction, fact: Fact) -> None:
    archive = layout.retired_note(fact.path)
    transaction.write(archive, replace_fact(transaction.read(archive), archive, fact.id, None))
    fact.aged_from = ""
