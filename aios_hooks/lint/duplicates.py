"""duplicate: a note or a fact that is there twice."""

import re
from collections.abc import Iterator

from aios_hooks.formats.fact import Fact
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.link_targets import folded
from aios_hooks.formats.text import comparable
from aios_hooks.lint.stale import is_record
from aios_hooks.lint.survey import Survey
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project

_SEPARATORS = re.compile(r"[\s_-]+")


def duplicate_notes(survey: Survey) -> Iterator[Finding]:
    """The same text, or in one folder the same title but for case and separators."""
    first: dict[str, str] = {}
    for path, note in survey.notes.items():
        if survey.files[path] in ("Wiki", "References") and not is_record(path):
            same_title = first.setdefault(_SEPARATORS.sub(" ", folded(path)), path)
            same_text = first.setdefault(note.content_hash, path) if note.content_hash else path
            if (other := same_text if same_text != path else same_title) != path:
                what = "text" if other == same_text else "title"
                yield Finding("duplicate", path, 1, f"It has the same {what} as {other}. Merge them.")


def duplicate_facts(survey: Survey) -> Iterator[Finding]:
    """Within one note. Two projects may well share a fact."""
    first: dict[tuple[str, str], Fact] = {}
    for fact in read_facts(survey.vault, Project(survey.scope), problems=[]):
        if (other := first.setdefault((fact.path, comparable(fact.text)), fact)) is not fact:
            message = f"It repeats the fact on line {other.span[0] + 1}. Delete one of the two lines."
            yield Finding("duplicate", fact.path, fact.span[0] + 1, message)
