"""Keeping a project's note short: past a limit, what ingest itself put there rolls into the archive."""

from aios_hooks.capture.receipts import receipts_by_id
from aios_hooks.formats.clock import days_since, today
from aios_hooks.formats.fact import AGED, Fact
from aios_hooks.formats.splice import add_retired, replace_fact
from aios_hooks.gateway.facts.cues import drop_cues
from aios_hooks.gateway.facts.known import facts_of, is_the_users
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault.layout import Project, retired_note
from aios_hooks.vault.vault import Vault

_SAFE_DAYS = 30
_PROPOSAL_DAYS = 90
# A gotcha stays useful for longer, and a commit's reason is still in the git log.
_AGES_FASTER = {"gotcha": 0.5, "git": 2.0}


def age_out(transaction: Transaction, project: Project) -> int:
    """Returns how many facts went. What the user said or accepted, and what anyone logged on purpose, never goes."""
    standing = [fact for fact in facts_of(transaction, project.note) if not fact.retired]
    own = [fact for fact in standing if fact.source == "git" or (fact.source == "agent" and fact.turn)]
    current = [fact for fact in own if fact.is_current and not is_the_users(fact)]
    limit = transaction.vault.setting("ingest.max_facts", project)
    if not limit:
        return 0
    old = [fact for fact in current if days_since(fact.date) > _SAFE_DAYS]
    going = _least_used(transaction.vault, project, old, len(current) - limit)
    # Counted as well as dated: a backlog's proposals are old when they are made, and must be seen.
    unanswered = sorted((fact for fact in own if fact.is_proposed), key=lambda fact: fact.date)
    going += [fact for fact in unanswered[: -(limit // 4) - 1] if days_since(fact.date) > _PROPOSAL_DAYS]
    if not going:
        return 0
    text, archive = transaction.read(project.note), retired_note(project.note)
    for fact in going:
        text = replace_fact(text, project.note, fact.id, None)
        fact.aged_from = fact.status
        fact.retired_on = today()
        fact.status = AGED
        transaction.log(project.scope, "archive", fact.id, "to keep the note short, not because it was wrong")
    transaction.write(project.note, text)
    transaction.write(archive, add_retired(transaction.read(archive), going))
    drop_cues(transaction, project.note, [fact.id for fact in going])
    return len(going)


def _least_used(vault: Vault, project: Project, facts: list[Fact], number: int) -> list[Fact]:
    """The facts to go: those never given on this machine, then those that no work called for, the oldest first."""
    if number <= 0:
        return []
    receipts = receipts_by_id(vault, project)

    def worth(fact: Fact) -> tuple[bool, bool, float]:
        own = receipts.get(fact.id, [])
        age = days_since(fact.date) * _AGES_FASTER.get(fact.kind, 1) * _AGES_FASTER.get(fact.source, 1)
        return bool(own), any(receipt.was_called_for for receipt in own), -age

    return sorted(facts, key=worth)[:number]
