"""Having `journal.py` finish a dead writer's work, for a command that looks at the vault before it takes the lock."""

import os

from aios_hooks.errors import AiosError
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.vault.vault import Vault


def recovered(vault: Vault) -> Vault:
    """The vault, with no write left half done. It loads nothing heavy unless there is one."""
    checkout = checkout_at(vault.root)
    if not checkout or not any(
        os.path.lexists(f"{checkout.git_dir}/aios/{x}") for x in ("journal", "undoing", "pending")
    ):
        return vault
    from aios_hooks.gateway.store.transaction import locked

    try:
        with locked(vault):
            return Vault(vault.root)
    except AiosError:
        return vault  # a read can go on, and a write will meet the same fault and tell of it
