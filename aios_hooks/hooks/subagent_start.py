"""SubagentStart: a subagent gets no SessionStart, so give it the rules and gotchas here."""

from aios_hooks.capture.given import Given
from aios_hooks.capture.receipts import SUBAGENT
from aios_hooks.capture.session import session_key
from aios_hooks.capture.trail import Trail
from aios_hooks.clients.event import Event, Reply
from aios_hooks.hooks.side_step import SideStep
from aios_hooks.recall.context.start import LIMIT, RULE_LAYERS, Context, build_context
from aios_hooks.recall.places.folders import in_checkout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_LAYERS = RULE_LAYERS[1:]  # the vault's advice on keeping memory is for the main agent
_USUAL_LIMIT = 4000


def handle(event: Event, vault: Vault, project: Project) -> Reply | None:
    if vault.setting("hooks.trail", project):
        Trail(vault, project, session_key(event.session)).add("LAUNCH", event.agent_id, event.agent_type)
    # A worker may be writing another scope's plan, and must see that brief alone.
    if not vault.setting("hooks.subagents", project) or event.agent_type == "ingest-worker":
        return None
    context = _rules_and_gotchas(vault, project, in_checkout(project, event.cwd))
    given = Given(vault, project, event.session, event.agent_id)
    with SideStep("Noting what was given"):
        given.add(context.fact_ids, SUBAGENT)
        given.set_owed(bool(context.rules_owed))
    return Reply(context=context.text) if context.fact_ids else None


def _rules_and_gotchas(vault: Vault, project: Project, folder: str) -> Context:
    """A subagent's context is kept short, unless the rules alone need more room."""
    context = build_context(vault, project, layers=_LAYERS, kinds=("rule", "gotcha"), limit=_USUAL_LIMIT, folder=folder)
    if context.rules_owed:
        return build_context(vault, project, layers=_LAYERS, kinds=("rule",), limit=LIMIT, folder=folder)
    return context
