"""Reading the layers of the start context from the vault, each as a list of one-line items."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import HEADINGS, Fact
from aios_hooks.formats.markup import unescape
from aios_hooks.formats.note import Note
from aios_hooks.recall.context import map_entries
from aios_hooks.recall.context.left_off import left_off
from aios_hooks.recall.context.redaction_cache import CleanReader
from aios_hooks.recall.show.fence import inert
from aios_hooks.recall.show.importance import by_importance, is_binding
from aios_hooks.recall.show.labels import rivalries
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from aios_hooks.words.retired import RetiredFacts, latest_retired_facts

_PROFILE_NOTES = ("preferences", "identity", "priorities", "learnings", "style", "domain")
_FACTS_BEFORE_PROSE = 20
_ACTIVITY_LINES = 8
# A vault's AGENTS.md is its owner's, so one that an earlier release wrote never gains this line.
_ADVICE_ON_RULES = 'When the user tells you how to work here, log it as a rule: `aios log "…" --kind rule`.'


class Item:
    """One line. Items are chosen in order of importance, and shown in order of `place` under their `heading`."""

    __slots__ = ("fact", "heading", "line", "place")

    def __init__(self, heading: str, place: tuple[int, int], line: str = "", fact: Fact | None = None) -> None:
        self.heading = heading
        self.place = place
        self.line = line
        self.fact = fact

    @property
    def is_binding(self) -> bool:
        return self.fact is not None and is_binding(self.fact)


class LayerReader:
    """Reads each layer's items. A note that cannot be read is named in `problems`, and costs only itself."""

    def __init__(self, vault: Vault, project: Project, problems: list[str]) -> None:
        self._vault = vault
        self._project = project
        self._problems = problems
        self._clean = CleanReader(vault)
        self.rivalries: dict[str, str] = {}  # of the facts read so far
        self._retired: RetiredFacts | None = None
        self._notes: dict[str, Note] = {}

    def layer(self, name: str) -> list[Item]:
        readers = {
            "rules": self._vault_rules,
            "profile": self._profile,
            "corrections": self._corrections,
            "map": self._knowledge_map,
            "hot": self._current_state,
            "facts": self._project_facts,
            "left-off": self._left_off,
        }
        return readers[name]()

    def checkpoint(self, lines: list[str]) -> list[Item]:
        return _plain_items("Checkpoint from before compaction", self._standing(lines))

    def _vault_rules(self) -> list[Item]:
        note = self._note(layout.MASTER_PROMPT)
        section = note.section("Rules")
        if not section:
            return []
        rules = [fact.text for fact in note.facts if section.start < fact.span[0] < section.end]
        advice = " ".join(rules)
        if "`aios log" in advice and "--kind rule" not in advice:
            rules.append(_ADVICE_ON_RULES)
        return _plain_items("Vault rules", rules)

    def _profile(self) -> list[Item]:
        notes = [self._scope_note(name, f"Profile: {name}", place) for place, name in enumerate(_PROFILE_NOTES)]
        # The notes take turns, so that one long profile cannot crowd out the others.
        items = []
        for rank in range(max(map(len, notes))):
            items += [note[rank] for note in notes if rank < len(note)]
        # The scope's decisions are left to search, unless they bind.
        decisions = self._scope_note("decisions", "Decisions for every project", len(notes))
        return items + [item for item in decisions if item.is_binding]

    def _corrections(self) -> list[Item]:
        return self._scope_note("corrections", "Corrections", 0)

    def _knowledge_map(self) -> list[Item]:
        path = layout.knowledge_map(self._project.scope)
        try:
            head = self._vault.read_start(path, map_entries.HEAD_BYTES)
            self._require_in_scope(path, head)
        except AiosError as error:
            self._problems.append(str(error))
            return []
        entries = map_entries.entries_for(self._vault, self._project, self._clean.text(head, path))
        return _plain_items("Knowledge Map", entries)

    def _current_state(self) -> list[Item]:
        note = self._note(layout.hot_note(self._project.scope))
        paragraphs = [text for _, text in note.prose]
        bullets = [fact.text for fact in note.facts if fact.is_current]
        return _plain_items("Current state", self._standing(paragraphs + bullets))

    def _project_facts(self) -> list[Item]:
        if not self._project.name:
            return []
        note = self._note(self._project.note)
        kind_places = {kind: place for place, kind in enumerate(HEADINGS, 1)}
        facts = []
        for fact in _current_facts(note):
            facts.append(Item(HEADINGS[fact.kind], (kind_places[fact.kind], fact.span[0]), fact=fact))
        prose = _prose_items(note, "About this project", 0)
        return facts[:_FACTS_BEFORE_PROSE] + prose + facts[_FACTS_BEFORE_PROSE:]

    def _left_off(self) -> list[Item]:
        if not self._project.name:
            return []
        lines = left_off(self._vault, self._project, self._stands, self._problems)
        if not lines and not self._vault.people.others:  # the note's recent work is everybody's
            activity = self._note(self._project.note).activity[-_ACTIVITY_LINES:]
            lines = self._standing([unescape(line, links=False) for line in activity])
        return _plain_items("Where you left off", lines)

    def _scope_note(self, name: str, heading: str, place: int) -> list[Item]:
        note = self._note(self._vault.scope_note(self._project.scope, name))
        facts = [Item(heading, (place, fact.span[0]), fact=fact) for fact in _current_facts(note)]
        return _prose_items(note, heading, place) + facts

    def _note(self, path: str) -> Note:
        if path not in self._notes:
            self._notes[path] = self._read_note(path)
        return self._notes[path]

    def _read_note(self, path: str) -> Note:
        try:
            text = self._vault.read(path)
            self._require_in_scope(path, text)
            note = self._clean.note(text, path)
        except AiosError as error:
            if str(error) not in self._problems:
                self._problems.append(str(error))
            return Note("")
        self.rivalries.update(rivalries(note.facts))
        return note

    def _require_in_scope(self, path: str, text: str) -> None:
        scope = layout.area_and_scope(path)[1]
        if text and scope and layout.area_and_scope(self._vault.resolved(path))[1].lower() != scope:
            raise AiosError(f"{path} is not loaded: a symlink leads out of its scope. Put the note itself there.")

    def _standing(self, lines: list[str]) -> list[str]:
        return [line for line in lines if self._stands(line)]

    def _stands(self, text: str) -> bool:
        """Whether `text` repeats no fact that has been corrected or forgotten."""
        if self._retired is None:
            self._retired = latest_retired_facts(self._vault, self._project)
        return not self._retired.found_in(text, record=True)


def _current_facts(note: Note) -> list[Fact]:
    return by_importance([fact for fact in note.facts if fact.is_current])


def _plain_items(heading: str, texts: list[str]) -> list[Item]:
    return [Item(heading, (0, place), f"- {inert(text)}") for place, text in enumerate(texts)]


def _prose_items(note: Note, heading: str, place: int) -> list[Item]:
    """A note's paragraphs, each after the heading that it stands under. They are shown before the note's facts."""
    has_title = note.sections and note.sections[0].level == 1
    title = note.sections[0].title if has_title else ""
    items = []
    for at, (above, text) in enumerate(note.prose):
        if above not in ("", title):
            text = f"{above}: {text}"
        items.append(Item(heading, (place, at - len(note.prose)), f"- {inert(text)}"))
    return items
