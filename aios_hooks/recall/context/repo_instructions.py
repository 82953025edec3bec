"""What a start makes of the repo's own instruction files: what they say already, and where they are out of date."""

from aios_hooks.background.spawn import detach
from aios_hooks.clients.event import Event
from aios_hooks.clients.registry import adapter
from aios_hooks.formats.text import shorten
from aios_hooks.instructions.files import readable_texts
from aios_hooks.instructions.loaded import Loaded
from aios_hooks.instructions.outdated import Outdated, summary
from aios_hooks.instructions.shared import shared_facts
from aios_hooks.recall.places.folders import in_checkout
from aios_hooks.recall.show.fence import inert
from aios_hooks.vault import layout
from aios_hooks.vault.fact_texts import lines_with
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_LONGEST_WARNING = 800


def loaded_by_client(event: Event, project: Project) -> Loaded:
    return Loaded(project.checkout, in_checkout(project, event.cwd), adapter(event.client).INSTRUCTION_FILES)


def outdated_warning(vault: Vault, project: Project, loaded: Loaded) -> str:
    """One line for the agent, or none. If the repo has moved on since it was checked, a new check is set going."""
    outdated = Outdated(vault, project.checkout)
    if not outdated.is_fresh:
        detach(vault, "refresh-outdated", project.checkout)
    lines = _retired_since_shared(vault, project, loaded) + outdated.lines()
    if not lines:
        return ""
    from aios_hooks.redact.redactor import redact

    return shorten(inert(summary([redact(line) for line in lines])), _LONGEST_WARNING)


def unloaded_facts_hint(project: Project, loaded: Loaded) -> str:
    """A client's own file, even the private one that `wire` writes, may keep it from loading a later AGENTS.md."""
    text = readable_texts(project.checkout, ["AGENTS.md"]).get("AGENTS.md", "")
    if text in loaded.texts.values() or not shared_facts(text, "AGENTS.md"):
        return ""
    return "The repo's AGENTS.md holds facts that the team has shared. If you have not been given it, read it."


def _retired_since_shared(vault: Vault, project: Project, loaded: Loaded) -> list[str]:
    shared = [fact for path, text in loaded.texts.items() for fact in shared_facts(text, path)]
    archive = vault.read(layout.retired_note(project.note)) if shared else ""
    return [
        f"{fact.path}:{fact.span[0] + 1}: The user has corrected or forgotten this; `aios share {fact.id}` updates it."
        for fact in shared
        if any(" aged=" not in line for line in lines_with(archive, f" ^{fact.id}"))
    ]
