"""The notes that hold a project's facts, as text, for a hook that cannot afford to parse them."""

from aios_hooks.errors import AiosError
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def fact_notes(vault: Vault, project: Project) -> list[str]:
    """The project's note, or for a whole scope every project's, and then the scope's profiles and learnings."""
    own = [project.note] if project.name else vault.project_notes(project.scope)
    return own + vault.scope_notes(project.scope)


def read_fact_notes(vault: Vault, project: Project) -> dict[str, str]:
    """By path. A note that cannot be read is passed over: the session's start has told of it."""
    texts = {}
    for path in fact_notes(vault, project):
        try:
            if (text := vault.read(path)) and vault.is_direct(path):
                texts[path] = text
        except AiosError:
            continue
    return texts


def lines_with(text: str, mark: str) -> list[str]:
    """The lines of a note that hold `mark`, found without splitting the rest of it."""
    lines = []
    at = text.find(mark)
    while at >= 0:
        start = text.rfind("\n", 0, at) + 1
        end = text.find("\n", at)
        if end < 0:
            end = len(text)
        lines.append(text[start:end])
        at = text.find(mark, end)
    return lines
