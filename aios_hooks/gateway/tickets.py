"""Changes of facts that were asked for inside a sandbox: putting one on a ticket, and applying those in the spool."""

import json
import os
import time
from dataclasses import asdict

from pydantic import BaseModel, Field

from aios_hooks import machine
from aios_hooks.background import handover, problems
from aios_hooks.errors import AiosError, VaultUnavailableError
from aios_hooks.gateway.apply import submit
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.operations import Append, Correct, Forget
from aios_hooks.gateway.routing import route
from aios_hooks.gateway.store.transaction import locked
from aios_hooks.redact.redactor import redact
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


class _Request(BaseModel):
    project: str  # its name in the scope of the repo that the agent works in; empty for the whole scope
    operation: Append | Correct | Forget = Field(discriminator="op")
    again: bool = False


def ticket_for(vault: Vault, project: Project, operation: Append | Correct | Forget, *, again: bool) -> str:
    """A ticket may lie in a checkout for a while, so what looks secret is left out of it."""
    fields = {name: value for name, value in asdict(operation).items() if value}
    fields.update({name: redact(fields[name]) for name in ("text", "cues") if name in fields})
    request = {"project": project.name, "operation": fields, "again": again}
    return handover.issue_ticket(vault, json.dumps(request, ensure_ascii=False, separators=(",", ":")).encode())


def apply_tickets(vault: Vault) -> None:
    """Apply the spool, oldest first. While the vault cannot be written, tickets stay in it."""
    folder = handover.spool_folder(vault)
    with locked(vault):
        entries = {f"{folder}/{name}": machine.load_state(f"{folder}/{name}") for name in machine.names_in(folder)}
        for path in sorted(entries, key=lambda path: entries[path].get("time_spooled", 0)):
            if entries[path] and not os.path.exists(handover.outcome_path(path)):
                said = _apply(vault, **entries[path])
                machine.write_atomically(handover.outcome_path(path), said.encode())
            machine.remove(path)


def _apply(vault: Vault, ticket: str, project: str, checkout: str, time_spooled: float) -> str:
    """Returns what came of it. `project` is the key of the one in which the hook found the ticket."""
    scope, _, name = project.partition("/")
    try:
        request = _Request.model_validate_json(handover.request_in(ticket))
        place = Project(scope, name, checkout)
        if request.project != name:
            place = route(vault, "/", scope, request.project)
        return submit(vault, Caller(model=True), place, request.operation, again=request.again).said()
    except VaultUnavailableError:
        raise
    except (AiosError, ValueError) as error:
        reason = redact(str(error)) if isinstance(error, AiosError) else "Its ticket cannot be read."
        if time.time() - time_spooled > handover.WAIT_SECONDS - 1:  # the agent will not hear of it
            problems.report(f"A change that an agent sent from its sandbox was refused. {reason}")
        return f"Nothing was recorded. {reason}"
