"""Who is asking."""

import os
import sys
from dataclasses import dataclass

from aios_hooks.clients.registry import adapters
from aios_hooks.errors import UsageError
from aios_hooks.formats.text import composed
from aios_hooks.vault.layout import is_name


@dataclass(frozen=True)
class Caller:
    client: str = "cli"
    local: bool = True  # the CLI and hooks, which need no grant
    person: bool = False  # typing at a terminal
    model: bool = False  # known to be a model, whose rules, and corrections of the user, wait for review


def command_line() -> Caller:
    model = any(os.environ.get(name) for client in adapters() for name in client.SHELL_VARIABLES)
    return Caller(person=not model and sys.stdin is not None and sys.stdin.isatty(), model=model)


def named_client(name: str, *, model: bool) -> Caller:
    """A caller that has only what it was granted, whatever its name."""
    return Caller(client_name(name), local=False, model=model)


def client_name(name: str) -> str:
    if not is_name(name := composed(name).strip().lower()):
        raise UsageError("A client's name is up to 64 letters, digits, dots, dashes and underscores, such as cursor.")
    return name
