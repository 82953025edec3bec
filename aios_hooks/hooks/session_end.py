"""SessionEnd: the last turn may have had no Stop. The client allows 1.5 s, so the commit is detached."""

from aios_hooks.capture.session import session_key
from aios_hooks.capture.trail import Trail
from aios_hooks.clients.event import Event, Reply
from aios_hooks.hooks import upkeep
from aios_hooks.hooks.turns import capture
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def handle(event: Event, vault: Vault, project: Project) -> Reply:
    try:
        did = capture(event, vault, project, ending=True)
        Trail(vault, project, session_key(event.session)).fail_unended_subagents()
    finally:
        upkeep.at_end(vault, project)  # the earlier turns are still worth learning from
    return Reply(did=did)
