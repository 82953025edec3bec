"""Linking the enabled skills, and no others, where this machine's clients look for skills."""

import os
from pathlib import Path

from aios_hooks import machine
from aios_hooks.clients.registry import DEFAULT_CLIENT, wiring
from aios_hooks.setup.empty_folders import remove_empty_parents
from aios_hooks.setup.wiring.repo_files import RepoFiles
from aios_hooks.vault.skills import FOLDER, enabled_skills, skill_file
from aios_hooks.vault.vault import Vault


def link_skills(vault: Vault) -> list[str]:
    """Returns a line for each place that something of the user's own has taken."""
    names = [name for name in enabled_skills(vault) if vault.exists(skill_file(name))]
    return _make({link: vault.path(f"{FOLDER}/{name}") for name in names for link in links_of(vault, name)})


def unlink_skills() -> None:
    _make({})


def links_of(vault: Vault, name: str) -> list[Path]:
    """A skill's place for the default client, and for each one that any repo is wired to. Some share a folder."""
    clients = [DEFAULT_CLIENT, *sorted(RepoFiles.wired_clients(vault))]
    return list(dict.fromkeys(wiring(client).skills_folder() / name for client in clients))


def is_linked(vault: Vault, name: str) -> bool:
    return all(_target(link) == vault.path(f"{FOLDER}/{name}") for link in links_of(vault, name))


def taken_places(vault: Vault, name: str) -> list[Path]:
    ours = machine.load_state(_record())
    return [
        link
        for link in links_of(vault, name)
        if os.path.lexists(link) and _target(link) not in (vault.path(f"{FOLDER}/{name}"), ours.get(str(link)))
    ]


def _make(wanted: dict[Path, str]) -> list[str]:
    ours, now, notes = machine.load_state(_record()), {}, []
    for name, target in ours.items():
        if wanted.get(Path(name)) != target and _target(Path(name)) == target:
            os.unlink(name)
            remove_empty_parents(Path(name))
    for link, target in wanted.items():
        if not os.path.lexists(link):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(target, target_is_directory=True)
        if _target(link) == target:
            now[str(link)] = target
        else:
            notes.append(f"Kept your own {link}, so the vault's skill of that name is not linked there.")
    if now != ours:
        machine.save_state(_record(), now)
    return notes


def _target(link: Path) -> str:
    return os.readlink(link) if link.is_symlink() else ""


def _record() -> str:
    return f"{machine.install_dir()}/skill-links"
