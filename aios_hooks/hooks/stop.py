"""Stop, after every turn. It answers nothing: any context here would make the model go on."""

from aios_hooks.clients.event import Event, Reply
from aios_hooks.hooks.turns import capture
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def handle(event: Event, vault: Vault, project: Project) -> Reply | None:
    if event.agent_id:  # Copilot CLI calls it for a subagent too, in the middle of the turn
        return None
    return Reply(did=capture(event, vault, project))
