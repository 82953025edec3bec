"""A batch: the queued turns of one project that one plan answers for."""

from collections.abc import Container
from dataclasses import dataclass, field, replace

from aios_hooks.errors import AiosError
from aios_hooks.formats.digest import Turn, header_of, parse_turns
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


@dataclass(frozen=True)
class Digest:
    path: str
    header: str
    turns: list[Turn]  # those not yet ingested
    read: list[str]  # the ids of all the turns that the file held


@dataclass(frozen=True)
class Entry:
    """One line of a brief, which a plan may cite. `turn` is None in the client's notes."""

    label: str
    text: str
    turn: Turn | None = None
    session: str = ""


@dataclass(frozen=True)
class Batch:
    project: Project
    digests: list[Digest]
    unreadable: list[str] = field(default_factory=list)  # why each stays queued
    again: bool = False  # its digests are in the archive already

    @property
    def turns(self) -> list[Turn]:
        return [turn for digest in self.digests for turn in digest.turns]

    @property
    def turn_ids(self) -> list[str]:
        return [turn_id for digest in self.digests for turn_id in digest.read]

    def only(self, wanted: Container[str]) -> "Batch":
        """With no turns but those whose ids are `wanted`."""
        parts = [
            replace(x, turns=[turn for turn in x.turns if turn.id in wanted], read=[i for i in x.read if i in wanted])
            for x in self.digests
        ]
        return replace(self, digests=[part for part in parts if part.read])

    def without(self, unwanted: set[str]) -> "Batch":
        return self.only(set(self.turn_ids) - unwanted)


def read_batch(vault: Vault, project: Project) -> Batch:
    """The whole queue, oldest first. A turn that the archive already holds is never ingested again."""
    batch = Batch(project, [])
    seen: set[str] = set()
    for path in digests.queued(vault, project):
        try:
            text = vault.read(path)
            seen.update(turn.id for turn in parse_turns(vault.read(digests.archive_path(project, path))))
            if not (turns := parse_turns(text)) and vault.exists(path):
                raise AiosError(f"{path} is not a digest: it has no turns. Move it out of the queue.")
        except AiosError as error:
            batch.unreadable.append(str(error))
            continue
        batch.digests.append(
            Digest(path, header_of(text), [x for x in turns if x.id not in seen], [x.id for x in turns])
        )
        seen.update(turn.id for turn in turns)
    return batch


def read_archive(vault: Vault, project: Project) -> Batch:
    batch = Batch(project, [], again=True)
    for path in digests.archived(vault, project):
        try:
            turns = parse_turns(vault.read(path))
        except AiosError as error:
            batch.unreadable.append(str(error))
            continue
        if turns:
            batch.digests.append(Digest(path, "", turns, [turn.id for turn in turns]))
    return batch


def split(batch: Batch, max_digests: int, max_size: int) -> list[Batch]:
    """In order. A session is cut only if it is too large alone, since its end often overturns its beginning."""
    groups: list[list[Digest]] = []
    room = 0
    for digest in batch.digests:
        for part in _parts(digest, max_size):
            size = sum(len(turn.render()) for turn in part.turns)
            if not groups or size > room or len(groups[-1]) >= max_digests:
                groups.append([])
                room = max_size
            groups[-1].append(part)
            room -= size
    return [Batch(batch.project, group, again=batch.again) for group in groups]


def _parts(digest: Digest, max_size: int) -> list[Digest]:
    new = {turn.id for turn in digest.turns}
    parts = [replace(digest, turns=[], read=[turn_id for turn_id in digest.read if turn_id not in new])]
    room = max_size
    for turn in digest.turns:
        if (size := len(turn.render())) > room and parts[-1].turns:
            parts.append(replace(digest, turns=[], read=[]))
            room = max_size
        parts[-1].turns.append(turn)
        parts[-1].read.append(turn.id)
        room -= size
    return parts


def archive(transaction: Transaction, batch: Batch, consumed: dict[str, list[str]]) -> list[list[Turn]]:
    """Move exactly the batch's turns to the archive. Returns, by session, those that no other ingest had moved.

    `consumed` is shared by a transaction's batches, as several may hold parts of one digest.
    """
    moved = []
    for digest in batch.digests:
        path = digests.archive_path(batch.project, digest.path)
        text = transaction.read(path)
        known = {turn.id for turn in parse_turns(text)}
        if turns := [turn for turn in digest.turns if turn.id not in known]:
            transaction.write(path, (text or digest.header) + "".join(turn.render() for turn in turns))
            moved.append(turns)
        consumed.setdefault(digest.path, []).extend(digest.read)
        transaction.consume(digest.path, consumed[digest.path])
    return moved
