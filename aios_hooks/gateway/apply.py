"""The gateway's front door: one operation from one caller."""

from contextlib import suppress
from dataclasses import replace

from aios_hooks.background import learned
from aios_hooks.errors import AiosError
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.facts.append import append
from aios_hooks.gateway.facts.correct import correct, correct_source
from aios_hooks.gateway.facts.cues import offer_cues
from aios_hooks.gateway.facts.forget import forget
from aios_hooks.gateway.facts.quotes import recent_user_turns, said_in
from aios_hooks.gateway.facts.recordings import log_second_recording
from aios_hooks.gateway.facts.rewording import quote_behind
from aios_hooks.gateway.operations import Append, Correct, Create, Operation, Outcome, Provenance, validated
from aios_hooks.gateway.store.transaction import Transaction, write
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def submit(vault: Vault, caller: Caller, project: Project, operation: Operation, *, again: bool = False) -> Outcome:
    """For the command line and hooks. Any other caller goes through `Service`, which holds it to its grants."""
    if not caller.local:
        raise ValueError("a client's operation must be authorized")
    provenance = provenance_of(vault, caller, project, operation, again=again)

    def work(transaction: Transaction) -> Outcome:
        outcome = refuse_retired(apply(transaction, project, operation, provenance))
        if isinstance(operation, Append) and outcome.result == "unchanged":
            log_second_recording(transaction, outcome.path, outcome.id)
        transaction.message = f"{operation.op.title()} {outcome.id or 'a note'} in {project.key}"
        return outcome

    outcome = write(vault, caller, "", work, undoable=True)
    if caller.model and outcome.result in ("added", "corrected", "proposed"):
        with suppress(OSError):  # the fact is stored, even if a sandbox keeps this machine's state read-only
            learned.keep(vault, project, [outcome.id])  # the client did not ask the user, so the next start tells them
    return outcome


def submit_source_correction(vault: Vault, caller: Caller, project: Project, path: str, text: str) -> Outcome:
    provenance = provenance_of(vault, caller, project, validated(Append, {"text": text}), again=True)
    message = f"Correct a source in {project.scope}"
    return write(vault, caller, message, lambda x: correct_source(x, path, text, provenance), undoable=True)


def apply(transaction: Transaction, project: Project, operation: Operation, provenance: Provenance) -> Outcome:
    """For work that makes many operations one commit, such as an ingest."""
    if isinstance(operation, Append):
        return _cued(transaction, append(transaction, project, operation, provenance), operation.cues)
    if isinstance(operation, Correct):
        return _cued(transaction, correct(transaction, project, operation, provenance), operation.cues)
    assert not isinstance(operation, Create)
    return forget(transaction, project, operation, provenance)


def _cued(transaction: Transaction, outcome: Outcome, cues: str) -> Outcome:
    if outcome.result != "retired":
        offer_cues(transaction, outcome.path, outcome.id, cues)
    return outcome


def refuse_retired(outcome: Outcome) -> Outcome:
    if outcome.result == "retired":
        raise AiosError(
            f"These words were corrected or forgotten before: see `aios why {outcome.id}`. "
            "If they are true again, record them with `aios log --again`."
        )
    return outcome


def provenance_of(
    vault: Vault, caller: Caller, project: Project, operation: Operation, *, again: bool = False
) -> Provenance:
    """`again` lets a forgotten or corrected statement be added anew. A correction may always restore one."""
    revive = again or isinstance(operation, Correct)
    if caller.person:
        return Provenance("user", "typed at a terminal", revive=revive)
    if isinstance(operation, Append | Correct):
        turns = list(recent_user_turns(vault, project))
        users = Provenance("user", "the user's own words in an agent session", by_model=caller.model, revive=revive)
        if said_in(turns, operation.text):
            return users
        if caller.model and (quote := quote_behind(turns, operation.text, _corrected_text(vault, project, operation))):
            return replace(users, evidence="an agent's wording of what the user said in its session", quote=quote)
    who = "an agent" if caller.model else "a script or an agent"
    return Provenance("agent", f"sent by {who}, with no quote", by_model=caller.model, revive=revive)


def _corrected_text(vault: Vault, project: Project, operation: Append | Correct) -> str:
    if not isinstance(operation, Correct):
        return ""
    facts = read_facts(vault, project, everything=False, problems=[])
    return next((fact.text for fact in facts if fact.id == operation.id), "")
