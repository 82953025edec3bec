"""The boundary of every hook: from a client's payload to the reply, whatever fails.

A hook is the module of its name, with `handle(event, vault, project) -> Reply | None`, called only in a wired repo.
"""

import os
import sys

from aios_hooks.background import ENGINE_VARIABLE
from aios_hooks.clients.claude.dialect import is_foreign
from aios_hooks.clients.event import Event, Reply
from aios_hooks.clients.registry import CLIENTS, DEFAULT_CLIENT, adapter, dialect
from aios_hooks.errors import AiosError
from aios_hooks.formats import fastjson
from aios_hooks.hooks import sandboxed
from aios_hooks.hooks.account import account
from aios_hooks.hooks.side_step import SideStep
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault, chosen_root, find_vault, open_vault

MAX_PAYLOAD_BYTES = 32 << 20
# A second entry for one hook, for a client in which a change to the first would void its approval.
_SAME_HOOK = {"pre-mcp-tool": "pre-tool"}


def answer_client(arguments: list[str]) -> str:
    """What to print for `hook NAME [CLIENT]`."""
    hook, client = [*arguments, DEFAULT_CLIENT, DEFAULT_CLIENT][:2]
    # A name that is not known comes from a teammate's newer AIOS.
    if client in CLIENTS and hook in adapter(client).HOOKS and not os.environ.get(ENGINE_VARIABLE):
        return _answer(hook, client)
    return ""


def _answer(hook: str, client: str) -> str:
    """What to print, in the dialect of the client that is really calling."""
    try:
        data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
        event = _event(client, data)
        client = event.client if event else client
        if event and (event.unwired or hook not in adapter(client).HOOKS):
            return ""
        name = _hook_for(hook, event)
        if event and adapter(client).GUEST_MARKS:
            from aios_hooks.hooks.guests import answer_once

            reply = answer_once(name, event, lambda: _run(name, event, data))
        else:
            reply = _run(name, event, data)
    except Exception as error:
        from aios_hooks.hooks.failure import after_failure

        reply = after_failure(hook, error)
    return dialect(client).render(hook, reply) if reply else ""


def _hook_for(entry: str, event: Event | None) -> str:
    if entry == "post-tool" and event and event.failed_unnoticed:
        return "tool-failed"
    return _SAME_HOOK.get(entry, entry)


def _run(hook: str, event: Event | None, data: bytes) -> Reply | None:
    vault = find_vault()
    if not vault.exists():
        if chosen_root():
            open_vault()
        return None
    if hook == "pre-tool" and (event or len(data) > MAX_PAYLOAD_BYTES):
        from aios_hooks.hooks import pre_tool

        return pre_tool.run(event, vault)
    if hook in ("post-tool", "tool-failed") and event:
        from aios_hooks.hooks.guarding.undo import after_call

        # Word of lost work comes alone, and wherever the call has left the agent.
        with SideStep("Looking for lost work"):
            if loss := after_call(event):
                return loss
    project = project_at(vault, event.cwd if event else os.getcwd())
    if not project and event and hook == "session-start":
        from aios_hooks.hooks.unwired_repo import notice_of_unwired_repo

        return notice_of_unwired_repo(vault, event)
    if not project or len(data) > MAX_PAYLOAD_BYTES:
        return None
    if not event:
        raise AiosError(f"The {hook} hook did nothing: its input was not a JSON object.")
    reply = _handle(hook, event, vault, project)
    with SideStep("Keeping the account of hooks"):
        account(hook, event, vault, project, reply)
    return reply


def _handle(hook: str, event: Event, vault: Vault, project: Project) -> Reply | None:
    if event.from_stranger:
        from aios_hooks.hooks.guests import answer_stranger

        return answer_stranger(hook, vault, project)
    name = f"aios_hooks.hooks.{hook.replace('-', '_')}"
    __import__(name)
    outcomes = sandboxed.collect(hook, event, vault, project)
    return sandboxed.with_outcomes(sys.modules[name].handle(event, vault, project), outcomes)


def _event(client: str, data: bytes) -> Event | None:
    if len(data) > MAX_PAYLOAD_BYTES or (payload := fastjson.object_in(data)) is None:
        return None
    sender = client
    if client == DEFAULT_CLIENT and is_foreign(payload):
        from aios_hooks.hooks.guests import guest_that_sent

        sender = guest_that_sent(payload)
    event = dialect(sender or client).parse(payload)
    event.client, event.from_stranger = sender or client, not sender
    event.cwd = event.cwd or os.getcwd()
    return event
