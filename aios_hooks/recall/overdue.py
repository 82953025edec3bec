"""The upkeep that is overdue, in one line."""

from aios_hooks.formats.clock import days_since
from aios_hooks.formats.text import count
from aios_hooks.recall.stale import stale_ids
from aios_hooks.vault import machine
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_QUEUE_DAYS = 2
_REVIEW_DAYS = 7


def overdue_line(vault: Vault, project: Project, notes: dict[str, str]) -> str:
    """Empty when nothing is. `notes` has the text of each note of facts, by path."""
    parts = []
    if (days := max(_ages(vault, project.queue)[:1], default=0)) >= _QUEUE_DAYS:
        parts.append(f"the oldest digest has waited {days} days (/aios-ingest)")
    if unread := _unread_sources(vault, project.scope):
        parts.append(count(unread, "unread source"))
    if (days := min(_ages(vault, f"AIOS/Wiki/{project.scope}/Reviews"), default=0)) > _REVIEW_DAYS:
        parts.append(f"{days} days since the weekly review")
    if waiting := len(_to_review(notes) | stale_ids(vault, project, notes.get(project.note, ""))):
        parts.append(f"{count(waiting, 'fact')} to review (aios review)")
    return f"Overdue in AIOS, for the user to decide on: {'; '.join(parts)}." if parts else ""


def _to_review(notes: dict[str, str]) -> set[str]:
    """The ids of the proposed and the disputed, read from their comments alone."""
    ids: set[str] = set()
    for text in notes.values():
        proposed = {_id_after(rest) for rest in text.split(" status=proposed ")[1:]}
        rivals: dict[str, set[str]] = {}
        for rest in text.split(" replaces=")[1:]:
            rivals.setdefault(rest[:80].partition(" ")[0], set()).add(_id_after(rest))
        ids.update(proposed, *(each for each in rivals.values() if len(each - proposed) > 1))
    return ids


def _id_after(rest: str) -> str:
    return "".join(rest[:4000].partition("--> ^")[2].split(None, 1)[:1])


def _ages(vault: Vault, folder: str) -> list[int]:
    """In days, of the first and the last of the folder's notes that are named for a date."""
    names = machine.names_in(vault.path(folder))
    dated = [name for name in names if name[:4].isdigit() and name[4:8:3] == "--" and name.endswith(".md")]
    return [days_since(name) for name in dated[:1] + dated[-1:]]


def _unread_sources(vault: Vault, scope: str) -> int:
    if not vault.exists(f"AIOS/Sources/{scope}"):
        return 0
    from aios_hooks.vault.sources import unread_count

    return unread_count(vault, scope)
