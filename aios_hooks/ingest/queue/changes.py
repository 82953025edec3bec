"""The steps of an ingest, each as what it changes in a transaction.

A batch is lifted from and then archived. If a model has read it, its plan is applied and the batch is marked as read.
"""

from aios_hooks.formats.text import count
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.queue import archive, recent_work, rules
from aios_hooks.ingest.queue.aging import age_out
from aios_hooks.ingest.queue.batch import Batch
from aios_hooks.ingest.queue.proposals import Ingested, Proposal, apply_proposals, unsaid_by_repo
from aios_hooks.vault.layout import Project


class Changes:
    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction
        self.ingested: dict[str, Ingested] = {}
        self._projects: dict[str, Project] = {}
        self._archived_turns: set[str] = set()
        self._handled: dict[str, set[str]] = {}  # by project: the sessions that were archived or marked as read
        self._consumed: dict[str, list[str]] = {}  # by path, since several batches may hold parts of one digest

    def lift(self, batch: Batch) -> None:
        """Keep what the queued turns state outright, which takes no model."""
        sessions = [digest.turns for digest in batch.digests if digest.is_queued]
        proposals = unsaid_by_repo(batch.project, rules.lift_sessions(self.transaction, batch.project, sessions))
        apply_proposals(self.transaction, batch.project, proposals, self._tally(batch))

    def archive(self, batch: Batch) -> None:
        """Move the queued turns to the archive, where they wait for a model, and list their commits in the note."""
        moved = []
        for digest in batch.digests:
            if digest.is_queued:
                moved += archive.copy_to_archive(self.transaction, batch.project, digest)
                self._consumed.setdefault(digest.path, []).extend(digest.turn_ids)
                self.transaction.consume(digest.path, self._consumed[digest.path])
        if moved:
            recent_work.record(self.transaction, batch.project, moved)
            self._archived_turns.update(turn.id for turn in moved)
            self._handled.setdefault(batch.project.key, set()).update(batch.sessions)

    def apply_plan(self, batch: Batch, proposals: list[Proposal]) -> None:
        """Keep what a model found, unless another ingest has had the same turns read meanwhile."""
        ingested = self._tally(batch)
        if batch.again or self._is_unread(batch):
            apply_proposals(self.transaction, batch.project, proposals, ingested)

    def mark_read(self, batch: Batch) -> None:
        if self._is_unread(batch):
            self._handled.setdefault(batch.project.key, set()).update(batch.sessions)
        for digest in batch.digests:
            archive.mark_read(self.transaction, batch.project, digest)

    def finish(self) -> None:
        """Keep each note short, and write the log and the commit's message."""
        for key, ingested in self.ingested.items():
            if ingested.changed_facts or key in self._handled:
                project = self._projects[key]
                ingested.results["archived"] += age_out(self.transaction, project)
                self.transaction.log(project.scope, "ingest", project.name, ingested.summary())
        if self.ingested:
            self.transaction.message = f"Ingest {count(sum(x.digests for x in self.ingested.values()), 'digest')}"
        else:
            self.transaction.message = f"Archive {count(sum(map(len, self._handled.values())), 'digest')}"

    def _tally(self, batch: Batch) -> Ingested:
        key = batch.project.key
        self._projects[key] = batch.project
        ingested = self.ingested.setdefault(key, Ingested(key))
        ingested.sessions.update(batch.sessions)
        return ingested

    def _is_unread(self, batch: Batch) -> bool:
        turn_ids = set(batch.turn_ids)
        if not self._archived_turns.isdisjoint(turn_ids):
            return True
        marked = (archive.unread_turns(self.transaction, batch.project, digest) for digest in batch.digests)
        return any(turn.id in turn_ids for turns in marked for turn in turns)
