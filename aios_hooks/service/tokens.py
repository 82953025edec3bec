"""Bearer tokens, one for each client. Only a hash is kept, on this machine, so a copy of the vault opens nothing."""

import hashlib
import hmac
import os
import secrets
from pathlib import Path

from aios_hooks import machine
from aios_hooks.vault.vault import Vault


def issue(vault: Vault, client: str) -> str:
    """It replaces the client's earlier token."""
    token = f"aios_{secrets.token_hex(32)}"
    machine.write_atomically(str(_folder(vault) / client), _hashed(token))
    return token


def withdraw(vault: Vault, client: str) -> None:
    machine.remove(str(_folder(vault) / client))


def holders(vault: Vault) -> list[str]:
    return machine.names_in(str(_folder(vault)))


def holder_of(vault: Vault, token: str) -> str | None:
    wanted = _hashed(token)
    for client in holders(vault):
        try:
            if hmac.compare_digest((_folder(vault) / client).read_bytes(), wanted):
                return client
        except OSError:
            continue  # withdrawn meanwhile
    return None


def _hashed(token: str) -> bytes:
    """A token is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(token.encode("utf-8", "replace")).hexdigest().encode()


def _folder(vault: Vault) -> Path:
    """With the configuration, since state may be deleted at any time."""
    return Path(machine.config_dir(), "tokens", os.path.basename(vault.state))
