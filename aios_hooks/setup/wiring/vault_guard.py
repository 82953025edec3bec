"""Switching the guard on for an agent that is started in the vault itself."""

from pathlib import Path

from aios_hooks import machine
from aios_hooks.clients.registry import DEFAULT_CLIENT, adapter
from aios_hooks.errors import AiosError
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.policy.committed_links import refuse_committed_link
from aios_hooks.setup.wiring.hook_entries import with_entries
from aios_hooks.vault.vault import Vault

_CLIENT = adapter(DEFAULT_CLIENT)
_HOOKS = ("pre-tool",)


def share_guard(transaction: Transaction) -> None:
    """In the vault's history, so that a clone is guarded too. `guard_locally` tells of a file that is not JSON."""
    text = transaction.read(_CLIENT.SETTINGS)
    try:
        wanted = with_entries(text, _CLIENT.SETTINGS, DEFAULT_CLIENT, _HOOKS)
    except AiosError:
        return
    if wanted != text:
        transaction.write(_CLIENT.SETTINGS, wanted)


def guard_locally(vault: Vault) -> list[str]:
    """For a client started in a subfolder. Returns what to tell the user."""
    try:
        for name in (_CLIENT.SETTINGS, _CLIENT.LOCAL_SETTINGS):
            refuse_committed_link(Path(vault.root), Path(vault.path(name)))
            text = vault.read(name)
            wanted = with_entries(text, vault.path(name), DEFAULT_CLIENT, _HOOKS)
            if wanted != text and name == _CLIENT.LOCAL_SETTINGS and _is_ignored(vault):
                machine.write_atomically(vault.path(name), wanted.encode())
    except AiosError as error:
        return [f"The guard is off for agents started in the vault. {error}"]
    return []


def _is_ignored(vault: Vault) -> bool:
    return Path(_CLIENT.LOCAL_SETTINGS).name in vault.read(".gitignore")
