"""Notes that are not where they would be read: a sync tool's conflict copy, or a project's note under another name."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.text import composed
from aios_hooks.vault.layout import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.vault.vault import Vault

# How Syncthing, Dropbox, Nextcloud, Obsidian Sync, Seafile and others mark a copy, after the original's name.
_CONFLICT_MARKS = (
    ".sync-conflict-",
    "_conflict-",
    ".conflict",
    "(conflicted",
    "(conflict)",
    "(sfconflict",
    "[conflict",
)
# Elsewhere "Chapter 2" is an ordinary name, but AIOS gives these notes their names.
_NAMED_AREAS = ("AIOS/Projects/", "AIOS/Context/", "AIOS/Learnings/", "AIOS/Maps/")


def conflict_copies(vault: "Vault", folder: str, names: list[str]) -> dict[str, str]:
    """Those of a folder's files that are copies of another beside them, each with the name of that original."""
    is_named = folder.startswith(_NAMED_AREAS) or (folder.startswith("AIOS/Archive/") and "/facts/" in folder)
    suspects = [name for name in names if is_named or "onflict" in name or name.startswith("hot")]
    if not suspects:
        return {}
    by_folded = {composed(name).lower(): name for name in names}
    copies = {}
    for name in suspects:
        stem, dot, ending = composed(name).lower().rpartition(".")
        for at, letter in enumerate(stem):
            original = by_folded.get(stem[:at] + dot + ending) if letter in " .-_([" else None
            if not original:
                continue
            is_numbered = (is_named or original == "hot.md") and _is_numbering(stem[at:])
            if is_numbered or _is_conflict_mark(stem[at:]) or _is_note_of(vault, f"{folder}/{name}", stem[:at]):
                copies[name] = original
                break
    return copies


def copy_warning(path: str, original: str) -> str:
    return f"{path} is a copy of {original}, and is not read. Move over what you want to keep, then delete it."


def renamed_note(vault: "Vault", project: Project) -> str:
    """A note that by its title is this project's, but has another name or folder; empty if there is none."""
    from aios_hooks.vault.files import files_below

    folder = f"AIOS/Projects/{project.scope}"
    read = {composed(path).lower() for path in [project.note, *(f"{folder}/{x.name}.md" for x in vault.repos)]}
    copies = set(vault.notes_in(folder)) - set(vault.project_notes(project.scope))
    others = (x for x in files_below(vault, folder) if composed(x).lower() not in read and x not in copies)
    return next((path for path in others if _is_note_of(vault, path, project.name)), "")


def missing_note_warning(vault: "Vault", project: Project) -> str:
    """What to tell the user if a wired project's note is gone; empty if it is there."""
    if not project.name or vault.exists(project.note):
        return ""
    advice = "Restore it from the vault's git history, or give it that name again."
    if renamed := renamed_note(vault, project):
        advice = f"Give {renamed} that name again."
    return f"{project.key} is wired, but its note {project.note} is gone, so it loads no facts. {advice}"


def _is_conflict_mark(suffix: str) -> bool:
    return suffix.lstrip(" ").startswith(_CONFLICT_MARKS) or (suffix.startswith(" (") and "conflicted copy" in suffix)


def _is_numbering(suffix: str) -> bool:
    """As in `app 2`, `app (1)`, `app copy 2` and `app - Copy`. A project's own name has no space or bracket."""
    return suffix[0] in " (" and not suffix.replace("copy", "").strip(" -()0123456789")


def _is_note_of(vault: "Vault", path: str, name: str) -> bool:
    """Whether the file is a note that AIOS made for the project of that name, by its type and its title."""
    if not (path.startswith("AIOS/Projects/") and path.lower().endswith(".md")):
        return False
    try:
        lines = composed(vault.read_start(path, 2048)).lower().splitlines()
    except AiosError:
        return False
    title = next((line[2:].strip() for line in lines if line.startswith("# ")), "")
    return title == name and "type: project" in lines
