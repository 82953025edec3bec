"""A wired repo's past Claude Code transcripts, and the client's own memory files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from aios_hooks.capture.excerpts import Conversation, excerpt
from aios_hooks.capture.session import Session, session_key
from aios_hooks.capture.transcript import Transcript
from aios_hooks.clients.registry import history, record_reader
from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import instant
from aios_hooks.formats.digest import Turn
from aios_hooks.formats.hashing import short_hash
from aios_hooks.importing.importer import Importer
from aios_hooks.importing.originals import markdown_at
from aios_hooks.policy.screen import Screen
from aios_hooks.repo.git import git
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault

_CLIENT = "claude-import"
_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")


def import_sessions(importer: Importer, project: Project) -> None:
    vault = importer.transaction.vault
    screen = importer.transaction.screen(project.scope)
    # By session key. A digest that the hooks wrote already tells that session's story.
    kept = {digests.session_name(x)[18:]: x for x in digests.archived(vault, project) + digests.queued(vault, project)}
    for path in past_transcripts(vault, project):
        key = session_key(path.stem)
        with importer.item(path):
            if not vault.setting("digest.excerpts", project):
                raise AiosError("Excerpts are switched off for this project.")
            by_hooks = key in kept and f"client: {_CLIENT}" not in vault.read_start(kept[key], 400)
            if by_hooks or Session(vault, project, key).load().state:
                raise AiosError("The hooks have already seen this session.")
            if not (turns := list(_turns(path, key, screen))):
                raise AiosError("It holds nothing worth keeping.")
            started = turns[0].time[:10] + "-" + turns[0].time[11:19].replace(":", "")
            importer.digest(
                project, digests.session_name(kept[key]) if key in kept else f"{started}-{key}", _CLIENT, turns
            )
    for path in memory_files(project):
        with importer.item(path):
            name = f"{project.name} memory/{path.stem}"
            importer.note("Sources", project.scope, name, markdown_at(path), "From Claude Code's own memory")


def past_transcripts(vault: Vault, project: Project) -> list[Path]:
    listing = git(project.checkout, "worktree", "list", "--porcelain") or ""
    roots = {project.checkout, *(line[9:] for line in listing.splitlines() if line.startswith("worktree "))}
    sessions = history("claude").past_sessions(roots)
    return [session.transcript for session in sessions if _belongs(vault, project, session.folder)]


def memory_files(project: Project) -> list[Path]:
    return history("claude").memory_files(project.checkout)


def _belongs(vault: Vault, project: Project, folder: str) -> bool:
    there = project_at(vault, folder) if folder else None
    return there is not None and there.key == project.key


def _turns(path: Path, key: str, screen: Screen) -> Iterator[Turn]:
    """One for each prompt. Its id is the prompt's number, so a transcript that has grown adds only its new turns."""
    transcript = Transcript(str(path), record_reader("claude"))
    failures: list[str] = []
    conversation, number = Conversation(screen, failures), 0
    opening: dict[str, Any] = {}

    def finished() -> Iterator[Turn]:
        if entries := conversation.entries:
            closing = [("closing", excerpt(screen, conversation.closing, 500))] if conversation.closing else []
            stamp = _INSTANT.match(str(opening.get("timestamp")))
            time = f"{stamp[0]}Z" if stamp else instant(path.stat().st_mtime)
            branch = excerpt(screen, str(opening.get("gitBranch") or ""), 100)
            yield Turn(short_hash(key, "imported", str(number)), time, branch, entries + closing)

    for record in transcript.records():
        items = transcript.read(record)
        if any(kind == "user" for kind, _, _ in items):
            yield from finished()
            conversation, number, opening = Conversation(screen, failures), number + 1, record
        conversation.take(items)
    yield from finished()
