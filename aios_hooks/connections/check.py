"""Testing a scope's connections. Only `check_connection` uses the network."""

from aios_hooks.connections.outbound import make_call
from aios_hooks.connections.references import Reference, allowed_keys
from aios_hooks.errors import AiosError
from aios_hooks.vault.vault import Vault


def obstacle(vault: Vault, reference: Reference) -> str:
    """What keeps the connection from being used on this machine; empty if nothing does."""
    if not reference.connection:
        return reference.fault
    try:
        allowed_keys(vault, reference.connection)
    except AiosError as error:
        return str(error)
    return ""


def check_connection(vault: Vault, reference: Reference) -> str:
    """Make its one harmless call. Returns the fault; empty if there is none."""
    if not reference.connection:
        return reference.fault
    if not reference.connection.check:
        return f"{reference.path} lists no GET call without a placeholder. Add one, such as `me: GET /me`."
    try:
        return make_call(vault, reference, reference.connection.check, {}).fault
    except AiosError as error:
        return str(error)
