"""What a client needs in the user's home, for as long as any repo is wired to it."""

import json
from pathlib import Path

import frontmatter

from aios_hooks.clients.registry import CLIENTS, adapter, wiring
from aios_hooks.errors import AiosError
from aios_hooks.setup.bundle import bundled
from aios_hooks.setup.recipes import install_files
from aios_hooks.setup.wiring import allow_rules
from aios_hooks.setup.wiring.repo_files import Change, RepoFiles
from aios_hooks.setup.wiring.skill_links import link_skills
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_CORE_COMMANDS = ("aios-log", "aios-ingest", "aios-bootstrap")
_SKILL = """\
---
name: {name}
description: {description}
---

{body}

## Running aios

- If `aios` is not on PATH, it is at `~/.local/bin/aios`.
- It writes outside the workspace. In a sandbox, ask for the permission to run it outside; never work around that.
"""


def user_changes(vault: Vault, client: str) -> list[Change]:
    """The entries that the user's own settings lack, for a client that reads only those when started in a subfolder."""
    root = wiring(client).user_root()
    if not root:
        return []
    # The home folder is wired as a repo is, and so gets the same receipt and the same exact undoing.
    return RepoFiles(vault, root).wiring(Project("", "", ""), {client: False})


def update_user_wiring(vault: Vault) -> list[str]:
    """Add or remove, to match the repos wired now. Returns what to tell the user."""
    wired = RepoFiles.wired_clients(vault)
    folders = {wiring(client).skills_folder() for client in wired if not wiring(client).TAKES_COMMANDS}
    skills = {folder / name: data for folder in folders for name, data in _skills().items()}
    notes = install_files("skills", skills) + link_skills(vault)
    for client in CLIENTS:
        if wiring(client).user_root():
            notes += _update_user_entries(vault, client, wanted=client in wired)
    allowed = {client for root in RepoFiles.wired_roots() for client in RepoFiles(vault, root).allowed}
    policies = {path: data for client in allowed for path, data in allow_rules.user_files(client).items()}
    return notes + install_files("policies", policies)


def _update_user_entries(vault: Vault, client: str, *, wanted: bool) -> list[str]:
    root = wiring(client).user_root()
    files, path = RepoFiles(vault, root), Path(root, adapter(client).SETTINGS)
    try:
        if wanted and (changes := user_changes(vault, client)):
            files.wire(changes, {client: False})
            return [f"Put the hooks in {path} too, for starts in a subfolder. They act only in wired repos."]
        if not wanted and files.clients:
            files.unwire(files.unwiring())
    except (AiosError, OSError) as error:
        return [f"Could not update {path}: {error}"]
    return []


def _skills() -> dict[str, bytes]:
    """The core slash commands as skills, by path under a client's folder of skills."""
    skills = {}
    for name in _CORE_COMMANDS:
        command = frontmatter.loads((bundled("commands") / f"{name}.md").read_text("utf-8"))
        description = json.dumps(f"{command['description']} Use only when the user asks for {name}.")
        body = command.content.replace("$ARGUMENTS", f"(the words that follow {name} in the user's message)")
        text = _SKILL.format(name=name, description=description, body=body)
        skills[f"{name}/SKILL.md"] = text.encode()
    return skills
