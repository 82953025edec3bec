"""The steps by which hooks give memory in the course of a session. Each returns text for the agent, or none."""

import os

from aios_hooks.clients.event import Event, Reply
from aios_hooks.clients.registry import adapter
from aios_hooks.formats.text import utf16_length
from aios_hooks.hooks.side_step import SideStep
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.shell.call import Call
    from aios_hooks.hooks.touched import Touched
    from aios_hooks.recall.places.arrivals import Arrivals

_OUTPUT_LIMIT = 9500  # of one hook's answer
_LONGEST_RULE = 3000  # with its labels
_MOST_FILES = 3  # of one call, for precedents


def facts_at_paths(event: Event, vault: Vault, project: Project, touched: "Touched") -> str:
    paths = [path for path in touched.places if not os.path.isabs(path)]
    if not paths or not vault.setting("hooks.files", project):
        return ""
    return _arrivals(event, vault, project).at_paths(paths)


def facts_before_command(event: Event, vault: Vault, project: Project, steps: "list[Call]") -> str:
    if not _hears_before_tool(event) or not vault.setting("hooks.files", project):
        return ""
    return _arrivals(event, vault, project).before(event.command, steps)


def facts_after_command(event: Event, vault: Vault, project: Project, touched: "Touched") -> str:
    """What could not be given before a command: the client would have dropped it, or the command only looks."""
    if event.tool != "shell" or not vault.setting("hooks.files", project):
        return ""
    arrivals = _arrivals(event, vault, project)
    was_unheard = not _hears_before_tool(event) and not touched.prints
    if not was_unheard and not arrivals.may_be_awaited(event.command):
        return ""
    from aios_hooks.guard.steps import steps_of

    return arrivals.before(event.command, steps_of(event.command, event.cwd))


def facts_at_error(event: Event, vault: Vault, project: Project, touched: "Touched") -> str:
    """A command may fail unnoticed, as in `make | tail`, so its output is read even when it reports success."""
    output = event.error or ("" if touched.prints else event.output)
    if not output or not vault.setting("hooks.files", project):
        return ""
    return _arrivals(event, vault, project).at_error(output, touched.places, failed=bool(event.error))


def precedent_at_prompt(event: Event, vault: Vault, project: Project) -> str:
    with SideStep("Looking for precedents"):
        from aios_hooks.recall.precedents.arrivals import at_prompt

        return at_prompt(vault, project, event.session, event.prompt.lstrip())
    return ""


def precedent_at_files(event: Event, vault: Vault, project: Project, touched: "Touched") -> str:
    paths = [path for path in touched.files if not os.path.isabs(path)][:_MOST_FILES]
    if not paths or not vault.setting("hooks.files", project):
        return ""
    with SideStep("Looking for precedents"):
        from aios_hooks.recall.precedents.arrivals import at_file

        for path in paths:
            symbols = _edited_symbols(event, f"{project.checkout}/{path}")
            if text := at_file(vault, project, event.session, event.agent_id, path, symbols):
                return text
    return ""


def _edited_symbols(event: Event, path: str) -> list[str]:
    if event.tool != "edit":
        return []
    from aios_hooks.recall.precedents.symbols import edited_symbols

    return edited_symbols(path, event.old_text, event.new_text)


def reply_with(parts: list[str], event: Event, vault: Vault, project: Project) -> Reply | None:
    """One reply made of these texts. Rules that did not fit at the agent's start take whatever room is left."""
    from aios_hooks.capture.given import Given

    parts = list(filter(None, parts))
    given = Given(vault, project, event.session, event.agent_id)
    if given.is_owed():
        room = _OUTPUT_LIMIT - utf16_length("\n".join(parts))
        if room > _LONGEST_RULE:
            from aios_hooks.recall.places.delivery import owed_rules
            from aios_hooks.recall.places.folders import in_checkout

            parts.insert(0, owed_rules(vault, project, given, in_checkout(project, event.cwd), room))
    context = "\n".join(filter(None, parts))
    return Reply(context=context) if context else None


def _hears_before_tool(event: Event) -> bool:
    return adapter(event.client).CONTEXT_BEFORE_TOOL and not event.from_stranger


def _arrivals(event: Event, vault: Vault, project: Project) -> "Arrivals":
    from aios_hooks.recall.places.arrivals import Arrivals

    return Arrivals(vault, project, event.session, event.agent_id)
