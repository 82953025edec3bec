"""Tickets by which `aios`, inside an agent's sandbox, hands a change of a fact to the hooks, which run outside it.

A ticket is left as a file in the checkout. Where that is read-only too, it is printed, and the hook after the command
finds it in the output. A clone can hold any file and a command can print any text, so a ticket is signed with a key
that only this machine has, and is taken once. Hooks move tickets to the spool, from which a command applies them.
"""

import os

from aios_hooks import machine
from aios_hooks.vault.vault import Vault

FOLDER = ".aios-pending"
PREFIX = "aios-ticket:"
MAX_BYTES = 1 << 18
WAIT_SECONDS = 4  # how long a hook waits for the outcome, of the five that it may have


def make_key() -> None:
    if not _key():
        machine.write_atomically(_key_path(), os.urandom(32).hex().encode())


def issue_ticket(vault: Vault, request: bytes) -> str:
    """One word that holds `request`. Empty on a machine with no key, which has no hooks either."""
    import base64

    body = f"{os.urandom(4).hex()}.{base64.urlsafe_b64encode(request).decode()}"
    signature = _signature(vault, body)
    return signature and f"{PREFIX}{signature}.{body}"


def request_in(ticket: str) -> bytes:
    import base64

    return base64.urlsafe_b64decode(ticket.rpartition(".")[2])


def leave_in_checkout(checkout: str, ticket: str) -> bool:
    """Save the ticket where the next hook looks, out of git's sight. False if that cannot be done."""
    import time

    folder = f"{checkout}/{FOLDER}"
    if os.path.islink(folder):
        return False
    try:
        machine.write_atomically(f"{folder}/.gitignore", b"*\n")
        machine.write_atomically(f"{folder}/{time.time_ns()}-{os.getpid()}", ticket.encode())
    except OSError:
        return False
    return True


def spool_tickets(vault: Vault, project_key: str, checkout: str, output: str) -> list[str]:
    """Move the true tickets in the checkout and in a command's output to the spool. Returns their paths there."""
    folder = f"{checkout}/{FOLDER}"
    spooled = []
    if not os.path.islink(folder):
        for name in machine.names_in(folder):
            ticket = _read_ticket(f"{folder}/{name}")
            if _is_signed(vault, ticket):
                spooled.append(_spool(vault, project_key, checkout, ticket))
                machine.remove(f"{folder}/{name}")
    if spooled:
        _remove_if_empty(folder)
    for rest in output.split(PREFIX)[1:]:
        ticket = PREFIX + "".join(rest.split(maxsplit=1)[:1])
        if _is_signed(vault, ticket):
            spooled.append(_spool(vault, project_key, checkout, ticket))
    return list(filter(None, spooled))


def spool_folder(vault: Vault) -> str:
    return f"{vault.state}/spool/waiting"


def outcome_path(spooled: str) -> str:
    """The file that says what came of a spooled ticket. It stays, so that the ticket is never taken again."""
    folder, name = os.path.split(spooled)
    return f"{os.path.dirname(folder)}/done/{name}"


def _spool(vault: Vault, project_key: str, checkout: str, ticket: str) -> str:
    """The ticket's path in the spool; empty if it was applied before."""
    import time

    path = f"{spool_folder(vault)}/{ticket.removeprefix(PREFIX).partition('.')[0]}"
    if os.path.exists(outcome_path(path)):
        return ""
    if not os.path.exists(path):
        entry = {"ticket": ticket, "project": project_key, "checkout": checkout, "time_spooled": time.time()}
        machine.save_state(path, entry)
    return path


def _read_ticket(path: str) -> str:
    if os.path.islink(path) or not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return file.read(MAX_BYTES).decode("ascii", "replace")
    except FileNotFoundError:
        return ""  # another hook took it


def _remove_if_empty(folder: str) -> None:
    if machine.names_in(folder):
        return
    try:
        machine.remove(f"{folder}/.gitignore")
        os.rmdir(folder)
    except OSError:
        pass  # a new ticket is on its way


def _is_signed(vault: Vault, ticket: str) -> bool:
    import hmac

    signature, _, body = ticket.removeprefix(PREFIX).partition(".")
    return bool(signature) and ticket.isascii() and hmac.compare_digest(signature, _signature(vault, body))


def _signature(vault: Vault, body: str) -> str:
    import hmac

    key = _key()
    return key and hmac.digest(key.encode(), os.fsencode(f"{vault.root}\n{body}"), "sha256")[:12].hex()


def _key() -> str:
    return "".join(machine.read_log(_key_path()))


def _key_path() -> str:
    return f"{machine.install_dir()}/ticket-key"
