"""Checks of the memory loop: that hooks run in each wired repo, and that what is stored comes back."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from aios_hooks.clients import claude
from aios_hooks.formats.clock import instant
from aios_hooks.health.doctor import loading
from aios_hooks.health.doctor.check import WARN, Fault, fault_from
from aios_hooks.health.hook_account import last_runs
from aios_hooks.importing.sessions import own_sessions
from aios_hooks.recall.context.start import starting_context
from aios_hooks.recall.search.passages import search
from aios_hooks.setup.wiring.check import check_wiring
from aios_hooks.vault import layout
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.manifests import WiredRepo
from aios_hooks.vault.project_at import replaced_row
from aios_hooks.vault.stray_notes import missing_note_warning, renamed_note
from aios_hooks.vault.vault import Vault
from aios_hooks.words.likeness import content_words

# A client may touch a transcript for a while after its last hook.
_SLACK_SECONDS = 24 * 3600


def wiring(vault: Vault, row: WiredRepo) -> Iterator[Fault]:
    rewire = f"Run `aios wire {shlex.quote(row.path)}`."
    broken: dict[str, list[str]] = {}
    for link in check_wiring(vault, row.path):
        if link.fault:
            broken.setdefault(link.fault.replace("Run `aios wire` on the repo.", rewire), []).append(link.name)
    for message, links in broken.items():
        fix = f"Mend that, then run `aios wire --check {shlex.quote(row.path)}`."
        yield fault_from(f"{', '.join(links)}: {message}", fix)
    if not broken:
        yield from loading.start_is_called(row.path)
    if not broken and (day := _unseen_session(vault, Project(row.scope, row.name, row.path))):
        yield Fault(
            f"The hooks work, but Claude Code ran here on {day} without calling them.",
            "Look at /hooks in the client, and start it without --bare or --safe-mode. "
            "`aios import sessions` brings in what was missed.",
            WARN,
        )


def not_wired_here(vault: Vault, row: WiredRepo) -> Iterator[Fault]:
    """For a folder that a row names. Nothing is run there, since the row may come from anyone."""
    path = shlex.quote(row.path)
    if replaced_row(vault, row.path):
        message = f"{row.path} now holds a repo of another origin, which gets no memory."
        yield Fault(message, f"Run `aios wire {path} --project {row.name}` if it is the same, else `aios unwire` it.")
    else:
        yield Fault(
            f"{row.path} is listed in the vault, but was not wired on this machine.", f"Run `aios wire {path}`."
        )


def not_wired(gone: list[str]) -> Iterator[Fault]:
    for path in gone:
        fix = f"If it has moved, run `aios wire` there. If it is over, run `aios unwire {shlex.quote(path)}`."
        yield Fault(f"{path} is wired, but is no longer there.", fix, WARN)
    if not gone:
        yield Fault("No repo is wired on this machine.", "Run `aios wire REPO`.", WARN)


def recall(vault: Vault) -> Iterator[Fault]:
    yield from loading.lost_rows(vault)
    for project in vault.projects():
        if project.checkout and (warning := missing_note_warning(vault, project)):
            yield fault_from(warning, "Restore it.")
        elif project.checkout and (renamed := renamed_note(vault, project)):
            fix = f"Move its facts into {project.note}, or change its title."
            yield Fault(f"{renamed} is titled as the note of {project.key}, which does not load it.", fix, WARN)
        elif project.checkout:
            yield from loading.loads_memory(vault, project)
        for problem in starting_context(vault, project).problems:
            yield fault_from(f"The context of {project.key} is incomplete: {problem}", "Mend that note.")
    for scope in vault.scopes:
        facts = read_facts(vault, Project(scope.name), problems=[])
        fact = next((fact for fact in reversed(facts) if content_words(fact.text)), None)
        text, path = (fact.text, fact.path) if fact else ("probe", layout.knowledge_map(scope.name))
        if not search(vault, Project(scope.name), text, 1, only=[path], problems=[]) and fact:
            yield Fault(f"Search does not find fact {fact.id} of {scope.name} by its own words.", "Run `aios rebuild`.")


def _unseen_session(vault: Vault, project: Project) -> str:
    """The day of a session that came after both the wiring and the last hook."""
    settings = Path(project.checkout, claude.LOCAL_SETTINGS)
    sessions = own_sessions(vault, project, "claude") if settings.exists() else []
    times = [os.path.getmtime(session.transcript) for session in sessions]
    if not times:
        return ""
    known = max([instant(os.path.getmtime(settings)), *(run["time"] for run in last_runs(vault, project))])
    return instant(max(times))[:10] if instant(max(times) - _SLACK_SECONDS) > known else ""
