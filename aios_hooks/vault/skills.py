"""The user's skills. The master prompt's list is the one record of which are enabled, so it travels with the vault."""

import os

from aios_hooks import machine
from aios_hooks.errors import UsageError
from aios_hooks.formats.note import Note
from aios_hooks.vault import layout
from aios_hooks.vault.vault import Vault

FOLDER = "AIOS/Skills"
SECTION = "Active skills"


def skill_file(name: str) -> str:
    return f"{FOLDER}/{name}/SKILL.md"


def skill_names(vault: Vault) -> list[str]:
    return [name for name in machine.names_in(vault.path(FOLDER)) if os.path.isdir(vault.path(f"{FOLDER}/{name}"))]


def enabled_skills(vault: Vault) -> list[str]:
    return list(dict.fromkeys(active_lines(vault.read(layout.MASTER_PROMPT)).values()))


def active_lines(master_prompt: str) -> dict[str, str]:
    """Each bullet of the list, stripped, with the skill that its first word names."""
    note = Note(master_prompt)
    section = note.section(SECTION)
    lines = [line.strip() for line in note.lines[section.start : section.end]] if section else []
    named = {line: line.split()[1].strip("`*:,") for line in lines if line.startswith(("- ", "* "))}
    return {line: name for line, name in named.items() if is_skill_name(name)}


def require_skill(name: str, known: list[str]) -> None:
    if name not in known:
        choices = f"Choose from {', '.join(sorted(set(known)))}" if known else "Make one with `aios skill new NAME`"
        raise UsageError(f"There is no skill {name!r}. {choices}.")


def is_skill_name(name: str) -> bool:
    """As the Agent Skills format has it: lower-case letters and digits, with single hyphens between."""
    return len(name) <= 64 and name.isascii() and name == name.lower() and all(x.isalnum() for x in name.split("-"))
