"""UserPromptSubmit: the local time, what is overdue, and the memory that this prompt calls for."""

import time

from aios_hooks.capture.given import Given
from aios_hooks.capture.receipts import PROMPT
from aios_hooks.clients.event import Event, Reply
from aios_hooks.hooks import giving
from aios_hooks.hooks.indexing import keep_index_fresh
from aios_hooks.recall.places.folders import in_checkout
from aios_hooks.vault.fact_texts import read_fact_notes
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

# Prompts that the client writes itself.
_SYNTHETIC = ("<task-notification>", "<local-command-", "<system-reminder>")


def handle(event: Event, vault: Vault, project: Project) -> Reply | None:
    prompt = event.prompt.lstrip()
    if event.agent_id or prompt.startswith(_SYNTHETIC):
        return None
    given = Given(vault, project, event.session)
    notes = read_fact_notes(vault, project)
    parts = []
    if vault.setting("hooks.clock", project):
        parts.append(_time_and_overdue(vault, project, given, notes))
    # Our own commands fetch what they need.
    if vault.setting("hooks.prompt", project) and not prompt.startswith("/aios-"):
        parts.append(_routed_memory(event, vault, project, given, notes))
        parts.append(giving.precedent_at_prompt(event, vault, project))
    return giving.reply_with(parts, event, vault, project)


def _time_and_overdue(vault: Vault, project: Project, given: Given, notes: dict[str, str]) -> str:
    """Each of the two lines is given only when it has changed."""
    from aios_hooks.recall.context.overdue import overdue_line

    known = given.keys()
    lines = [time.strftime("Local time: %a %Y-%m-%d %H:%M %Z"), overdue_line(vault, project, notes)]
    new_lines = [line for line in lines if line and line not in known]
    given.mark(new_lines)
    return "\n".join(new_lines)


def _routed_memory(event: Event, vault: Vault, project: Project, given: Given, notes: dict[str, str]) -> str:
    from aios_hooks.recall.router.route import route_prompt

    prompt = event.prompt.lstrip()
    routed = route_prompt(vault, project, prompt, given.keys(), notes, in_checkout(project, event.cwd))
    given.mark([key for key in routed.keys if key not in routed.fact_ids])
    given.add(routed.fact_ids, PROMPT, prompt)
    keep_index_fresh(vault, project.scope)
    return routed.text
