"""Putting what the rules or a model propose through the gateway, and counting what came of it."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import count, one_line
from aios_hooks.gateway.apply import apply
from aios_hooks.gateway.facts.cues import offer_cues
from aios_hooks.gateway.facts.known import find_fact
from aios_hooks.gateway.facts.statement import admitted
from aios_hooks.gateway.operations import Append, Correct, Cue, Forget, Outcome, Provenance
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.instructions.files import NAMES
from aios_hooks.instructions.loaded import Loaded
from aios_hooks.vault.layout import Project


@dataclass(frozen=True)
class Skip:
    """A step of a plan that changes nothing, and is only reported."""

    reason: str


Proposal = tuple[Append | Correct | Forget | Cue | Skip, Provenance]
_CHANGES = ("corrected", "forgotten", "proposed", "archived", "cued")


@dataclass
class Ingested:
    """What an ingest did for one project."""

    project: str
    sessions: set[str] = field(default_factory=set)
    results: Counter[str] = field(default_factory=Counter)
    lines: list[str] = field(default_factory=list)
    learned: list[str] = field(default_factory=list)  # the ids of the facts that were added or corrected
    held: dict[str, str] = field(default_factory=dict)  # by id: why each proposed fact waits for review

    @property
    def digests(self) -> int:
        return len(self.sessions)

    @property
    def changed_facts(self) -> bool:
        return any(self.results[result] for result in ("added", *_CHANGES))

    def summary(self) -> str:
        changes = [f"{self.results[result]} {result}" for result in _CHANGES if self.results[result]]
        return ", ".join([count(self.digests, "digest"), f"{count(self.results['added'], 'fact')} added", *changes])


def unsaid_by_repo(project: Project, proposals: list[Proposal]) -> list[Proposal]:
    """Less the project's new facts whose very words stand in an instruction file at the repo's root."""
    if not (proposals and project.checkout):
        return proposals
    said = [Loaded(project.checkout, "", (name,)) for name in NAMES]

    def is_said(operation: object) -> bool:
        if not isinstance(operation, Append) or operation.to != "project":
            return False
        return any(file.says(Fact("", operation.text, operation.kind)) for file in said)

    return [proposal for proposal in proposals if not is_said(proposal[0])]


def apply_proposals(
    transaction: Transaction, project: Project, proposals: Iterable[Proposal], ingested: Ingested
) -> None:
    screen = transaction.screen(project.scope)
    for operation, provenance in proposals:
        if isinstance(operation, Cue):
            ingested.results["cued"] += _give_cues(transaction, project, operation)
        elif isinstance(operation, Skip):
            ingested.lines.append(f"skipped: {operation.reason}")
        elif obstacle := _obstacle(transaction, project, operation):  # one such fact must not jam the queue
            ingested.lines.append(f"skipped: {obstacle}")
        else:
            outcome = _apply(transaction, project, operation, provenance)
            text = "" if isinstance(operation, Forget) else one_line(screen.mask(operation.text))
            _count(outcome, text, ingested)


def _give_cues(transaction: Transaction, project: Project, operation: Cue) -> bool:
    with suppress(AiosError):  # the fact was deleted meanwhile
        fact = find_fact(transaction, project, operation.id)
        return not fact.retired and offer_cues(transaction, fact.path, fact.id, operation.cues)
    return False


def _obstacle(transaction: Transaction, project: Project, operation: Append | Correct | Forget) -> str:
    """Why the gateway would refuse the operation; empty if it would not."""
    try:
        if not isinstance(operation, Forget):
            admitted(transaction, project, operation.text)
        if not isinstance(operation, Append) and find_fact(transaction, project, operation.id).retired:
            return f"Fact {operation.id} was corrected or forgotten meanwhile."
    except AiosError as error:
        return str(error)
    return ""


def _apply(
    transaction: Transaction, project: Project, operation: Append | Correct | Forget, provenance: Provenance
) -> Outcome:
    try:
        return apply(transaction, project, operation, provenance)
    except UsageError:
        if isinstance(operation, Forget) or not (operation.anchors or operation.under):
            raise
        # Its code went while a model worked, which must not cost the run.
        without_place = replace(operation, anchors=[], under="", forbid_command="", forbid_text="")
        return apply(transaction, project, without_place, provenance)


def _count(outcome: Outcome, text: str, ingested: Ingested) -> None:
    ingested.results[outcome.result] += 1
    if outcome.result in ("unchanged", "retired"):
        return
    line = f"{outcome.result} {outcome.id} {text}".strip()
    if outcome.similar:
        line += f" (resembles {outcome.similar})"
    if outcome.result == "proposed":
        ingested.held.setdefault(outcome.id, outcome.reason)
        line += f" (held: {outcome.reason or 'it was waiting for review already'})"
    elif outcome.result != "forgotten":
        ingested.learned.append(outcome.id)
    ingested.lines.append(line)
