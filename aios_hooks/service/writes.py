"""One operation from a client, held to its grants. They are read under the lock, so a revoke cannot be overtaken."""

from aios_hooks.errors import UsageError
from aios_hooks.formats.fact import Fact
from aios_hooks.gateway.access import Access, RefusalError
from aios_hooks.gateway.apply import apply, provenance_of, refuse_retired
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.facts.known import facts_of, is_the_users
from aios_hooks.gateway.facts.statement import admitted
from aios_hooks.gateway.operations import Append, Correct, Create, Forget, Operation, Outcome, Provenance
from aios_hooks.gateway.store.transaction import Transaction, write
from aios_hooks.policy.grants import notes_folder
from aios_hooks.service import client_notes
from aios_hooks.vault import layout
from aios_hooks.vault.fact_texts import fact_notes
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

RIGHT_FOR = {"append": "append", "create": "create", "correct": "correct", "forget": "correct"}


def submit_governed(vault: Vault, caller: Caller, place: Project, operation: Operation) -> Outcome | None:
    """None for a caller that may not read what it writes to.

    "Unchanged", "already corrected" and even "no such id" would let it test guesses, since an id is a hash of words.
    """
    provenance = provenance_of(vault, caller, place, operation)

    def work(transaction: Transaction) -> Outcome | None:
        access = Access(transaction.vault, caller)
        reach = _reach(access, place, operation)
        access.require(RIGHT_FOR[operation.op], reach)
        blind = "read" not in access.rights(reach)
        _refuse_symlinks(transaction, layout.knowledge_map(place.scope), layout.hot_note(place.scope))
        if isinstance(operation, Create):
            _refuse_symlinks(transaction, notes_folder(place))
            outcome: Outcome | None = client_notes.create(transaction, place, operation, renumber=blind)
        elif isinstance(operation, Append):
            outcome = _append(transaction, place, operation, provenance)
        else:
            outcome = _change(transaction, access, place, operation, provenance, blind=blind)
        if outcome:
            transaction.message = f"{operation.op.title()} {outcome.id or 'a note'} in {place.key} for {caller.client}"
        if blind or not outcome:
            return None
        if outcome.result == "retired" and not caller.local:
            raise RefusalError("These words were corrected or forgotten before. Only the user can record them again.")
        return refuse_retired(outcome)

    return write(vault, caller, "", work, undoable=True)


def _reach(access: Access, place: Project, operation: Operation) -> Project:
    """The widest place that the operation can touch. An id may be that of a fact in one of the scope's own notes."""
    scope = Project(place.scope)
    if isinstance(operation, Append):
        return place if operation.to == "project" else scope
    return scope if not isinstance(operation, Create) and "correct" in access.rights(scope) else place


def _append(transaction: Transaction, place: Project, operation: Append, provenance: Provenance) -> Outcome:
    if operation.to == "project" and not place.name:
        raise UsageError(f"{place.scope} is a whole scope. Name a project, or one of the scope's notes in `to`.")
    path = place.note if operation.to == "project" else transaction.vault.scope_note(place.scope, operation.to)
    _refuse_symlinks(transaction, path, layout.retired_note(path))
    return apply(transaction, place, operation, provenance)


def _change(
    transaction: Transaction,
    access: Access,
    place: Project,
    operation: Correct | Forget,
    provenance: Provenance,
    *,
    blind: bool,
) -> Outcome | None:
    if isinstance(operation, Correct):  # first, so that a refusal of the words does not show that the id was found
        admitted(transaction, place, operation.text)
    fact = _granted_fact(transaction, access, place, operation.id)
    protected = isinstance(operation, Forget) and fact is not None and _needs_review(access.caller, fact)
    if blind and (not fact or fact.retired or protected):
        return None
    if not fact:
        raise RefusalError(f"No fact in {place.key} has that id. Its facts are shown with their ids when it is read.")
    if protected:
        raise RefusalError(
            f"Fact {fact.id} is a rule or the user's own word. Propose a correction, or ask the user to forget it."
        )
    _refuse_symlinks(transaction, fact.path, layout.retired_note(fact.path))
    return apply(transaction, place, operation, provenance)


def _granted_fact(transaction: Transaction, access: Access, place: Project, wanted: str) -> Fact | None:
    for path in fact_notes(transaction.vault, place):
        if access.allows("correct", path) and (found := [x for x in facts_of(transaction, path) if x.id == wanted]):
            return found[-1]
    return None


def _needs_review(caller: Caller, fact: Fact) -> bool:
    """A model's correction of such a fact waits for review, and forgetting it must not be a way around that."""
    return fact.is_current and is_the_users(fact) and caller.model and not caller.local


def _refuse_symlinks(transaction: Transaction, *paths: str) -> None:
    if not transaction.caller.local and not all(map(transaction.vault.is_direct, paths)):
        raise RefusalError("That would write through a symlink, which a client may not do. Tell the vault's owner.")
