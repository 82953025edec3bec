"""Keeping a fact that was corrected or forgotten from coming back in a new statement."""

from dataclasses import dataclass

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import comparable
from aios_hooks.gateway.facts.known import facts_of, readable_facts_of
from aios_hooks.gateway.operations import Provenance
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout
from aios_hooks.vault.fact_texts import fact_notes
from aios_hooks.vault.layout import Project
from aios_hooks.words.duplicates import judge, resembled
from aios_hooks.words.wording import wording

# A stricter setting for duplicates must not make it easier for a retired fact to return.
_RETIRED_OVERLAP = 0.6


@dataclass(frozen=True)
class RetiredMatch:
    twin: Fact | None = None  # the retired fact that the statement would bring back
    doubt: str = ""  # why it must wait for review, if it only resembles one


def compare_with_retired(
    transaction: Transaction, project: Project, path: str, text: str, provenance: Provenance, nearest: Fact | None
) -> RetiredMatch:
    """`text` is on its way into the note at `path`, where `nearest` is the standing fact most like it."""
    if provenance.revive or (nearest and comparable(nearest.text) == comparable(text)):
        return RetiredMatch()
    # Nobody watches an ingest or an import, so there the other notes count too, and so does a mere likeness.
    is_unattended = bool(provenance.turn) or provenance.source in ("git", "import")
    retired = _retired_facts(transaction, project, path, in_every_note=is_unattended)
    retired = _at_least_as_near(retired, text, nearest)
    wrong = [fact for fact in retired if fact.is_wrong]
    overlap = min(overlap_setting(transaction, project), _RETIRED_OVERLAP)

    # What only aged out may be learned again, though not from the same commit.
    barred = retired if provenance.source == "git" else wrong
    judgement = judge(text, barred[::-1], overlap)
    if judgement.verdict == "DUPLICATE" or (judgement.verdict == "SUPERSEDE" and is_unattended):
        return RetiredMatch(twin=judgement.fact)
    lookalike = resembled(text, wrong, overlap) if is_unattended else None
    if lookalike and not _is_the_users_new_word(text, provenance, lookalike):
        return RetiredMatch(doubt=f"it resembles {lookalike.id}, which was {lookalike.status}")
    return RetiredMatch()


def _retired_facts(transaction: Transaction, project: Project, path: str, *, in_every_note: bool) -> list[Fact]:
    facts = list(facts_of(transaction, path))
    if in_every_note and project.name:
        for other in fact_notes(transaction.vault, project):
            if other != path:
                facts += readable_facts_of(transaction, other)
    return [fact for fact in facts if fact.retired]


def _at_least_as_near(retired: list[Fact], text: str, nearest: Fact | None) -> list[Fact]:
    """A statement that is nearer to a current fact than to a retired one is about the current one."""
    if not (nearest and nearest.is_current):
        return retired
    floor = wording(text).overlap(wording(nearest.text))
    return [fact for fact in retired if wording(text).overlap(wording(fact.text)) >= floor]


def _is_the_users_new_word(text: str, provenance: Provenance, lookalike: Fact) -> bool:
    """Whether the user said it after the lookalike was retired, with a word changed and not only added or dropped."""
    new, old = wording(text).stems, wording(lookalike.text).stems
    said_since = provenance.source == "user" and provenance.date >= lookalike.retired_on
    return said_since and not (new <= old or new >= old)


def overlap_setting(transaction: Transaction, project: Project) -> float:
    overlap: float = transaction.vault.setting("facts.overlap", project)
    if overlap > 1:
        raise AiosError(f"{layout.SETTINGS}: facts.overlap is a share from 0 to 1, such as 0.6, not {overlap}.")
    return overlap
