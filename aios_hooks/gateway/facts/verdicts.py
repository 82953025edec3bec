"""The user's verdicts on facts that are proposed, stale or disputed."""

from aios_hooks.anchors.checks import check_anchors
from aios_hooks.anchors.pin import pin
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.anchor import Anchor
from aios_hooks.formats.clock import today
from aios_hooks.formats.fact import Fact
from aios_hooks.gateway.facts import states
from aios_hooks.gateway.facts.forget import forget
from aios_hooks.gateway.facts.known import facts_of, find_fact, rivals_of
from aios_hooks.gateway.operations import Forget, Provenance
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault.layout import Project


def accept(transaction: Transaction, project: Project, fact_id: str) -> str:
    """Make a proposed fact current, settle a dispute in its favour, or enforce its check. Returns what was done."""
    fact = _standing(transaction, project, fact_id)
    fact.reviewed_on = today()
    had_proposed_check, fact.check_is_proposed = fact.check_is_proposed, False
    if fact.is_proposed:
        states.accept(transaction, fact)
        return f"Accepted {fact.id}."
    rivals = rivals_of(fact, facts_of(transaction, fact.path))
    if had_proposed_check and not rivals:
        states.rewrite(transaction, fact)
        transaction.log(project.scope, "accept", fact.id, "its check")
        return f"The guard now enforces {fact.id}."
    if not rivals:
        return f"{fact.id} is current already. If it is stale and still holds, use --confirm."
    for rival in rivals:
        states.retire(transaction, rival, fact)
        transaction.log(project.scope, "supersede", rival.id, f"by {fact.id}, in review")
    states.rewrite(transaction, fact)
    transaction.log(project.scope, "accept", fact.id)
    return f"Kept {fact.id}, in place of {', '.join(rival.id for rival in rivals)}."


def reject(transaction: Transaction, project: Project, fact_id: str) -> str:
    """Retract a fact. Of a current rule whose check is proposed, only the check goes."""
    fact = find_fact(transaction, project, fact_id)
    if fact.is_current and fact.check_is_proposed:
        fact.forbid_command = fact.forbid_text = ""
        fact.check_is_proposed = False
        states.rewrite(transaction, fact)
        transaction.log(project.scope, "reject", fact.id, "its check")
        return f"Dropped the check of {fact.id}. The rule stays; `aios forget {fact.id}` retracts it."
    forget(transaction, project, Forget(id=fact_id), Provenance(evidence="rejected in review"))
    return f"Rejected {fact_id}."


def confirm(transaction: Transaction, project: Project, fact_id: str) -> str:
    """The fact still holds: pin its anchors to today's code, following those that moved and dropping those now gone."""
    fact = _standing(transaction, project, fact_id)
    if fact.is_proposed:
        raise AiosError(f"Fact {fact.id} is only proposed. Use --accept or --reject.")
    if not fact.anchors:
        return f"{fact.id} has no anchor, so there is nothing to confirm."
    if not project.checkout or fact.path != project.note:
        raise AiosError(f"The code that fact {fact.id} speaks of is not at hand. Run this in its repo.")
    checks = check_anchors(project.checkout, fact.anchors)
    kept: list[Anchor] = []
    dropped = []
    for anchor in fact.anchors:
        check = checks.get(anchor)
        if not check or check.state in ("ok", "unmerged"):
            kept.append(anchor)
            continue
        moved = check.detail.startswith("moved to ")
        path = check.detail.removeprefix("moved to ").removesuffix(" and changed") if moved else anchor.path
        try:
            kept.append(
                pin(project.checkout, Anchor(transaction.screen(project.scope).admit(path), anchor.symbol).label)
            )
        except UsageError:
            dropped.append(anchor.label)
    if kept != fact.anchors:
        fact.anchor_tokens = [str(anchor) for anchor in kept]
        states.rewrite(transaction, fact)
        transaction.log(project.scope, "confirm", fact.id)
    return f"Confirmed {fact.id}." + (f" Dropped its anchor to {', '.join(dropped)}, which is gone." if dropped else "")


def _standing(transaction: Transaction, project: Project, fact_id: str) -> Fact:
    fact = find_fact(transaction, project, fact_id)
    if fact.retired:
        raise AiosError(f"Fact {fact.id} is already {fact.status}: see `aios why {fact.id}`.")
    return fact
