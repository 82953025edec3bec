"""Applying what an engine proposes: facts, recent work and the archive, in one commit."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.digest import Turn
from aios_hooks.formats.text import count, one_line
from aios_hooks.gateway.apply import apply
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.facts.change import admitted
from aios_hooks.gateway.facts.cues import offer_cues
from aios_hooks.gateway.facts.known import facts_of, find_fact
from aios_hooks.gateway.operations import Correct, Cue, Forget, Operation, Provenance
from aios_hooks.gateway.store.transaction import Transaction, write
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.ingest.queue import recent_work, rules
from aios_hooks.ingest.queue.aging import age_out
from aios_hooks.ingest.queue.batch import Batch, archive
from aios_hooks.ingest.queue.doubts import taken_back
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

Proposal = tuple[Operation | Cue, Provenance]
Work = list[tuple[Batch, list[Proposal]]]
_CHANGES = ("corrected", "forgotten", "proposed", "archived", "cued")


@dataclass
class Ingested:
    project: str
    paths: set[str] = field(default_factory=set)
    results: Counter[str] = field(default_factory=Counter)
    lines: list[str] = field(default_factory=list)

    @property
    def digests(self) -> int:
        return len(self.paths)

    def summary(self) -> str:
        changes = [f"{self.results[x]} {x}" for x in _CHANGES if self.results[x]]
        return ", ".join([count(self.digests, "digest"), f"{count(self.results['added'], 'fact')} added", *changes])


def ingest(vault: Vault, caller: Caller, work: Work, *, dry_run: bool = False) -> list[Ingested]:
    """One commit, whatever the number of batches and projects."""
    if dry_run or not work:
        return _apply_all(preview(vault, caller, []), work)
    return write(vault, caller, "", lambda transaction: _apply_all(transaction, work), undoable=True)


def preview(vault: Vault, caller: Caller, work: Work) -> Transaction:
    """The vault as it would be after `work`. It takes no lock, and is never written."""
    transaction = Transaction(vault, caller, VaultGit(vault.root))
    _apply_all(transaction, work)
    return transaction


def preview_batch(view: Transaction, batch: Batch) -> None:
    """Add to a preview what the rules lift from one more batch."""
    _apply_all(view, [(batch, [])])


def preview_proposals(view: Transaction, project: Project, proposals: list[Proposal]) -> None:
    _apply_each(view, project, proposals, Ingested(project.key))


def absorb(transaction: Transaction, project: Project, sessions: list[list[Turn]], ingested: Ingested) -> None:
    """What needs no judgement: recent work, explicit statements, and the end of a reverted commit's reason."""
    turns = [turn for session in sessions for turn in session]
    recent_work.record(transaction, project, turns)
    reverted = rules.reverted_subjects(turns)
    undone = tuple(f"{subject.rstrip('.')}: " for subject in reverted)
    reasons = [x for x in facts_of(transaction, project.note) if x.source == "git" and x.text.startswith(undone)]
    retractions = [(Forget(id=x.id), Provenance("git", "its commit was reverted")) for x in reasons if not x.retired]
    _apply_each(transaction, project, [*retractions, *_lifted(sessions, reverted)], ingested)


def _lifted(sessions: list[list[Turn]], reverted: set[str]) -> Iterator[Proposal]:
    for session in sessions:
        for at, turn in enumerate(session, 1):
            for operation, found in rules.lift([turn], reverted):
                is_revert = operation.kind == "gotcha"  # which happened, whatever is said later
                doubt = "" if is_revert else taken_back(operation.text, session[at:], by_user=found.source == "user")
                yield operation, replace(found, doubt=doubt)


def _apply_all(transaction: Transaction, work: Work) -> list[Ingested]:
    """Each batch gets what the rules lift from it, and then its own proposals."""
    done: dict[str, Ingested] = {}
    changed: dict[str, Project] = {}
    consumed: dict[str, list[str]] = {}
    for batch, proposals in work:
        project = batch.project
        ingested = done.setdefault(project.key, Ingested(project.key))
        ingested.paths.update(digest.path for digest in batch.digests)
        if batch.again:  # the rules had their turn the first time
            _apply_each(transaction, project, proposals, ingested)
            if any(ingested.results[result] for result in ("added", *_CHANGES)):
                changed[project.key] = project
        elif sessions := archive(transaction, batch, consumed):
            absorb(transaction, project, sessions, ingested)
            _apply_each(transaction, project, proposals, ingested)
            changed[project.key] = project
    for key, project in changed.items():
        done[key].results["archived"] += age_out(transaction, project)
        transaction.log(project.scope, "ingest", project.name, done[key].summary())
    transaction.message = f"Ingest {count(sum(each.digests for each in done.values()), 'digest')}"
    return list(done.values())


def _apply_each(transaction: Transaction, project: Project, proposals: Iterable[Proposal], ingested: Ingested) -> None:
    screen = transaction.screen(project.scope)
    for operation, provenance in proposals:
        if isinstance(operation, Cue):
            with suppress(AiosError):  # it was deleted meanwhile
                if not (fact := find_fact(transaction, project, operation.id)).retired:
                    ingested.results["cued"] += offer_cues(transaction, fact.path, fact.id, operation.cues)
            continue
        text = getattr(operation, "text", "")
        try:
            if text:
                admitted(transaction, project, text)
            if isinstance(operation, Correct | Forget) and find_fact(transaction, project, operation.id).retired:
                raise AiosError(f"Fact {operation.id} was corrected or forgotten meanwhile.")
        except AiosError as error:  # one such fact must not jam the queue
            ingested.lines.append(f"skipped: {error}")
            continue
        try:
            outcome = apply(transaction, project, operation, provenance)
        except UsageError:
            if not getattr(operation, "anchors", None):
                raise
            # Its code went while a model worked, which must not cost the run.
            outcome = apply(transaction, project, operation.model_copy(update={"anchors": []}), provenance)
        ingested.results[outcome.result] += 1
        if outcome.result not in ("unchanged", "retired"):
            similar = f" (resembles {outcome.similar})" if outcome.similar else ""
            ingested.lines.append(f"{outcome.result} {outcome.id} {one_line(screen.mask(text))}{similar}".strip())
