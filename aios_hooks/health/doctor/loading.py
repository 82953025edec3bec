"""Checks for a wired project that would start with no memory, though every hook runs and every file can be read."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from aios_hooks.clients import claude
from aios_hooks.clients.registry import CLIENTS, wiring
from aios_hooks.clients.settings_file import entries, read_text
from aios_hooks.formats.text import count
from aios_hooks.gateway.facts.recordings import UNDO, facts_at
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.health.doctor.check import WARN, Fault
from aios_hooks.setup.wiring.repo_files import RepoFiles
from aios_hooks.vault import layout
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at, replaced_row
from aios_hooks.vault.vault import Vault


def loads_memory(vault: Vault, project: Project) -> Iterator[Fault]:
    if not vault.setting("hooks.start", project):
        message = f"hooks.start is off for {project.key}, so its sessions start with no memory."
        yield Fault(message, f"Remove that line from {layout.SETTINGS}, unless you mean it.", WARN)
    yield from _emptied_note(vault, project)


def start_is_called(checkout: str) -> Iterator[Fault]:
    """A matcher on the entry can keep Claude Code from calling a hook that works."""
    matchers = []
    for path in (Path(checkout, claude.SETTINGS), Path(checkout, claude.LOCAL_SETTINGS)):
        ours = [entry for entry in entries(read_text(path) or "{}", str(path)) if entry.is_ours]
        matchers += [str(entry.item.get("matcher") or "*") for entry in ours if entry.event == "SessionStart"]
    if matchers and not any(re.search(r"\*|startup", matcher) for matcher in matchers):
        message = f"The SessionStart entry matches only {matchers[0]}, so a new session gets no memory."
        yield Fault(message, f"Run `aios wire {shlex.quote(checkout)}`.")


def lost_rows(vault: Vault) -> Iterator[Fault]:
    """Repos that were wired on this machine, and that the vault no longer lists, as after an edit by hand."""
    homes = {wiring(client).user_root() for client in CLIENTS}
    for root in sorted(set(RepoFiles.wired_roots()) - homes):
        if os.path.isdir(root) and not project_at(vault, root) and not replaced_row(vault, root):
            message = f"{root} was wired, but has no row in {layout.REPOS}, so it gets no memory from this vault."
            yield Fault(message, f"Run `aios wire {shlex.quote(root)}`, or `aios unwire` it.", WARN)


def _emptied_note(vault: Vault, project: Project) -> Iterator[Fault]:
    """A note that has lost all its facts, none of which was forgotten: it was emptied, damaged or commented out."""
    known = read_facts(vault, project, everything=True, problems=[])
    if any(fact.path == project.note and not fact.retired for fact in known):
        return
    git = VaultGit(vault.root)
    latest = git.call("log", "-1", "--text", "--format=%h %s", r"-G--> \^", "--", project.note)[1]
    commit, _, subject = latest.decode(errors="replace").partition(" ")
    if not commit or subject.startswith(UNDO):
        return
    retired = {fact.id for fact in known}
    for version in (commit, f"{commit}^"):
        if lost := [fact for fact in facts_at(git, version, project.note) if fact.id not in retired]:
            restore = shlex.join(["git", "-C", vault.root, "restore", f"--source={version}", project.note])
            message = f"{project.note} had {count(len(lost), 'fact')} that nobody forgot, and now loads none."
            yield Fault(message, f"Look for a comment that never closes, or run `{restore}`.", WARN)
            return
