"""Guests: the clients that run Claude Code's entries as well as their own."""

import os
import time

from aios_hooks import machine
from aios_hooks.clients.event import Event, Reply
from aios_hooks.clients.registry import CLIENTS, adapter
from aios_hooks.formats.hashing import short_hash
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_REPEAT_SECONDS = 30
_UNKNOWN = (
    "A client that AIOS does not know ran its Claude Code entries. Its sessions are not recorded, and neither the "
    "memory nor the guard may reach it."
)


def guest_that_sent(payload: "dict[str, Any]") -> str:
    """The name of the guest, or nothing if it is not one that we know."""
    for client in CLIENTS:
        if any(mark in payload or mark in os.environ for mark in adapter(client).GUEST_MARKS):
            return client
    return ""


def answer_once(hook: str, event: Event, answer: "Callable[[], Reply | None]") -> Reply | None:
    """A guest sends one payload to each entry that it finds, in turn or at once. Only the first is acted on.

    A call that was stopped is judged each time, since its twin may be a second call and must not slip through.
    """
    fingerprint = short_hash(hook, ascii(event.payload), length=24)
    try:
        # Payloads share 1,024 small files, so none ever has to be cleared away.
        record = machine.open_state(f"{machine.state_dir()}/answered/{fingerprint[:2]}", os.O_RDWR)
        os.lockf(record, os.F_LOCK, 0)
    except OSError:
        return answer()  # twice is better than never
    try:
        is_recent = abs(time.time() - os.fstat(record).st_mtime) < _REPEAT_SECONDS
        last = os.read(record, 100).decode("ascii", "replace") if is_recent else ""
        if last == f"{fingerprint} done":
            return None
        event.is_repeat = last.startswith(fingerprint)
        reply = answer()
        _note(record, f"{fingerprint} {'stop' if reply and reply.decision else 'done'}")
        return reply
    finally:
        os.close(record)


def answer_stranger(hook: str, vault: Vault, project: Project) -> Reply | None:
    """Offer the memory at a start, in case the client reads it, but note none of it as given."""
    if hook != "session-start":
        return None
    from aios_hooks.background import problems
    from aios_hooks.recall.context.start import starting_context

    problems.report(_UNKNOWN)  # this client may show no notice either
    return Reply(context=starting_context(vault, project).text, notice=f"AIOS: {_UNKNOWN}")


def _note(record: int, text: str) -> None:
    try:
        os.pwrite(record, text.encode(), 0)
    except OSError:
        pass  # a full disk must not cost the agent its answer
