"""A wired repo's past sessions, in every client that has an adapter."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from aios_hooks.capture.client_notes import note_files
from aios_hooks.capture.conversation import Conversation
from aios_hooks.capture.session import Session, session_key
from aios_hooks.capture.transcript import Transcript
from aios_hooks.clients.past_session import PastSession
from aios_hooks.clients.registry import CLIENTS, adapter, history, record_reader
from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import instant
from aios_hooks.formats.digest import Turn, parse_turns
from aios_hooks.formats.hashing import short_hash
from aios_hooks.importing.importer import Importer
from aios_hooks.importing.originals import markdown_at
from aios_hooks.policy.screen import Screen
from aios_hooks.repo.git import git
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault

_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")
_SEEN = "The hooks have already seen this session."
_EMPTY = "It holds nothing worth keeping."
_FEWEST_RECORDS_OF_A_TURN = 4


class Found(NamedTuple):
    client: str
    session: PastSession
    checkout: str  # where it ran; empty if that folder is gone, and so may have been a worktree or another repo


class _Digest(NamedTuple):
    client: str
    name: str
    turns: list[Turn]


@dataclass
class Reading:
    """What past sessions would add. It is made before the vault is locked, since transcripts can be large."""

    digests: list[_Digest] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)

    @property
    def sessions_by_client(self) -> Counter[str]:
        return Counter(digest.client for digest in self.digests)

    @property
    def missed(self) -> list[Path]:
        """The skipped transcripts that may hold something which the vault lacks."""
        return [path for path, why in self.skipped.items() if why not in (_SEEN, _EMPTY)]


def find_sessions(vault: Vault, project: Project, clients: Iterable[str] = CLIENTS) -> list[Found]:
    """The sessions of a repo and its worktrees, and those of folders beside it that are gone."""
    listing = git(project.checkout, "worktree", "list", "--porcelain") or ""
    worktrees = {line.removeprefix("worktree ") for line in listing.splitlines() if line.startswith("worktree ")}
    beside = os.path.dirname(project.checkout)
    found = []
    for client in clients:
        for session in history(client).past_sessions({project.checkout, beside, *worktrees}):
            checkout = _checkout_of(vault, project, session.folder, worktrees)
            if checkout or (os.path.dirname(session.folder) == beside and not os.path.exists(session.folder)):
                found.append(Found(client, session, checkout))
    return found


def own_sessions(vault: Vault, project: Project, client: str) -> list[PastSession]:
    return [each.session for each in find_sessions(vault, project, [client]) if each.checkout]


def read_sessions(vault: Vault, project: Project, found: Iterable[Found]) -> Reading:
    reading = Reading()
    reader = _Reader(vault, project)
    for each in found:
        try:
            if digest := reader.read(each):
                reading.digests.append(digest)
        except AiosError as error:
            reading.skipped[each.session.transcript] = str(error)
        except OSError as error:
            reading.skipped[each.session.transcript] = error.strerror or "It cannot be read."
    return reading


def queue_sessions(importer: Importer, project: Project, reading: Reading) -> None:
    for path, why in reading.skipped.items():
        importer.skip(path, why)
    for digest in reading.digests:
        with importer.item(digest.name):
            importer.digest(project, digest.name, f"{digest.client}-import", digest.turns)


def keep_memory_files(importer: Importer, project: Project) -> None:
    """Keep each client's own notes about the repo as sources."""
    for path, client in note_files(project.checkout).items():
        with importer.item(path):
            name, summary = f"{project.name} memory/{Path(path).stem}", f"From {adapter(client).TITLE}'s own memory"
            importer.note("Sources", project.scope, name, markdown_at(Path(path)), summary)


def _checkout_of(vault: Vault, project: Project, folder: str, worktrees: set[str]) -> str:
    """The root of the project's checkout that holds `folder`, or nothing."""
    if not folder:
        return ""
    if not os.path.exists(folder):  # git goes on listing a worktree that was deleted by hand
        holding = [root for root in worktrees if Path(folder).is_relative_to(root) and not os.path.exists(root)]
        if holding:
            return holding[0]
    there = project_at(vault, folder)
    return there.checkout if there and there.key == project.key else ""


class _Reader:
    def __init__(self, vault: Vault, project: Project) -> None:
        self._vault, self._project = vault, project
        self._screen = Screen(vault, project.scope)
        self._kept: dict[str, list[str]] = {}  # the digests' paths, by session key
        for path in digests.archived(vault, project) + digests.queued(vault, project):
            self._kept.setdefault(digests.session_name(path)[18:], []).append(path)
        self._read: set[tuple[str, str]] = set()

    def read(self, found: Found) -> _Digest | None:
        """What a session adds to the vault. Raises the reason for skipping it."""
        key = session_key(found.session.id)
        kept = self._kept.get(key, [])
        if self._hooks_saw(key, kept):
            raise AiosError(_SEEN)
        if not self._vault.setting("digest.excerpts", self._project):
            raise AiosError("Excerpts are switched off for this project.")
        if not found.checkout:
            raise AiosError(
                f"It ran in {found.session.folder}, which is gone. If that was a worktree of this repo, "
                "add it again with `git worktree add`, and import again."
            )
        turns = self._unless_copied(_turns(found, key, self._screen))
        if not turns:
            raise AiosError(_EMPTY)
        if not kept:
            started = turns[0].time[:10] + "-" + turns[0].time[11:19].replace(":", "")
            return _Digest(found.client, f"{started}-{key}", turns)
        if later := _after(turns, [turn for path in kept for turn in parse_turns(self._vault.read(path))]):
            return _Digest(found.client, digests.session_name(kept[0]), later)
        return None

    def _hooks_saw(self, key: str, kept: list[str]) -> bool:
        if Session(self._vault, self._project, key).load().state:
            return True
        return any("-import" not in self._vault.read_start(path, 400).partition("client: ")[2][:30] for path in kept)

    def _unless_copied(self, turns: list[Turn]) -> list[Turn]:
        """A forked session's transcript begins with a copy of its parent's."""
        own = [turn for turn in turns if (turn.time, repr(turn.entries)) not in self._read]
        self._read.update((turn.time, repr(turn.entries)) for turn in own)
        return own


def _turns(found: Found, key: str, screen: Screen) -> list[Turn]:
    """A turn for each exchange that stands."""
    path = found.session.transcript
    transcript = Transcript(str(path), record_reader(found.client))
    conversation = Conversation(screen, found.checkout, {})
    time = ""
    for record in transcript.records():
        if stamp := _INSTANT.match(str(record.get("timestamp"))):
            time = f"{stamp[0]}Z"
        for item in transcript.read(record):
            conversation.take(item, time)
    if transcript.record_count >= _FEWEST_RECORDS_OF_A_TURN and not transcript.item_count:
        raise AiosError(f"No turn in it can be read: this version of {adapter(found.client).TITLE} is not known.")
    exchanges = conversation.finish()
    if exchanges and not time:  # a client whose records have no times
        time = instant(path.stat().st_mtime)
    turns = []
    for number, exchange in enumerate(exchanges):
        turn_id = short_hash(key, str(number), exchange.time, exchange.entries[0][1])
        turns.append(Turn(turn_id, exchange.time or time, exchange.branch, exchange.entries))
    return turns


def _after(turns: list[Turn], known: list[Turn]) -> list[Turn]:
    """The turns that a transcript has gained since an earlier import, which may have cut them otherwise."""
    latest = max((turn.time for turn in known), default="")
    imported = {_opening(turn) for turn in known}
    return [turn for turn in turns if turn.time >= latest and _opening(turn) not in imported]


def _opening(turn: Turn) -> tuple[str, str]:
    return turn.time, "".join(text[:80] for _, text in turn.entries[:1])
