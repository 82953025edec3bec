"""Making the notes that hold facts: a project's, and a scope's own."""

import json

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.note import Note
from aios_hooks.formats.splice import add_fact
from aios_hooks.gateway.notes.knowledge_map import list_notes
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project

PROJECT_SUMMARY = "Project note"
_SUMMARIES = {
    "identity": "Who the user is", "style": "How the user writes", "priorities": "What matters in the next 90 days",
    "domain": "The user's field and its terms", "preferences": "How the user likes to work",
    "learnings": "Lessons that hold across projects", "corrections": "What was wrong, and what is right",
    "decisions": "The decision log", "backlog": "Work for later",
}  # fmt: skip


def ensure_project_note(transaction: Transaction, project: Project, identity: dict[str, str] | None = None) -> None:
    """`identity` records which repo the note is about, so that no other takes it over after an `unwire`."""
    if not transaction.exists(project.note):
        fields = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in (identity or {}).items())
        transaction.write(project.note, f"---\ntype: project\n{fields}---\n# {project.name}\n")
        list_notes(transaction, project.scope, {project.note: PROJECT_SUMMARY})


def ensure_scope_note(transaction: Transaction, scope: str, name: str) -> str:
    path = transaction.vault.scope_note(scope, name)
    if not transaction.exists(path):
        transaction.write(path, f"# {name.title()}\n")
        list_scope_note(transaction, path)
    return path


def list_scope_note(transaction: Transaction, path: str) -> None:
    list_notes(transaction, layout.area_and_scope(path)[1], {path: _SUMMARIES[layout.name_and_mark(path)[0]]})


def write_profile(transaction: Transaction, scope: str, name: str, text: str, *, replace: bool) -> str:
    """Write a profile's own words. Facts recorded in it stay, as they change only by correction."""
    path = ensure_scope_note(transaction, scope, name)
    text = transaction.screen(scope).admit(text).strip()
    if not text:
        raise UsageError("The profile is empty. Give its text on standard input.")
    old = Note(transaction.read(path), path)
    recorded = [fact for fact in old.facts if fact.date]
    new = ("" if text.startswith(("# ", "---")) else f"# {name.title()}\n\n") + text + "\n"
    given = Note(new, path).facts
    if any(fact.date for fact in given):
        raise UsageError("A profile's text cannot carry recorded facts with their provenance. They are kept anyway.")
    if not transaction.caller.person:
        new = _credited_to_agent(Note(new, path))
    for fact in recorded:
        new = add_fact(new, path, fact)
    if new != transaction.read(path):
        if not replace and (old.prose or len(old.facts) > len(recorded)):
            raise AiosError(f"{path} is already written. Pass --replace to write it anew; git keeps the old text.")
        transaction.write(path, new)
        transaction.log(scope, "profile", name)
    return path


def _credited_to_agent(note: Note) -> str:
    """A bare bullet would pass for one that the user typed."""
    for fact in note.facts:
        if fact.source == "user":
            last = note.lines[fact.own_end - 1]
            words = last.rstrip()
            note.lines[fact.own_end - 1] = f"{words} <!-- agent -->{last[len(words) :]}"
    return "".join(note.lines)
