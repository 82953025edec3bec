"""The boundary of every hook: `hook NAME [CLIENT]`, with the payload on standard input.

It always exits 0, because clients take other codes as an order to block. A hook is the module of its name, with
`handle(event, vault, project) -> Reply | None`, called only in a wired repo.
"""

import gc
import os
import sys

from aios_hooks.background import ENGINE_VARIABLE
from aios_hooks.clients.event import Event, Reply
from aios_hooks.clients.registry import CLIENTS, DEFAULT_CLIENT, adapter, dialect
from aios_hooks.errors import AiosError
from aios_hooks.formats import fastjson
from aios_hooks.hooks import sandboxed
from aios_hooks.hooks.account import account
from aios_hooks.hooks.side_step import SideStep
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import chosen_root, find_vault, open_vault

MAX_PAYLOAD_BYTES = 32 << 20
# A second entry for one hook, for a client in which a change to the first would void its approval.
_SAME_HOOK = {"pre-mcp-tool": "pre-tool"}


def main() -> None:
    gc.disable()  # a hook makes few cycles, and ends at once
    hook, client = [*sys.argv[1:3], DEFAULT_CLIENT, DEFAULT_CLIENT][:2]
    try:
        # A name that is not known comes from a teammate's newer AIOS.
        if client in CLIENTS and hook in adapter(client).HOOKS and not os.environ.get(ENGINE_VARIABLE):
            try:
                reply = _run(_SAME_HOOK.get(hook, hook), client)
            except Exception as error:
                from aios_hooks.hooks.failure import after_failure

                reply = after_failure(hook, error)
            if reply:
                sys.stdout.write(dialect(client).render(hook, reply))
                sys.stdout.flush()
    finally:
        os._exit(0)  # also skips the interpreter's clean-up, which the agent would wait for


def _run(hook: str, client: str) -> Reply | None:
    data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
    event = _event(client, data)
    if event and event.unwired:
        return None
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
    name = f"aios_hooks.hooks.{hook.replace('-', '_')}"
    __import__(name)
    outcomes = sandboxed.collect(hook, event, vault, project)
    reply = sandboxed.with_outcomes(sys.modules[name].handle(event, vault, project), outcomes)
    with SideStep("Keeping the account of hooks"):
        account(hook, event, vault, project, reply)
    return reply


def _event(client: str, data: bytes) -> Event | None:
    try:
        payload = fastjson.loads(data.decode("utf-8", "replace")) if len(data) <= MAX_PAYLOAD_BYTES else None
    except ValueError:
        return None
    if not isinstance(payload, dict):
        return None
    event = dialect(client).parse(payload)
    event.client, event.cwd = client, event.cwd or os.getcwd()
    return event
