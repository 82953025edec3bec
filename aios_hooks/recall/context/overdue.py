"""The upkeep that is overdue, in one line."""

from aios_hooks import machine
from aios_hooks.anchors.stale import last_seen_stale
from aios_hooks.background.ingest_runs import waiting_for_user
from aios_hooks.formats.clock import days_since
from aios_hooks.formats.text import count
from aios_hooks.vault.digests import session_name
from aios_hooks.vault.fact_texts import lines_with
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_QUEUE_DAYS = 2
_REVIEW_DAYS = 7


def overdue_line(vault: Vault, project: Project, notes: dict[str, str]) -> str:
    """The line on what is overdue, or nothing. `notes` has the text of each note of facts, by path."""
    parts = []
    digests = waiting_for_user(vault, project)
    if digests and (days := days_since(session_name(digests[0]))) >= _QUEUE_DAYS:
        parts.append(f"the oldest digest has waited {days} days (/aios-ingest)")
    if unread := _unread_sources(vault, project.scope):
        parts.append(count(unread, "unread source"))
    if (days := min(_ages(vault, f"AIOS/Wiki/{project.scope}/Reviews"), default=0)) > _REVIEW_DAYS:
        parts.append(f"{days} days since the weekly review")
    stale = {project.note: last_seen_stale(vault, project)}
    if waiting := sum(_to_review(text, stale.get(path, {})) for path, text in notes.items()):
        parts.append(f"{count(waiting, 'fact')} to review (aios review)")
    return f"Overdue in AIOS, for the user to decide on: {'; '.join(parts)}." if parts else ""


def _to_review(note: str, stale: dict[str, list[str]]) -> int:
    """How many of a note's facts `aios review` would list. Only the lines that could be among them are parsed."""
    corrected: dict[str, list[str]] = {}
    for line in lines_with(note, " replaces="):
        corrected.setdefault(line.rpartition(" replaces=")[2].partition(" ")[0], []).append(line)
    lines = lines_with(note, "=proposed ") + [x for each in corrected.values() if len(each) > 1 for x in each]
    if stale:
        lines += [line for line in note.split("\n") if line.rpartition("^")[2].rstrip() in stale]
    if not lines:
        return 0
    from aios_hooks.formats.fact import parse_fact
    from aios_hooks.vault.facts import disputed_ids

    facts = [parse_fact(line.lstrip("-*+ \t"), "fact", "") for line in lines]
    waiting = {x.id for x in facts if x.awaits_verdict or (not x.retired and stale.get(x.id) == x.anchor_tokens)}
    return len(waiting | disputed_ids(facts))


def _ages(vault: Vault, folder: str) -> list[int]:
    """The ages in days of the first and the last of the folder's notes that are named for a date."""
    names = machine.names_in(vault.path(folder))
    dated = [name for name in names if name[:4].isdigit() and name[4:8:3] == "--" and name.endswith(".md")]
    return [days_since(name) for name in dated[:1] + dated[-1:]]


def _unread_sources(vault: Vault, scope: str) -> int:
    if not vault.exists(f"AIOS/Sources/{scope}"):
        return 0
    from aios_hooks.vault.sources import unread_count

    return unread_count(vault, scope)
