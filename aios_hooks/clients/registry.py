"""Finding one part of a client's adapter by name, without loading the rest. `protocol.py` describes the parts."""

import os
import sys

from aios_hooks.errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.capture.transcript import RecordReader
    from aios_hooks.clients.protocol import Dialect, History, Memory, Permissions, SessionDatabase, Traits, Wiring

CLIENTS = (
    "claude",
    "codex",
    "gemini",
    "copilot",
    "opencode",
    "cursor",
)
# It is wired when no client is named, its entries name no client, and the vault's own recipes are written for it.
DEFAULT_CLIENT = CLIENTS[0]


def adapter(client: str) -> "Traits":
    traits: Traits = _module(client, "")
    return traits


def adapters() -> "list[Traits]":
    return [adapter(client) for client in CLIENTS]


def dialect(client: str) -> "Dialect":
    part: Dialect = _module(client, ".dialect")
    return part


def record_reader(client: str) -> "RecordReader":
    reader: RecordReader = _module(client, ".transcript").read_record
    return reader


def database_of(transcript: str) -> "SessionDatabase | None":
    """The reader for a transcript that is no file, but a session in a client's database."""
    if not transcript.rpartition("/")[0].endswith(".db") or os.path.isfile(transcript):
        return None
    return next(filter(None, (_optional_module(client, "database") for client in CLIENTS)), None)


def history(client: str) -> "History":
    part: History = _module(client, ".history")
    return part


def wiring(client: str) -> "Wiring":
    part: Wiring = _module(client, ".wiring")
    return part


def memory(client: str) -> "Memory | None":
    part: Memory | None = _optional_module(client, "memory")
    return part


def permissions(client: str) -> "Permissions | None":
    part: Permissions | None = _optional_module(client, "permissions")
    return part


def _optional_module(client: str, name: str) -> "Any":
    if not os.path.exists(f"{os.path.dirname(__file__)}/{client}/{name}.py"):
        return None
    return _module(client, f".{name}")


def _module(client: str, part: str) -> "Any":
    if client not in CLIENTS:
        raise UsageError(f"Unknown client {client!r}. Choose from {', '.join(CLIENTS)}.")
    name = f"aios_hooks.clients.{client}{part}"
    __import__(name)
    return sys.modules[name]
