"""Removing all that AIOS put on this machine, except the vault."""

import os
import shutil
from pathlib import Path

from aios_hooks import machine
from aios_hooks.background.scheduled_job import read_job
from aios_hooks.clients.claude.plugin import PLUGIN, is_in_plugin_data, is_plugin_enabled
from aios_hooks.errors import AiosError
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.setup.empty_folders import remove_empty_parents
from aios_hooks.setup.git_hook import remove_git_hook
from aios_hooks.setup.launcher import command_link
from aios_hooks.setup.recipes import remove_installed_files
from aios_hooks.setup.schedule.install import keys_path, remove_job
from aios_hooks.setup.wiring.repo_files import RepoFiles
from aios_hooks.setup.wiring.skill_links import unlink_skills
from aios_hooks.vault.vault import find_vault


def uninstall() -> list[str]:
    """The vault's rows stay, since another machine may share them. Without hook entries they do nothing here."""
    vault = find_vault()
    folders = [Path(machine.install_dir()), Path(machine.state_dir()), Path(machine.config_dir())]
    for folder in folders:
        if Path(vault.root).is_relative_to(folder.resolve()):
            raise AiosError(f"The vault is inside {folder}, which would be removed. Move it out first.")
    notes = []
    if job := read_job():
        remove_job(job)
        notes.append(f"Removed the {job.scheduler} job.")
    for root in RepoFiles.wired_roots():
        try:
            files = RepoFiles(vault, root)
            files.unwire(files.unwiring())
            notes.append(f"Removed the hooks from {root}.")
        except (AiosError, OSError) as error:
            notes.append(f"Left the hook entries in {root}, where they now do nothing: {error}")
    unlink_skills()
    remove_installed_files()
    if checkout_at(vault.root):
        remove_git_hook(VaultGit(vault.root))
    link, installed = command_link(), folders[0]
    private = link.is_symlink() and link.resolve().is_relative_to(installed.resolve())
    from_plugin = is_in_plugin_data(link)
    if private or from_plugin or (link.is_symlink() and (installed / "linked").exists()):
        link.unlink()
        remove_empty_parents(link)
    if os.path.isdir(machine.snapshots_dir()):
        shutil.rmtree(os.path.realpath(machine.snapshots_dir()))  # even behind a link: they hold `.env` files
        notes.append("Removed the snapshots of unsaved work.")
    for folder in filter(os.path.isdir, folders):
        _remove(folder)
    if os.path.lexists(keys_path()):
        notes.append(f"Kept your own {keys_path()}, which may hold a key.")
    if from_plugin or is_plugin_enabled():
        notes.append(f"Now run `claude plugin uninstall {PLUGIN}`, or the plugin will set AIOS up again.")
    if not private and not from_plugin:
        notes.append("The package is left to the tool that installed it, as in `pipx uninstall aios-hooks`.")
    return [*notes, f"AIOS is removed. Your vault stays at {vault.root}."]


def _remove(folder: Path) -> None:
    """What a link leads to, as in a dotfiles repo, is the user's. So is the file of keys that they wrote."""
    keys = Path(keys_path())
    if folder.is_symlink():
        folder.unlink()
    elif folder == keys.parent and os.path.lexists(keys):
        for path in set(folder.iterdir()) - {keys}:
            if path.is_dir():
                _remove(path)
            else:
                path.unlink()
    else:
        shutil.rmtree(folder)
    remove_empty_parents(folder)
