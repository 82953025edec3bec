"""An ingest's changes, made in memory with no lock held, and then committed as one.

A model may work for minutes, and each brief must show what the batches before it added.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.transaction import Transaction, write
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.ingest.queue.batch import Batch
from aios_hooks.ingest.queue.changes import Changes
from aios_hooks.ingest.queue.proposals import Ingested, Proposal
from aios_hooks.vault import layout
from aios_hooks.vault.vault import Vault

_Step = Callable[[Changes], None]


class Draft:
    def __init__(self, vault: Vault, caller: Caller) -> None:
        self._vault = vault
        self._caller = caller
        self._steps: list[_Step] = []
        self._start_over()

    @property
    def view(self) -> Transaction:
        """The vault as it would be after the steps so far."""
        return self._changes.transaction

    @property
    def ingested(self) -> dict[str, Ingested]:
        return self._changes.ingested

    def lift(self, batch: Batch) -> None:
        self._add(lambda changes: changes.lift(batch))

    def archive(self, batch: Batch) -> None:
        self._add(lambda changes: changes.archive(batch))

    def apply_plan(self, batch: Batch, proposals: list[Proposal]) -> None:
        self._add(lambda changes: changes.apply_plan(batch, proposals))

    def mark_read(self, batch: Batch) -> None:
        self._add(lambda changes: changes.mark_read(batch))

    @contextmanager
    def whole_or_not_at_all(self) -> Iterator[None]:
        """If the block raises, the steps that it added are dropped."""
        length = len(self._steps)
        try:
            yield
        except BaseException:
            if len(self._steps) > length:
                del self._steps[length:]
                self._start_over()
            raise

    def commit(self, *, undoable: bool = True, dry_run: bool = False) -> list[Ingested]:
        self._changes.finish()
        if self._steps and not dry_run:
            write(self._vault, self._caller, "", self._carry_over, undoable=undoable)
        return list(self.ingested.values())

    def _add(self, step: _Step) -> None:
        self._steps.append(step)
        step(self._changes)

    def _carry_over(self, transaction: Transaction) -> None:
        """Under the lock. Only if someone has changed a file that the steps read are they taken again."""
        if not transaction.adopt(self.view):
            self._take_steps_in(transaction)
            self._changes.finish()

    def _start_over(self) -> None:
        self._take_steps_in(Transaction(self._vault, self._caller, VaultGit(self._vault.root)))

    def _take_steps_in(self, transaction: Transaction) -> None:
        transaction.read_bytes(layout.SCOPES)  # every step depends on the wall, so a change to it counts too
        self._changes = Changes(transaction)
        for step in self._steps:
            step(self._changes)
