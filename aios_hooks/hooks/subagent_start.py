"""SubagentStart: a subagent gets no SessionStart, so give it the rules and gotchas here."""

from aios_hooks.capture.given import Given
from aios_hooks.capture.receipts import SUBAGENT
from aios_hooks.capture.session import session_key
from aios_hooks.capture.trail import Trail
from aios_hooks.clients.event import Event, Reply
from aios_hooks.recall.context.start import build_context
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_LIMIT = 4000


def handle(event: Event, vault: Vault, project: Project) -> Reply | None:
    if vault.setting("hooks.trail", project):
        Trail(vault, project, session_key(event.session)).add("LAUNCH", event.agent_id, event.agent_type)
    # A worker may be writing another scope's plan, and must see that brief alone.
    if not vault.setting("hooks.subagents", project) or event.agent_type == "ingest-worker":
        return None
    context = build_context(vault, project, layers=("profile", "facts"), kinds=("rule", "gotcha"), limit=_LIMIT)
    Given(vault, project, event.session, event.agent_id).add(context.fact_ids, SUBAGENT)
    return Reply(context=context.text) if context.fact_ids else None
