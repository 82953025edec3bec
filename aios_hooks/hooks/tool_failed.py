"""PostToolUseFailure: give the facts that quote the error, and tell an agent that is going round in circles."""

from aios_hooks.clients.event import Event, Reply
from aios_hooks.hooks import giving
from aios_hooks.hooks.guarding.state import GuardState
from aios_hooks.hooks.touched import Touched
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_STUCK_AT = 3


def handle(event: Event, vault: Vault, project: Project) -> Reply | None:
    if event.payload.get("is_interrupt") or not event.error:  # Gemini CLI has one event for both outcomes
        return None
    touched = Touched(event, project)
    parts = [
        _warning_if_stuck(event, vault),
        giving.facts_at_error(event, vault, project, touched),
        giving.facts_at_paths(event, vault, project, touched),
    ]
    return giving.reply_with(parts, event, vault, project)


def _warning_if_stuck(event: Event, vault: Vault) -> str:
    failures = GuardState(event, vault).count_failure()
    if failures % _STUCK_AT:
        return ""
    return (
        f"AIOS: this same call has failed {failures} times with the same error, and nothing has changed in "
        "between. Change approach: read the error, test what you assume, or ask the user."
    )
