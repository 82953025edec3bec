"""What Codex and Gemini CLI need in the user's home, for as long as any repo is wired to them."""

import json
import os
from pathlib import Path

import frontmatter

from aios_hooks import machine
from aios_hooks.clients import gemini
from aios_hooks.errors import AiosError
from aios_hooks.setup.bundle import bundled
from aios_hooks.setup.recipes import install_files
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


def gemini_changes(vault: Vault) -> list[Change]:
    """Started in a subfolder, Gemini CLI reads no settings of the repo's, so the user's own hold the entries too."""
    return _gemini_files(vault).wiring(Project("", "", ""), {"gemini": False})


def update_user_wiring(vault: Vault) -> list[str]:
    """Add or remove, to match the repos wired now. Returns what to tell the user."""
    repos = set(RepoFiles.wired_roots()) - {_gemini_home()}
    clients = {client for root in repos for client in RepoFiles(vault, root).clients}
    notes = install_files("skills", _skills() if clients - {"claude"} else {}) + link_skills(vault)
    files, path = _gemini_files(vault), Path(_gemini_home(), gemini.SETTINGS)
    try:
        if "gemini" in clients and (changes := gemini_changes(vault)):
            files.wire(changes, {"gemini": False})
            notes.append(f"Put the hooks in {path} too, for starts in a subfolder. They act only in wired repos.")
        elif "gemini" not in clients and files.clients:
            files.unwire(files.unwiring())
    except (AiosError, OSError) as error:
        notes.append(f"Could not update {path}: {error}")
    return notes


def _gemini_home() -> str:
    return os.path.realpath(gemini.user_home())


def _gemini_files(vault: Vault) -> RepoFiles:
    """The home folder is wired as a repo is, and so gets the same receipt and the same exact undoing."""
    return RepoFiles(vault, _gemini_home())


def _skills() -> dict[Path, bytes]:
    """The slash commands, in the folder and the form in which both clients find skills."""
    skills = {}
    for name in _CORE_COMMANDS:
        command = frontmatter.loads((bundled("commands") / f"{name}.md").read_text("utf-8"))
        description = json.dumps(f"{command['description']} Use only when the user asks for {name}.")
        body = command.content.replace("$ARGUMENTS", f"(the words that follow {name} in the user's message)")
        text = _SKILL.format(name=name, description=description, body=body)
        skills[Path(machine.home(), ".agents/skills", name, "SKILL.md")] = text.encode()
    return skills
