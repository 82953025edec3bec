"""A batch: the turns of one project that one step of an ingest answers for."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace

from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import days_since
from aios_hooks.formats.digest import Turn, header_of, parse_turns
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

RECENT_DAYS = 30
# These entries only list what git can show, so a session that has no others holds nothing for a model.
LISTINGS = ("commit", "changed", "new", "edited")


@dataclass(frozen=True)
class Digest:
    """One file's share of a batch."""

    path: str
    turns: list[Turn]  # those that still need ingesting
    turn_ids: list[str]  # those, and any that the file only repeats from the archive
    header: str = ""
    is_queued: bool = False
    began_earlier: bool = False  # whether the session's first turns were in another batch
    goes_on: bool = False  # whether the session's later turns are in the next batch

    @property
    def session(self) -> str:
        return digests.session_name(self.path)

    @property
    def age_days(self) -> int:
        return days_since(self.turns[-1].time) if self.turns else 0


@dataclass(frozen=True)
class Entry:
    """One line of a brief, which a plan may cite."""

    label: str
    text: str
    turn: Turn
    session: str


@dataclass(frozen=True)
class Batch:
    project: Project
    digests: list[Digest]
    unreadable: list[str] = field(default_factory=list)  # why each file was left out
    again: bool = False  # whether a model may have read it before

    @property
    def turns(self) -> list[Turn]:
        return [turn for digest in self.digests for turn in digest.turns]

    @property
    def turn_ids(self) -> list[str]:
        return [turn_id for digest in self.digests for turn_id in digest.turn_ids]

    @property
    def sessions(self) -> set[str]:
        return {digest.session for digest in self.digests}

    def only(self, wanted: Container[str]) -> "Batch":
        """The batch with no turns but those whose ids are `wanted`."""
        parts = []
        for digest in self.digests:
            if turn_ids := [turn_id for turn_id in digest.turn_ids if turn_id in wanted]:
                turns = [turn for turn in digest.turns if turn.id in wanted]
                parts.append(replace(digest, turns=turns, turn_ids=turn_ids))
        return replace(self, digests=parts)

    def without(self, unwanted: set[str]) -> "Batch":
        return self.only(set(self.turn_ids) - unwanted)


def has_words(turns: list[Turn]) -> bool:
    """Whether these turns hold anything that a model could learn from."""
    return any(label not in LISTINGS for turn in turns for label, _ in turn.entries)


def read_queue(vault: Vault, project: Project) -> Batch:
    """The whole queue, oldest first. A turn that the archive already holds is never ingested again."""
    batch = Batch(project, [])
    seen: set[str] = set()
    for path in digests.queued(vault, project):
        try:
            text = vault.read(path)
            seen.update(turn.id for turn in parse_turns(vault.read(digests.archive_path(project, path))))
            turns = parse_turns(text)
            if not turns and vault.exists(path):
                raise AiosError(f"{path} is not a digest: it has no turns. Move it out of the queue.")
        except AiosError as error:
            batch.unreadable.append(str(error))
            continue
        new_turns = [turn for turn in turns if turn.id not in seen]
        turn_ids = [turn.id for turn in turns]
        batch.digests.append(Digest(path, new_turns, turn_ids, header_of(text), is_queued=True))
        seen.update(turn_ids)
    return batch


def read_unread(vault: Vault, project: Project, months: int = 0) -> Batch:
    """The archived turns that only the rules have read, oldest first: all, or those of the latest `months`."""
    batch = Batch(project, [])
    for path in digests.unread(vault, project, months):
        try:
            wanted = {turn.id for turn in parse_turns(vault.read(digests.unread_path(project, path)))}
            archived = parse_turns(vault.read(path))
        except AiosError as error:
            batch.unreadable.append(str(error))
            continue
        if turns := [turn for turn in archived if turn.id in wanted]:
            began_earlier = turns[0] is not archived[0]
            batch.digests.append(Digest(path, turns, [turn.id for turn in turns], began_earlier=began_earlier))
    return batch


def read_waiting(vault: Vault, project: Project) -> Batch:
    """All that no model has read, in order. What the rules archived long ago comes last, so that it delays nothing."""
    queue = read_queue(vault, project)
    unread = read_unread(vault, project)

    def place(digest: Digest) -> tuple[bool, str]:
        return not digest.is_queued and digest.age_days > RECENT_DAYS, digest.session

    return Batch(project, sorted(unread.digests + queue.digests, key=place), queue.unreadable + unread.unreadable)


def read_archive(vault: Vault, project: Project) -> Batch:
    batch = Batch(project, [], again=True)
    for path in digests.archived(vault, project):
        try:
            turns = parse_turns(vault.read(path))
        except AiosError as error:
            batch.unreadable.append(str(error))
            continue
        if turns:
            batch.digests.append(Digest(path, turns, [turn.id for turn in turns]))
    return batch


def split(batch: Batch, max_digests: int, max_size: int, size_of: Callable[[Turn], int]) -> list[Batch]:
    """Smaller batches, in order. A session is cut only if it is too large alone: its end often overturns its start."""
    groups: list[list[Digest]] = []
    room = 0
    for digest in batch.digests:
        for part in _parts(digest, max_size, size_of):
            size = sum(map(size_of, part.turns))
            if not groups or size > room or len(groups[-1]) >= max_digests:
                groups.append([])
                room = max_size
            groups[-1].append(part)
            room -= size
    return [Batch(batch.project, group, again=batch.again) for group in groups]


def _parts(digest: Digest, max_size: int, size_of: Callable[[Turn], int]) -> list[Digest]:
    new_ids = {turn.id for turn in digest.turns}
    repeated_ids = [turn_id for turn_id in digest.turn_ids if turn_id not in new_ids]
    parts = [replace(digest, turns=[], turn_ids=repeated_ids)]
    room = max_size
    for turn in digest.turns:
        size = size_of(turn)
        if size > room and parts[-1].turns:
            parts[-1] = replace(parts[-1], goes_on=True)
            parts.append(replace(digest, turns=[], turn_ids=[], began_earlier=True))
            room = max_size
        parts[-1].turns.append(turn)
        parts[-1].turn_ids.append(turn.id)
        room -= size
    return parts
