"""Keeping a fact that was corrected or forgotten from coming back in a new statement."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import comparable
from aios_hooks.gateway.facts.known import readable_facts_of
from aios_hooks.gateway.operations import Provenance
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout
from aios_hooks.vault.fact_texts import fact_notes
from aios_hooks.vault.layout import Project
from aios_hooks.words.duplicates import judge, resembled
from aios_hooks.words.wording import wording

# A stricter setting for duplicates must not make it easier for a retired fact to return.
_RETIRED_OVERLAP = 0.6


def returning(
    transaction: Transaction,
    project: Project,
    path: str,
    facts: list[Fact],
    text: str,
    provenance: Provenance,
    nearest: Fact | None,
) -> tuple[Fact | None, str]:
    """The retired fact that `text` would bring back; else any reason to hold it. `facts` are those of `path`."""
    if provenance.revive or (nearest and comparable(nearest.text) == comparable(text)):
        return None, provenance.doubt
    # Nobody watches an ingest or an import, so there the other notes count too, and so does a mere likeness.
    unattended = bool(provenance.turn) or provenance.source in ("git", "import")
    notes = fact_notes(transaction.vault, project) if unattended and project.name else []
    others = [fact for each in notes if each != path for fact in readable_facts_of(transaction, each)]
    retired = [fact for fact in facts + others if fact.retired]
    overlap, new = min(overlap_setting(transaction, project), _RETIRED_OVERLAP), wording(text)
    # What is nearer to a fact that stands is about that one.
    floor = new.overlap(wording(nearest.text)) if nearest and nearest.status == "current" else 0.0
    rivals = [x for x in retired if new.overlap(wording(x.text)) >= floor]
    # What only aged out may be learned again, though not from the same commit.
    wrong = [fact for fact in rivals if "aged" not in fact.attrs]
    judgement = judge(text, [*reversed(rivals if provenance.source == "git" else wrong)], overlap)
    if judgement.verdict == "DUPLICATE" or (judgement.verdict == "SUPERSEDE" and unattended):
        return judgement.fact, ""
    if unattended and (like := resembled(text, wrong, overlap)):
        said_since = provenance.source == "user" and provenance.date >= like.attrs.get("retired", "")
        if not said_since or new.stems <= wording(like.text).stems or new.stems >= wording(like.text).stems:
            return None, f"it resembles {like.id}, which was {like.status}"
    return None, provenance.doubt


def overlap_setting(transaction: Transaction, project: Project) -> float:
    overlap: float = transaction.vault.setting("facts.overlap", project)
    if overlap > 1:
        raise AiosError(f"{layout.SETTINGS}: facts.overlap is a share from 0 to 1, such as 0.6, not {overlap}.")
    return overlap
