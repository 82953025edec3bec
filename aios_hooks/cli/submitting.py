"""Sending one change of a fact to the gateway, or to the hooks when an agent's sandbox keeps the vault read-only."""

import os
import sys

from aios_hooks.background import handover
from aios_hooks.errors import ReadOnlyError
from aios_hooks.gateway.apply import submit
from aios_hooks.gateway.caller import command_line
from aios_hooks.gateway.operations import Append, Correct, Forget, Outcome
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault


def submit_or_hand_over(
    vault: Vault, place: Project, operation: Append | Correct | Forget, *, again: bool = False
) -> Outcome:
    caller = command_line()
    try:
        return submit(vault, caller, place, operation, again=again)
    except ReadOnlyError:
        from aios_hooks.gateway.tickets import ticket_for

        here = project_at(vault, os.getcwd())
        ticket = ticket_for(vault, place, operation, again=again)
        if not (ticket and caller.model and here and here.scope == place.scope):
            raise
    if handover.leave_in_checkout(here.checkout, ticket):
        return Outcome("queued", "", "")
    print(ticket, file=sys.stderr)
    return Outcome("sent", "", "")
