"""The bounded "Recent work" section of a project note. Older lines roll into the archive."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import believed
from aios_hooks.formats.digest import Turn
from aios_hooks.formats.markup import escape
from aios_hooks.formats.note import RECENT_WORK, UNCOMMITTED, Note
from aios_hooks.formats.splice import add_lines, remove_bullet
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
    new = _new_lines(transaction.screen(project.scope), Note(text, project.note).activity, turns)
    if not new:
        return
    text = add_lines(text, RECENT_WORK, new)
    note = Note(text, project.note)
    activity = sorted(zip(note.activity, note.activity_spans, strict=True), key=lambda each: believed(each[0][:10]))
    if not activity:
        raise AiosError(f"{project.note} has a code fence or a comment that never closes. Close it, then try again.")
    latest_day = activity[-1][0][:10]
    excess = max(len(activity) - transaction.vault.setting("ingest.recent_work", project), 0)
    if old := [f"- {line}" for line, _ in activity[:excess]]:
        for start, end in sorted((span for _, span in activity[:excess]), reverse=True):
            remove_bullet(note, start, end)
        text = "".join(note.lines)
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
        lines.append(f"{touched[-1].time[:10]} {UNCOMMITTED}{shorten('; '.join(files), 160)}")
    return lines


def _without_sha(line: str) -> str:
    return line.rpartition(" (")[0] if line.endswith(")") else line
