"""Edits to a note that leave every other byte as it was."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import HEADINGS, Fact, split_provenance
from aios_hooks.formats.inline import split_comments
from aios_hooks.formats.line_marks import indent_of, marker_of
from aios_hooks.formats.note import PROPOSED_HEADING, RECENT_WORK, Note, Section, default_kind
from aios_hooks.formats.text import append_lines, newline_of
from aios_hooks.formats.typed_conditions import typed_conditions


def add_fact(text: str, path: str, fact: Fact) -> str:
    """Put `fact` at the end of its kind's section. Notes other than a project's have no sections by kind."""
    note = Note(text, path)
    if fact.is_proposed:
        edited = _add_to_section(note, note.section(PROPOSED_HEADING), PROPOSED_HEADING, [fact.bullet()])
    elif path.startswith("AIOS/Projects/"):
        title = HEADINGS[fact.kind]
        named = (found for found in note.sections if found.title.lower().startswith(fact.kind) and found.level > 1)
        section = next((found for found in named if found.kind == fact.kind and not found.part), None)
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
    """Rewrite a fact where it stands, or with None remove it and all that its text holds. A pasted copy goes too.

    Its sub-bullets stay below the new line, unless that restates them.
    """
    note = Note(text, path)
    copies = [fact for fact in note.facts if fact.id == fact_id]
    for old in reversed(copies):
        if new and old is copies[0]:
            rewrite_bullet(note, old, new)
        else:
            remove_bullet(note, *old.span)
    return "".join(note.lines)


def remove_own_words(text: str, path: str, fact_id: str) -> str:
    """Remove a fact's own line. Its sub-bullets move up into its place."""
    note = Note(text, path)
    for old in reversed([fact for fact in note.facts if fact.id == fact_id]):
        remove_bullet(note, old.span[0], old.own_end)
    return "".join(note.lines)


def restates_details(old: Fact, text: str) -> bool:
    """Whether `text` is the fact's whole text with changes among its sub-bullets, and so takes their place."""
    if not old.details or text.endswith(old.details):
        return False
    marker = f" {old.details.split()[0]} "
    details = f" {old.details}".split(marker)[1:]
    return text.startswith(old.own_words + marker) or any(marker + detail in text for detail in details)


def rewrite_bullet(note: Note, old: Fact, new: Fact) -> None:
    """Put `new` in the lines of `old`, with its indent, its marker, its open box and the remarks typed in it."""
    start, end = old.span
    words = new.text
    if not restates_details(old, words):
        end = old.own_end
        words = words.removesuffix(old.details).rstrip()
    first, last = note.lines[start], note.lines[end - 1]
    body = first.lstrip()
    body = body[len(marker_of(body)) :]
    opening = first[: len(first) - len(body)] if body else "- "
    if body.startswith("[ ] ") and new.kind == "todo":
        opening += "[ ] "
    comments = split_comments("".join(note.lines[start:end]))[1]
    remarks = [each for each in comments if not (split_provenance(each)[1] or typed_conditions(each))]
    line = new.bullet(note.kind_at(start), text=words, remarks=" ".join(remarks))
    note.lines[start:end] = [opening + line.removeprefix("- ") + last[len(last.rstrip("\r\n")) :]]


def remove_bullet(note: Note, start: int, end: int) -> None:
    """Remove these lines. What was indented below them moves out, or it would pass for part of the bullet above."""
    first = note.lines[start]
    shift = 0
    for at in range(end, len(note.lines)):
        line = note.lines[at]
        if line.isspace():
            continue
        if indent_of(line) <= indent_of(first):
            break
        shift = shift or indent_of(line) - indent_of(first)
        note.lines[at] = " " * max(indent_of(line) - shift, indent_of(first)) + line.lstrip()
    # A comment that runs over several lines may hold other bullets, which are not this one's to take along.
    long_comments = [each for each in split_comments("".join(note.lines[start:end]))[1] if "\n" in each]
    kept = [each + newline_of(first) for each in long_comments if each.startswith("%%")]
    note.lines[start:end] = ["".join(kept)]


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
    if before and not before.endswith(("\n", "\r")):
        before += newline
    if at and lines[0].startswith("- ") and note.lines[at - 1].strip()[:1] not in ("", "-", "*", "+", "#"):
        lines = ["", *lines]
    return before + "".join(line + newline for line in lines) + after
