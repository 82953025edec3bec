"""The lines of a scope's Knowledge Map that concern one project."""

from aios_hooks.formats.map_entry import entry_target
from aios_hooks.formats.text import lines_of
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

HEAD_BYTES = 48_000  # the map grows with the vault, and a hook's work must not
_MAX_ENTRIES = 25
_SEPARATORS = dict.fromkeys(map(ord, "[]|/\\()`*_-.,:;!?'\"—"), " ")


def entries_for(vault: Vault, project: Project, map_head: str) -> list[str]:
    """The entries that name the project, and then the general ones. Those of other projects are left out."""
    others = _other_projects(vault, project)
    first_words = {name.partition(" ")[0] for name in others}  # which rule most entries out quickly
    own_name = _phrase(project.name)
    own: list[str] = []
    general: list[str] = []
    is_whole = True
    is_shared = bool(vault.people.persons)
    for line in lines_of(map_head):
        if not line.lstrip().startswith(("- ", "* ")):
            continue
        entry = line.strip()[2:]
        if is_shared and vault.people.is_anothers(entry_target(line)):
            continue
        if others and _belongs_to(entry_target(line), others, first_words, own_name):
            is_whole = False
        elif project.name and _names(entry, own_name):
            own.append(entry)
        else:
            general.append(entry)
    entries = own + general
    if is_whole and len(entries) <= _MAX_ENTRIES:
        return entries
    return [f"The whole map: {vault.path(layout.knowledge_map(project.scope))}", *entries[:_MAX_ENTRIES]]


def _other_projects(vault: Vault, project: Project) -> set[str]:
    if not project.name:
        return set()
    notes = vault.notes_in(f"AIOS/Projects/{project.scope}")
    return {_phrase(path.rpartition("/")[2][:-3]) for path in notes} - {_phrase(project.name)}


def _belongs_to(target: str, others: set[str], first_words: set[str], own_name: str) -> bool:
    """Whether a note's title, or a folder above it, begins with the name of another project."""
    if first_words.isdisjoint(_phrase(target).split()):
        return False
    parts = target.split("/")
    for part in parts[3:] if parts[0] == "AIOS" else parts:
        words = _phrase(part).split()
        # The longest name decides, since `shop` and `shop-admin` may both be projects.
        for length in range(len(words), 0, -1):
            opening = " ".join(words[:length])
            if opening == own_name:
                return False
            if opening in others:
                return True
    return False


def _names(entry: str, name: str) -> bool:
    """Whether an entry has the name as whole words. Most lack even its first word, which is quicker to see."""
    return name.partition(" ")[0] in entry.lower() and f" {name} " in f" {_phrase(entry)} "


def _phrase(text: str) -> str:
    return " ".join(text.lower().translate(_SEPARATORS).split())
