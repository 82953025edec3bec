"""What commands share: options, reading input, and printing."""

import json
import os
import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from aios_hooks.errors import UsageError
from aios_hooks.formats.text import decode
from aios_hooks.gateway.routing import route
from aios_hooks.gateway.store.recovery import recovered
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import MAX_NOTE_BYTES, Vault, open_vault

ScopeOption = Annotated[
    str, typer.Option("--scope", metavar="NAME", help="The scope, outside a wired repo.", show_default=False)
]
ProjectOption = Annotated[
    str, typer.Option("--project", metavar="NAME", help="The project, outside a wired repo.", show_default=False)
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")]


def routed(scope: str, project: str) -> tuple[Vault, Project]:
    """The vault, and the project at hand: a whole scope when no project is wired here or named."""
    vault = recovered(open_vault())
    return vault, route(vault, os.getcwd(), scope, project)


def named_or_wired(vault: Vault, scope: str, project: str = "") -> Project | None:
    """For a command that, given no place, goes over the whole vault."""
    return route(vault, os.getcwd(), scope, project) if scope or project else project_at(vault, os.getcwd())


def scopes_at_hand(vault: Vault, scope: str, project: str = "") -> list[str]:
    place = named_or_wired(vault, scope, project)
    return [place.scope] if place else [each.name for each in vault.scopes]


def text_from(argument: str) -> str:
    """The argument, or standard input for `-`. Both are UTF-8, whatever the locale."""
    return file_text("-") if argument == "-" else decode(os.fsencode(argument), "The text")


def file_text(name: str) -> str:
    """A file's text, or standard input's for `-`."""
    label = "Standard input" if name == "-" else name
    data = file_bytes(name, label, MAX_NOTE_BYTES + 1)
    if len(data) > MAX_NOTE_BYTES:
        raise UsageError(f"{label} is over the limit of 10 MB.")
    return decode(data, label)


def file_bytes(name: str, label: str, limit: int) -> bytes:
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
            return file.read(limit)
    except OSError as error:
        raise UsageError(f"{label} cannot be read: {error.strerror}.") from None


def show(value: object, lines: Iterable[str], *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(value, ensure_ascii=False, indent=2))
    else:
        for line in lines:
            print(line)


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        print(f"aios: {message}", file=sys.stderr)
