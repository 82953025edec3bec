"""The notes that hold a project's facts, as text, for a hook that cannot afford to parse them."""

from aios_hooks.errors import AiosError
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def read_fact_notes(vault: Vault, project: Project) -> dict[str, str]:
    """By path. A note that cannot be read is passed over: the session's start has told of it."""
    texts = {}
    for path in [project.note, *layout.scope_notes(project.scope)]:
        try:
            if (text := vault.read(path)) and vault.is_direct(path):
                texts[path] = text
        except AiosError:
            continue
    return texts
