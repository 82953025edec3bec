"""A whole note as a client reads it: its own text, with each fact that stands labelled and the others left out."""

from aios_hooks.formats.note import RECENT_WORK, Note
from aios_hooks.recall.show.labels import check_facts, fact_line, rivalries
from aios_hooks.vault import layout
from aios_hooks.vault.corrections import corrections_of
from aios_hooks.vault.facts import parse_note
from aios_hooks.vault.vault import Vault
from aios_hooks.words.retired import RetiredFacts

# Digests, the log and the archive are not among them: they repeat words that have since been corrected.
READABLE_AREAS = ("Maps", "Context", "Projects", "Learnings", "Sources", "Wiki", "References")


def note_text(vault: Vault, path: str) -> str:
    note = parse_note(vault.read(path), path)
    area, scope = layout.area_and_scope(path)
    holds_facts = area in ("Projects", "Context", "Learnings") and path.count("/") == 3
    # Elsewhere a bullet is only a bullet, unless it was recorded as a fact.
    facts = [fact for fact in note.facts if holds_facts or fact.date]
    lines: list[str | None] = [line.rstrip("\r\n") for line in note.lines]
    checks = {}
    if holds_facts and area == "Projects":
        checks = check_facts(vault, vault.project(scope, path.rpartition("/")[2][:-3].lower()), facts)
        lines[: note.body_start] = [None] * note.body_start  # it says where the repo is kept
        _drop_outdated_activity(vault, note, lines)
    rivals = rivalries(facts)
    for fact in facts:
        start, end = fact.span
        lines[start:end] = [None] * (end - start)
        if fact.is_current:
            lines[start] = fact_line(fact, checks.get(fact.id, "none"), rivals.get(fact.id, ""), vault.people)
    text = "\n".join(line for line in lines if line is not None).strip("\n")
    # They come first, so that no page of a long source is read without them having been seen.
    if corrections := [fact_line(fact, people=vault.people) for fact in corrections_of(vault, path)]:
        return "\n".join(["Corrections, which override this source:", *corrections, "", text])
    return text


def _drop_outdated_activity(vault: Vault, note: Note, lines: list[str | None]) -> None:
    """A line about recent work must not bring back a fact that has been corrected or forgotten since."""
    section = note.section(RECENT_WORK)
    spans = [*note.activity_spans, (section.start + 1, section.end)] if section else note.activity_spans
    if not spans:
        return
    archive = Note(vault.read(layout.retired_note(note.path)))
    retired = RetiredFacts(archive.facts, [fact for fact in note.facts if fact.is_current])
    for at in {at for span in spans for at in range(*span)}:
        if retired.found_in(lines[at] or "", record=True):
            lines[at] = None
