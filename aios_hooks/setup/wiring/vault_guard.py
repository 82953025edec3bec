"""Switching the guard on for an agent that is started in the vault itself."""

from pathlib import Path

from aios_hooks import machine
from aios_hooks.clients import claude
from aios_hooks.errors import AiosError
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.setup.wiring.hook_entries import with_entries
from aios_hooks.vault.vault import Vault

_HOOKS = ("pre-tool",)


def share_guard(transaction: Transaction) -> None:
    """In the vault's history, so that a clone is guarded too. `guard_locally` tells of a file that is not JSON."""
    text = transaction.read(claude.SETTINGS)
    try:
        wanted = with_entries(text, claude.SETTINGS, "claude", _HOOKS)
    except AiosError:
        return
    if wanted != text:
        transaction.write(claude.SETTINGS, wanted)


def guard_locally(vault: Vault) -> list[str]:
    """For a client started in a subfolder. Returns what to tell the user."""
    try:
        for name in (claude.SETTINGS, claude.LOCAL_SETTINGS):
            text = vault.read(name)
            wanted = with_entries(text, vault.path(name), "claude", _HOOKS)
            if wanted != text and name == claude.LOCAL_SETTINGS and _is_ignored(vault):
                machine.write_atomically(vault.path(name), wanted.encode())
    except AiosError as error:
        return [f"The guard is off for agents started in the vault. {error}"]
    return []


def _is_ignored(vault: Vault) -> bool:
    return Path(claude.LOCAL_SETTINGS).name in vault.read(".gitignore")
