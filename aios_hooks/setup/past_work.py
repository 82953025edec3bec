"""Bringing a newly wired repo's past sessions and precedents in, so that its memory does not start empty."""

import sys
from functools import partial

import typer

from aios_hooks.clients.registry import adapter
from aios_hooks.errors import AiosError
from aios_hooks.formats.text import count
from aios_hooks.gateway.caller import Caller
from aios_hooks.hooks.indexing import keep_precedents_fresh
from aios_hooks.importing.importer import run_import
from aios_hooks.importing.sessions import Reading, find_sessions, queue_sessions, read_sessions
from aios_hooks.ingest.automatic import learn
from aios_hooks.ingest.client_memory import follow_client_notes, pass_over_client_notes
from aios_hooks.recall.precedents.building import refresh_precedents
from aios_hooks.repo.git import GitUnavailableError
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_COMMITS_WORTH_A_WAIT = 5000


def bring_in_past_work(vault: Vault, caller: Caller, project: Project, *, wanted: bool) -> list[str]:
    """Import a wired project's sessions and its clients' notes, if that is `wanted`. Returns what to tell the user."""
    vault = Vault(vault.root)  # as it stands after the wiring
    project = vault.project(project.scope, project.name)
    if not vault.setting("digest.enabled", project) or not vault.setting("digest.excerpts", project):
        return []
    if not wanted:
        pass_over_client_notes(vault, project)
        return []
    try:
        return _follow_notes(vault, caller, project) + _import_sessions(vault, caller, project)
    except (AiosError, OSError) as error:
        return [f"Its past sessions were not brought in: {error} Try `aios import sessions`."]


def index_precedents(vault: Vault, project: Project) -> list[str]:
    """Make a wired project's precedents ready for its first session. Returns what to tell the user."""
    vault = Vault(vault.root)
    project = vault.project(project.scope, project.name)
    try:
        passages, commits = refresh_precedents(vault, project, _COMMITS_WORTH_A_WAIT)
        keep_precedents_fresh(vault, project)  # for a longer history
    except (AiosError, OSError, GitUnavailableError) as error:
        return [f"Its precedents are not ready: {error} Try `aios rebuild`."]
    if not passages + commits:
        return []
    found = f"{count(passages, 'passage')} of conversation, and {count(commits, 'commit')} with a reason"
    return [f"Found {count(passages + commits, 'precedent')} to quote where they apply: {found}."]


def _follow_notes(vault: Vault, caller: Caller, project: Project) -> list[str]:
    facts = follow_client_notes(vault, caller, project)
    return [f"Kept {count(len(facts), 'fact')} from what the agent had noted by itself."] if facts else []


def _import_sessions(vault: Vault, caller: Caller, project: Project) -> list[str]:
    reading = _read_with_progress(vault, project)
    remarks = []
    if reading.digests:
        run_import(vault, caller, "sessions", partial(queue_sessions, project=project, reading=reading), dry_run=False)
        clients = ", ".join(f"{number:,} of {adapter(x).TITLE}" for x, number in reading.sessions_by_client.items())
        turns = sum(len(digest.turns) for digest in reading.digests)
        remarks.append(f"Brought in {count(len(reading.digests), 'past session')} ({clients}), {count(turns, 'turn')}.")
        if learned := learn(vault, project).learned:
            remarks.append(f"Kept {count(len(learned), 'fact')} that you had asked to have remembered.")
    if reading.missed:
        remarks.append(f"Left out {count(len(reading.missed), 'past session')}: `aios import sessions` says why.")
    return remarks


def _read_with_progress(vault: Vault, project: Project) -> Reading:
    found = find_sessions(vault, project)
    hidden = not found or not sys.stderr.isatty()
    with typer.progressbar(found, label="Reading past sessions", show_pos=True, file=sys.stderr, hidden=hidden) as each:
        return read_sessions(vault, project, each)
