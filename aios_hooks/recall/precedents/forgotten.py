"""The words of forgotten passages, for those who read digests themselves. It needs no index, which may be missing."""

from aios_hooks.errors import AiosError
from aios_hooks.recall.precedents.precedent import precedent_id
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def forgotten_lines(vault: Vault, project: Project, paths: list[str]) -> set[str]:
    """What the user has forgotten of the sessions of these digests: each turn's text, as a precedent quotes it."""
    try:
        listed = vault.read(project.forgotten_precedents)
    except AiosError:
        listed = None  # any might be
    lines: set[str] = set()
    for session, own_paths in digests.by_session(paths).items():
        turns = digests.turns_of_session(vault, project, own_paths)
        if listed is not None and not any(precedent_id(session, turn.id) in listed for turn in turns):
            continue  # which spares a start the import below
        from aios_hooks.recall.precedents.conversations import passages_of

        for passage in passages_of(session, turns, lambda _names: []):
            if listed is None or passage.id in listed:
                lines.update(text for _, text in passage.lines)
    return lines
