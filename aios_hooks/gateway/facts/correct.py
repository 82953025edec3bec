"""Correcting a fact: new words supersede it, at once or after a review."""

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.link_targets import wikilink, wikilink_targets
from aios_hooks.formats.text import comparable
from aios_hooks.gateway.facts import states
from aios_hooks.gateway.facts.anchoring import anchors_for
from aios_hooks.gateway.facts.append import append
from aios_hooks.gateway.facts.conditions import inherit_conditions, set_conditions
from aios_hooks.gateway.facts.cues import offer_cues
from aios_hooks.gateway.facts.known import facts_of, find_fact, is_the_users, rivals_of
from aios_hooks.gateway.facts.retired_check import compare_with_retired
from aios_hooks.gateway.facts.statement import admitted
from aios_hooks.gateway.operations import Append, Correct, Outcome, Provenance, validated
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import corrections, layout
from aios_hooks.vault.cues import cues_of
from aios_hooks.vault.layout import Project


def correct(transaction: Transaction, project: Project, operation: Correct, provenance: Provenance) -> Outcome:
    old = find_fact(transaction, project, operation.id)
    text = _with_link_to_source(project, old, admitted(transaction, project, operation.text))
    facts = facts_of(transaction, old.path)
    same_words = [fact for fact in facts if not fact.retired and _says(fact, text)]

    if earlier := next((fact for fact in same_words if fact.replaces == old.id), None):
        return _confirm_earlier_correction(transaction, earlier, provenance)
    _require_standing(old)
    if text == old.text and not (operation.anchors or operation.has_conditions):
        return Outcome("unchanged", old.id, old.path)
    retired = compare_with_retired(transaction, project, old.path, text, provenance, old)
    if retired.twin:
        return Outcome("retired", retired.twin.id, old.path)

    reason_to_hold = retired.doubt or _reason_to_hold(old, facts, provenance)
    twin = next((fact for fact in same_words if fact.is_current and fact.id != old.id), None)
    if twin and not reason_to_hold:
        return _yield_to_twin(transaction, project, old, twin)
    new = _new_wording(transaction, project, old, text, operation, provenance)
    cues = _cues_that_still_fit(transaction, old, new, operation)
    if reason_to_hold:
        outcome = states.propose(transaction, new, provenance, reason_to_hold)
    else:
        outcome = states.supersede(transaction, old, new, provenance)
    offer_cues(transaction, new.path, new.id, cues)
    return outcome


def correct_source(transaction: Transaction, path: str, text: str, provenance: Provenance) -> Outcome:
    """A source never changes, so what is wrong in it is said in corrections.md, with a link to it."""
    if not corrections.links_to(text, path):
        text = f"{text.strip()} {wikilink(path)}"
    operation = validated(Append, {"text": text, "to": "corrections"})
    return append(transaction, Project(layout.area_and_scope(path)[1]), operation, provenance)


def _says(fact: Fact, text: str) -> bool:
    return comparable(text) in (comparable(fact.text), comparable(fact.own_words))


def _with_link_to_source(project: Project, old: Fact, text: str) -> str:
    """A correction to a source is served beside that source, so its new wording must keep the link."""
    if old.path != layout.scope_note(project.scope, "corrections") or wikilink_targets(text):
        return text
    return " ".join([text, *(f"[[{target}]]" for target in wikilink_targets(old.text))])


def _confirm_earlier_correction(transaction: Transaction, earlier: Fact, provenance: Provenance) -> Outcome:
    if earlier.is_proposed and provenance.is_firmly_the_users:
        return states.accept_as_the_users(transaction, earlier, provenance)
    return states.unchanged(earlier)


def _require_standing(fact: Fact) -> None:
    if fact.successor and fact.retired:
        raise AiosError(f"Fact {fact.id} is already {fact.status} by {fact.successor}. Correct that one.")
    if fact.retired:
        raise AiosError(f"Fact {fact.id} is already {fact.status}. Log the new fact instead.")


def _reason_to_hold(old: Fact, facts: list[Fact], provenance: Provenance) -> str:
    would_retire = [old, *rivals_of(old, facts)]
    if provenance.is_only_a_models and any(map(is_the_users, would_retire)):
        return provenance.doubt or "a model's correction of what the user said"
    return provenance.doubt


def _yield_to_twin(transaction: Transaction, project: Project, old: Fact, twin: Fact) -> Outcome:
    """The new words are a current fact already, so that one becomes the successor."""
    states.settle_dispute(transaction, old, twin)
    states.retire(transaction, old, twin)
    transaction.log(project.scope, "supersede", old.id, f"by {twin.id}")
    return Outcome("corrected", twin.id, old.path)


def _new_wording(
    transaction: Transaction, project: Project, old: Fact, text: str, operation: Correct, provenance: Provenance
) -> Fact:
    new = states.new_fact(transaction, old.path, text, old.kind, provenance, salt=old.id)
    new.replaces = old.id
    if old.path == project.note:
        new.anchor_tokens = anchors_for(transaction, project, operation.anchors, text, old)
    elif operation.anchors or operation.under:
        raise UsageError("Anchors and a folder can be set only on the facts of the project at hand.")
    else:
        new.anchor_tokens = old.anchor_tokens
    inherit_conditions(new, old, with_check=comparable(text) == comparable(old.text))
    set_conditions(transaction, project, new, operation, provenance)
    return new


def _cues_that_still_fit(transaction: Transaction, old: Fact, new: Fact, operation: Correct) -> str:
    """The old fact's cues, if only its anchors or conditions change."""
    if operation.cues or comparable(new.text) != comparable(old.text):
        return ""
    return cues_of(transaction.vault, old.path).get(old.id, "")
