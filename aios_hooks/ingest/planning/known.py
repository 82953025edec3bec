"""The part of a brief that says what is known already: facts, pending proposals, and the repo's instruction files."""

from collections.abc import Iterable
from dataclasses import dataclass

from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import count, shorten
from aios_hooks.gateway.facts.cues import lacking_cues
from aios_hooks.gateway.facts.known import facts_of
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.queue.draft import Draft
from aios_hooks.instructions.files import instruction_files
from aios_hooks.instructions.statements import read_statements
from aios_hooks.policy.screen import Screen
from aios_hooks.recall.show.fence import inert
from aios_hooks.recall.show.redacted import redacted_note
from aios_hooks.vault.fact_texts import fact_notes
from aios_hooks.vault.layout import Project
from aios_hooks.vault.log import events_of
from aios_hooks.words.wording import wording

_LINE_LENGTH = 2000
_INSTRUCTION_LENGTH = 200
_MIN_INSTRUCTION_WORDS = 4
_MAX_UNCUED = 10
# Every session's brief pays for these again, so they are bounded however much room there is.
_FACTS_ROOM = 8000
_INSTRUCTIONS_ROOM = 2500


@dataclass(frozen=True)
class Known:
    lines: list[str]
    facts: list[Fact]  # all that are current or proposed, shown or not
    instructions: list[Fact]  # every statement of the instruction files, as the duplicate judge takes it


def what_is_known(draft: Draft, project: Project, spoken: Iterable[str], room: int) -> Known:
    """At most `room` characters. When not all fits, what is nearest to the `spoken` texts is shown."""
    view = draft.view
    facts = [fact for path in fact_notes(view.vault, project) for fact in facts_of(view, path)]
    instructions = _instructions(project)
    picker = _Picker(view.screen(project.scope), spoken)
    visible = picker.nearest_first(_not_private(view, facts))

    wrong = [fact for fact in visible if fact.is_wrong and picker.nearness(fact) >= 0.5]
    retired_lines = _within(map(picker.bullet, wrong), room // 8)

    proposed = [fact for fact in visible if fact.is_proposed]
    reasons = _reasons_for_holding(draft, project, proposed)
    proposed_lines = _within((picker.bullet(fact, reasons[fact.id]) for fact in proposed), room // 6)

    said = [picker.instruction(statement) for statement in picker.nearest_first(instructions)[:200]]
    instruction_lines = _within(said, min(room // 4, _INSTRUCTIONS_ROOM))

    room -= size_of(retired_lines + proposed_lines + instruction_lines)
    current = [fact for fact in visible if fact.is_current]
    lacking = lacking_cues(view, current)
    marks = dict.fromkeys([fact for fact in current if fact in lacking][:_MAX_UNCUED], "no cues")
    bullets = (picker.bullet(fact, marks.get(fact, "")) for fact in current[:1000])
    current_lines = _within(bullets, min(room, _FACTS_ROOM))
    if left_out := len(current) - len(current_lines):
        current_lines.append(f"({count(left_out, 'more fact')} on other matters)")

    lines = [
        *_section("The repo's instruction files say, among other things", instruction_lines),
        *_section("Current facts", current_lines),
        *_section("Proposed, and waiting for review", proposed_lines),
        *_section("Corrected or forgotten: do not bring these back", retired_lines),
    ]
    return Known(lines, [fact for fact in facts if not fact.retired], instructions)


def shown(screen: Screen, text: str, length: int = _LINE_LENGTH) -> str:
    """Text as a brief may hold it. It is screened here too, because a note or a digest may have been edited by hand."""
    return shorten(inert(screen.mask(text)), length)


def size_of(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)


class _Picker:
    """Ranks statements by what a batch speaks of, and writes their lines."""

    def __init__(self, screen: Screen, spoken: Iterable[str]) -> None:
        self._screen = screen
        self._spoken = frozenset[str]().union(*(wording(text).stems for text in spoken))

    def nearness(self, fact: Fact) -> float:
        stems = wording(fact.text).stems
        return len(stems & self._spoken) / (len(stems) or 1)

    def nearest_first(self, facts: list[Fact]) -> list[Fact]:
        return sorted(facts, key=self.nearness, reverse=True)

    def bullet(self, fact: Fact, remark: str = "") -> str:
        details = ", ".join(filter(None, [fact.id, fact.kind, fact.source, fact.date, remark]))
        return f"- {shown(self._screen, fact.text)} [{shown(self._screen, details)}]"

    def instruction(self, statement: Fact) -> str:
        return f"- {shown(self._screen, statement.text, _INSTRUCTION_LENGTH)}"


def _instructions(project: Project) -> list[Fact]:
    if not project.checkout:
        return []
    statements = read_statements(project.checkout, instruction_files(project.checkout))
    texts = dict.fromkeys(statement.text for statement in statements)
    return [Fact("", text, "rule") for text in texts if len(text.split()) >= _MIN_INSTRUCTION_WORDS]


def _reasons_for_holding(draft: Draft, project: Project, proposed: list[Fact]) -> dict[str, str]:
    """By fact id. The log has those of earlier runs, and the draft those of this one."""
    this_run = draft.ingested[project.key].held if project.key in draft.ingested else {}
    reasons = {}
    for fact_id, events in events_of(draft.view.vault, project.scope, {fact.id for fact in proposed}).items():
        logged = [event["detail"] for event in events if event["action"] == "hold"]
        reason = this_run.get(fact_id) or "".join(logged[-1:])
        reasons[fact_id] = f"held: {reason}" if reason else ""
    return reasons


def _not_private(view: Transaction, facts: list[Fact]) -> list[Fact]:
    """A fact may lie inside a longer secret, which shows only in its note, or behind a symlink to another scope."""
    notes = [note for note in {fact.path for fact in facts} if view.vault.is_direct(note)]
    seen = {note: {fact.id for fact in redacted_note(view.read(note), note).facts} for note in notes}
    return [fact for fact in facts if fact.path in seen and (fact.retired or fact.id in seen[fact.path])]


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"## {title}", *lines] if lines else []


def _within(lines: Iterable[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        if len(line) < room:
            kept.append(line)
            room -= len(line) + 1
    return kept
