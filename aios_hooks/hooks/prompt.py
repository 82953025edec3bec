"""UserPromptSubmit: the local time, what is overdue, and the memory that this prompt calls for."""

import time

from aios_hooks.capture.given import Given
from aios_hooks.capture.receipts import PROMPT
from aios_hooks.clients.event import Event, Reply
from aios_hooks.hooks.indexing import keep_index_fresh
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
    known = given.keys()
    clock = vault.setting("hooks.clock", project)
    # Our own commands fetch what they need.
    routing = vault.setting("hooks.prompt", project) and not prompt.startswith("/aios-")
    if not (clock or routing):
        return None
    notes = read_fact_notes(vault, project)
    lines = [line for line in _clock(vault, project, notes) if line not in known] if clock else []
    given.mark(lines)
    if routing:
        from aios_hooks.recall.router.route import route_prompt

        routed = route_prompt(vault, project, prompt, known, notes)
        lines += [routed.text] if routed.text else []
        given.add(routed.keys, PROMPT, prompt)
        keep_index_fresh(vault, project.scope)
    return Reply(context="\n".join(lines)) if lines else None


def _clock(vault: Vault, project: Project, notes: dict[str, str]) -> list[str]:
    from aios_hooks.recall.context.overdue import overdue_line

    return list(filter(None, [time.strftime("Local time: %a %Y-%m-%d %H:%M %Z"), overdue_line(vault, project, notes)]))
