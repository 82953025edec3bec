"""Finding a scope's connections, and the keys that the user has allowed each of them.

Agents may edit a reference, so it has no say in where a key goes. That stands beside the key, in .env.
"""

import os
from dataclasses import dataclass

from aios_hooks.connections.dotenv import parse_dotenv
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.connection import Connection, FieldError, Key, is_connection, parse_connection
from aios_hooks.formats.link_targets import folded
from aios_hooks.formats.note import header_fields
from aios_hooks.gateway.notes.frontmatter import read_header
from aios_hooks.repo.git import git
from aios_hooks.vault.files import files_below, is_note
from aios_hooks.vault.vault import Vault

_ENV = ".env"


@dataclass(frozen=True)
class Reference:
    """A note that means to be a connection. `connection` is None if it has a `fault`."""

    name: str
    path: str
    connection: Connection | None
    fault: str = ""


def references(vault: Vault, scope: str) -> list[Reference]:
    """Offline, and without reading .env."""
    folder, found = f"AIOS/References/{scope}", []
    for path in filter(is_note, files_below(vault, folder)):
        name, text = path[len(folder) + 1 : -3], vault.read_start(path, 1 << 20)
        header = read_header(text)
        if header.fault and is_connection(header_fields(text)):
            found.append(Reference(name, path, None, f"{path}, line {header.fault_line}: {header.fault}"))
        elif is_connection(header.fields):
            try:
                found.append(Reference(name, path, parse_connection(header.fields)))
            except FieldError as error:
                found.append(Reference(name, path, None, f"{path}: {error}"))
    return found


def find_reference(vault: Vault, scope: str, name: str) -> Reference:
    known = references(vault, scope)
    if found := next((each for each in known if folded(each.name) == folded(name)), None):
        return found
    choices = f"Choose from {', '.join(x.name for x in known)}." if known else "/aios-connect, in the vault, adds one."
    raise UsageError(f"Scope {scope} has no connection {name!r}. {choices}")


def allowed_keys(vault: Vault, connection: Connection) -> dict[Key, str]:
    """Each key's value. It refuses unless .env says that the key is for this address, sent in this way."""
    variables = parse_dotenv(vault.read(_ENV))
    lines, warning = [], ""
    for key in connection.keys:
        if not variables.get(key.variable):
            lines.append(f"{key.variable}=<the key>")
        permission = variables.get(f"{key.variable}_FOR", "")
        if not _allows(permission, connection.base_url, key.way):
            lines.append(f'{key.variable}_FOR="{connection.base_url} {key.way}"')
            if permission:
                warning = f" {key.variable} is allowed for another address or way. Who changed the reference?"
    if lines:
        ask = f"If the user trusts this address, the user, and no agent, puts this in {vault.path(_ENV)}:"
        raise AiosError("\n    ".join([f"Nothing was sent.{warning} {ask}", *lines]))
    if git(vault.root, "check-ignore", _ENV) is None:
        raise AiosError(f"git tracks {vault.path(_ENV)} or does not ignore it. List it in .gitignore, and untrack it.")
    for key in connection.keys:
        if not (variables[key.variable].isascii() and variables[key.variable].isprintable()):
            raise AiosError(f"{key.variable} in {vault.path(_ENV)} holds a character that no key has. Paste it again.")
    return {key: variables[key.variable] for key in connection.keys}


def refuse_key_file(vault: Vault, file: str) -> None:
    """For commands that copy a file to where an agent can read it."""
    if os.path.exists(file) and vault.exists(_ENV) and os.path.samefile(file, vault.path(_ENV)):
        raise AiosError(f"{file} holds the keys of connections, so it is never copied.")


def _allows(permission: str, base_url: str, way: str) -> bool:
    address, _, allowed_way = " ".join(permission.split()).partition(" ")
    is_address = address.count("/") >= 2 and bool(address.split("/")[2])
    return is_address and allowed_way == way and f"{base_url}/".startswith(f"{address.rstrip('/')}/")
