"""Having the facts recorded that an agent sent from inside its sandbox."""

import os
import time

from aios_hooks import machine
from aios_hooks.background import handover
from aios_hooks.clients.event import Event, Reply
from aios_hooks.hooks.side_step import SideStep
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_AFTER_A_CALL = ("post-tool", "tool-failed")
_SECONDS = 300  # longer than any wait for the vault's lock


def collect(hook: str, event: Event, vault: Vault, project: Project) -> str:
    """Take the tickets that a command left, and have them applied. Returns what to tell the agent."""
    with SideStep("Recording a fact from a sandbox"):
        spooled = handover.spool_tickets(vault, project.key, project.checkout, event.output)
        is_left_over = hook in ("session-start", "stop") and machine.names_in(handover.spool_folder(vault))
        if spooled or is_left_over:
            _start_applying(vault)
        if hook in _AFTER_A_CALL:
            return _outcomes(spooled)
    return ""


def with_outcomes(reply: Reply | None, outcomes: str) -> Reply | None:
    if not outcomes:
        return reply
    reply = reply or Reply()
    reply.context = "\n".join(filter(None, [outcomes, reply.context]))
    return reply


def _start_applying(vault: Vault) -> None:
    """This is the agent's own command, so it runs even where background work is switched off."""
    from aios_hooks.background import spawn

    env = {**os.environ, spawn.VARIABLE: str(_SECONDS), "AIOS_VAULT": vault.root}
    spawn.start_detached([*spawn.aios_argv(), "apply-tickets"], env)


def _outcomes(spooled: list[str]) -> str:
    deadline = time.monotonic() + handover.WAIT_SECONDS
    while any(map(os.path.exists, spooled)) and time.monotonic() < deadline:
        time.sleep(0.02)
    lines = []
    for path in spooled:
        outcome = " ".join(machine.read_log(handover.outcome_path(path)))
        lines.append(f"AIOS: {outcome or 'The change is kept, and goes into the vault as soon as that is free.'}")
    return "\n".join(lines)
