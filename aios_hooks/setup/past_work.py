"""Taking in a newly wired repo's sessions, history and instruction files, so that its memory does not start empty."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

import typer

from aios_hooks.clients.registry import adapter
from aios_hooks.drift.refresh import refresh_outdated
from aios_hooks.errors import AiosError
from aios_hooks.formats.text import count
from aios_hooks.gateway.caller import Caller
from aios_hooks.hooks.indexing import keep_precedents_fresh
from aios_hooks.importing.importer import run_import
from aios_hooks.importing.sessions import Reading, find_sessions, queue_sessions, read_sessions
from aios_hooks.ingest.automatic import learn
from aios_hooks.ingest.client_memory import follow_client_notes, pass_over_client_notes
from aios_hooks.instructions.outdated import summary
from aios_hooks.recall.precedents.building import refresh_precedents
from aios_hooks.redact.redactor import redact
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.repo.git import GitUnavailableError
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_COMMITS_WORTH_A_WAIT = 5000


@dataclass
class Findings:
    """What wiring found in a repo."""

    sessions: int = 0
    precedents: int = 0
    outdated: int = 0  # lines of its instruction files
    lines: list[str] = field(default_factory=list)  # the same, in words for the user
    failures: list[str] = field(default_factory=list)


def take_stock(vault: Vault, caller: Caller, project: Project, *, imports: bool) -> Findings:
    """Make a wired project ready for its first session. A step that fails does not stop the others."""
    found = Findings()
    vault = Vault(vault.root)  # as it stands after the wiring
    project = vault.project(project.scope, project.name)
    with _noting_failure(found, "Its past sessions were not brought in", "aios import sessions"):
        _bring_in_past_work(vault, caller, project, found, wanted=imports)
    with _noting_failure(found, "Its precedents are not ready", "aios rebuild"):
        _index_precedents(vault, project, found)
    with _noting_failure(found, "Its instruction files were not checked", "aios check"):
        _check_instructions(vault, project, found)
    return found


@contextmanager
def _noting_failure(found: Findings, outcome: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except (AiosError, OSError, GitUnavailableError) as error:
        found.failures.append(f"{outcome}: {error} Try `{remedy}`.")


def _bring_in_past_work(vault: Vault, caller: Caller, project: Project, found: Findings, *, wanted: bool) -> None:
    if not vault.keeps_words(project):
        return
    if not wanted:
        pass_over_client_notes(vault, project)
        return
    if facts := follow_client_notes(vault, caller, project):
        found.lines.append(f"Kept {count(len(facts), 'fact')} from what the agent had noted by itself.")
    _import_sessions(vault, caller, project, found)


def _index_precedents(vault: Vault, project: Project, found: Findings) -> None:
    passages, commits = refresh_precedents(vault, project, _COMMITS_WORTH_A_WAIT)
    keep_precedents_fresh(vault, project)  # for a longer history
    found.precedents = passages + commits
    if found.precedents:
        kinds = f"{count(passages, 'passage')} of conversation, and {count(commits, 'commit')} with a reason"
        found.lines.append(f"Found {count(found.precedents, 'precedent')} to quote where they apply: {kinds}.")


def _check_instructions(vault: Vault, project: Project, found: Findings) -> None:
    if not project.checkout or not checkout_at(project.checkout):
        return
    outdated = refresh_outdated(vault, project.checkout)
    found.outdated = len(outdated)
    if outdated:
        found.lines.append(redact(summary(outdated)))


def _import_sessions(vault: Vault, caller: Caller, project: Project, found: Findings) -> None:
    reading = _read_with_progress(vault, project)
    if reading.digests:
        run_import(vault, caller, "sessions", partial(queue_sessions, project=project, reading=reading), dry_run=False)
        found.sessions = len(reading.digests)
        clients = ", ".join(f"{number:,} from {adapter(x).TITLE}" for x, number in reading.sessions_by_client.items())
        turns = sum(len(digest.turns) for digest in reading.digests)
        found.lines.append(f"Brought in {count(found.sessions, 'past session')} ({clients}), {count(turns, 'turn')}.")
        if learned := learn(vault, project).learned:
            found.lines.append(f"Kept {count(len(learned), 'fact')} that you had asked to have remembered.")
    if reading.missed:
        found.lines.append(f"Left out {count(len(reading.missed), 'past session')}: `aios import sessions` says why.")


def _read_with_progress(vault: Vault, project: Project) -> Reading:
    found = find_sessions(vault, project)
    hidden = not found or not sys.stderr.isatty()
    with typer.progressbar(found, label="Reading past sessions", show_pos=True, file=sys.stderr, hidden=hidden) as each:
        return read_sessions(vault, project, each)
