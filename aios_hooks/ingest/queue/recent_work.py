"""The bounded "Recent work" section of a project note. Older lines roll into the archive."""

from aios_hooks.formats.clock import believed
from aios_hooks.formats.digest import Turn
from aios_hooks.formats.markup import escape
from aios_hooks.formats.note import RECENT_WORK, Note
from aios_hooks.formats.splice import add_lines, remove_lines
from aios_hooks.formats.text import append_lines, shorten
from aios_hooks.gateway.notes.fact_notes import PROJECT_SUMMARY, ensure_project_note
from aios_hooks.gateway.notes.knowledge_map import list_notes
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.queue.commits import commits_in
from aios_hooks.policy.screen import Screen
from aios_hooks.vault.layout import Project


def record(transaction: Transaction, project: Project, turns: list[Turn]) -> None:
    """List the turns' commits in the project's note, and give the Knowledge Map the date of the latest."""
    ensure_project_note(transaction, project)
    text = transaction.read(project.note)
    new = _new_lines(transaction.screen(project.scope), Note(text).activity, turns)
    if not new:
        return
    text = add_lines(text, RECENT_WORK, new)
    activity = sorted(Note(text).activity, key=lambda line: believed(line[:10]))
    latest_day = activity[-1][:10]
    excess = max(len(activity) - transaction.vault.setting("ingest.recent_work", project), 0)
    if old := [f"- {line}" for line in activity[:excess]]:
        text = remove_lines(text, RECENT_WORK, set(old))
        path = f"AIOS/Archive/{project.scope}/work/{project.name}/{latest_day[:4]}.md"
        transaction.write(path, append_lines(transaction.read(path) or f"# Earlier work on {project.name}\n\n", old))
    transaction.write(project.note, text)
    summary = f"{PROJECT_SUMMARY}; last work {latest_day}"
    list_notes(transaction, project.scope, {project.note: summary}, replace=PROJECT_SUMMARY)


def _new_lines(screen: Screen, listed: list[str], turns: list[Turn]) -> list[str]:
    # Compared without the hash, so that an amended or rebased commit is listed once.
    known = {_without_sha(line) for line in listed}
    new = []
    for line in _lines(turns):
        line = escape(screen.mask(line), links=False)
        if _without_sha(line) not in known:
            known.add(_without_sha(line))
            new.append(f"- {line}")
    return new


def _lines(turns: list[Turn]) -> list[str]:
    lines = [f"{turn.time[:10]} {subject} ({sha})" for turn in turns for sha, subject, _ in commits_in(turn)]
    touched = [turn for turn in turns if any(label in ("commit", "changed", "new") for label, _ in turn.entries)]
    if touched and (files := touched[-1].texts("changed") + touched[-1].texts("new")):
        lines.append(f"{touched[-1].time[:10]} Left uncommitted: {shorten('; '.join(files), 160)}")
    return lines


def _without_sha(line: str) -> str:
    return line.rpartition(" (")[0] if line.endswith(")") else line
