"""Edits to a note that leave every other byte as it was."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import HEADINGS, Fact
from aios_hooks.formats.note import PROPOSED_HEADING, RECENT_WORK, Note, Section, default_kind
from aios_hooks.formats.text import BOM, append_lines, newline_of


def add_fact(text: str, path: str, fact: Fact) -> str:
    """Put `fact` at the end of its kind's section. Notes other than a project's have no sections by kind."""
    note = Note(text, path)
    if fact.is_proposed:
        edited = _add_to_section(note, note.section(PROPOSED_HEADING), PROPOSED_HEADING, [fact.bullet()])
    elif path.startswith("AIOS/Projects/"):
        title = HEADINGS[fact.kind]
        named = (found for found in note.sections if found.title.lower().startswith(fact.kind) and found.level > 1)
        section = next((found for found in named if found.kind == fact.kind), None)
        edited = _add_to_section(note, section, title, [fact.bullet(fact.kind)])
    else:
        held = note.section(PROPOSED_HEADING)
        earlier = [found for found in note.sections if not held or found.start < held.start]
        at = earlier[-1].end if earlier else held.start if held else len(note.lines)
        edited = _insert(note, at, [fact.bullet(earlier[-1].kind if earlier else default_kind(path))])
    if not any(found.id == fact.id for found in Note(edited, path).facts):
        raise AiosError(f"{path} has a code fence or a comment that never closes. Close it, then try again.")
    return edited


def replace_fact(text: str, path: str, fact_id: str, new: Fact | None) -> str:
    """Rewrite a fact where it stands, or with None remove it. A pasted second copy goes too."""
    note = Note(text, path)
    spans = [fact.span for fact in note.facts if fact.id == fact_id]
    for start, end in reversed(spans):
        replacement = BOM if note.lines[start].startswith(BOM) else ""
        if new and (start, end) == spans[0]:
            above = [section for section in note.sections if section.start < start]
            last = note.lines[end - 1]
            replacement += (
                new.bullet(above[-1].kind if above else default_kind(path)) + last[len(last.rstrip("\r\n")) :]
            )
        note.lines[start:end] = [replacement]
    return "".join(note.lines)


def add_retired(archive: str, facts: list[Fact]) -> str:
    return append_lines(archive or "# Retired facts\n\n", [fact.bullet() for fact in facts])


def add_lines(text: str, title: str, lines: list[str]) -> str:
    """Add lines to the section called `title`, which is made if needed."""
    note = Note(text)
    return _add_to_section(note, note.section(title), title, lines)


def remove_lines(text: str, title: str, unwanted: set[str]) -> str:
    """Remove from one section the lines that, stripped, are in `unwanted`."""
    note = Note(text)
    if section := note.section(title):
        span = slice(section.start, section.end)
        note.lines[span] = [line for line in note.lines[span] if line.strip() not in unwanted]
    return "".join(note.lines)


def _add_to_section(note: Note, section: Section | None, title: str, lines: list[str]) -> str:
    if section:
        return _insert(note, section.end, lines)
    # A new section goes above those that follow it in a project note's usual order.
    order = [*HEADINGS.values(), PROPOSED_HEADING, RECENT_WORK]
    later = order[order.index(title) + 1 :] if title in order else []
    starts = [found.start for name in later if (found := note.section(name)) and found.level > 1]
    at = min(starts, default=len(note.lines))
    gap = [""] if at and note.lines[at - 1].strip() else []
    return _insert(note, at, [*gap, f"## {title}", *lines, *([""] if starts else [])])


def _insert(note: Note, at: int, lines: list[str]) -> str:
    before, after = "".join(note.lines[:at]), "".join(note.lines[at:])
    newline = newline_of(before + after)
    if not before and after.startswith(BOM):
        before, after = BOM, after[1:]
    elif before.removeprefix(BOM) and not before.endswith(("\n", "\r")):
        before += newline
    if at and lines[0].startswith("- ") and note.lines[at - 1].strip()[:1] not in ("", "-", "*", "+", "#", BOM):
        lines = ["", *lines]
    return before + "".join(line + newline for line in lines) + after
