"""The facts that bear on a prompt, straight from their notes: one changed a moment ago is seen as it now stands."""

from aios_hooks.formats.text import lines_of
from aios_hooks.recall.router.by_cues import cued
from aios_hooks.recall.router.by_words import Match, relevant
from aios_hooks.recall.router.cue_index import CueIndex
from aios_hooks.recall.router.topics import Prompt
from aios_hooks.recall.show.narrowing import bearing_on, entries_of, places_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.formats.fact import Fact

_CANDIDATES = 16
# Cues tell better than a fact's own words do, so with cues its words must give this many times the usual evidence.
_DESPITE_CUES = 1.5


class Candidate:
    """A current fact, and how strongly its cues and its words match. A paragraph of a note is a fact with no source."""

    __slots__ = ("by_cues", "by_words", "entry", "fact", "rivalry")

    def __init__(self, fact: "Fact", entry: int, rivalry: str = "") -> None:
        self.fact = fact
        self.entry = entry  # its place among the entries of its note
        self.rivalry = rivalry
        self.by_cues = 0.0
        self.by_words = 0.0

    @property
    def strength(self) -> float:
        return max(self.by_cues, self.by_words)


def matching_facts(prompt: Prompt, notes: dict[str, str], cues: dict[str, CueIndex]) -> list[Candidate]:
    """The facts that match, best first. `notes` has each note's text by its path, and `cues` its cues."""
    entries = {path: entries_of(text) for path, text in notes.items()}
    word_matches = _word_matches(prompt, entries)
    cue_strengths = cued(prompt, cues)
    candidates = []
    for path in notes:
        cued_ids = {fact_id for note, fact_id in cue_strengths if note == path}
        for candidate in _read(path, entries[path], set(word_matches[path]), cued_ids):
            fact_id = candidate.fact.id
            candidate.by_cues = cue_strengths.get((path, fact_id), 0)
            if match := word_matches[path].get(candidate.entry):
                candidate.by_words = _word_strength(match, has_cues=fact_id in cues[path].ids)
            candidates.append(candidate)
    # The best cues may be those of a fact that does not stand, and then their runners-up are too weak.
    if all(candidate.by_cues < 1 for candidate in candidates):
        for candidate in candidates:
            candidate.by_cues = 0
    return sorted((each for each in candidates if each.strength), key=lambda each: -each.strength)


def _word_matches(prompt: Prompt, entries: dict[str, list[str]]) -> dict[str, dict[int, Match]]:
    """The best matches among all the notes' entries, by each note's path and the entry's place in it."""
    origins = [(path, at) for path, each in entries.items() for at in range(len(each))]
    texts = [_searched_text(entry) for each in entries.values() for entry in each]
    matches: dict[str, dict[int, Match]] = {path: {} for path in entries}
    for match in relevant(prompt, texts)[:_CANDIDATES]:
        path, at = origins[match.place]
        matches[path][at] = match
    return matches


def _word_strength(match: Match, *, has_cues: bool) -> float:
    if not has_cues:
        return match.strength
    if match.named or match.strength >= _DESPITE_CUES:
        return match.strength / _DESPITE_CUES
    return 0


def _searched_text(entry: str) -> str:
    """An entry's words and the paths of its anchors, on one line. A heading has none."""
    if entry.startswith("#"):
        return ""
    text, opened, comment = entry.rpartition("<!--")
    if not opened:
        text = entry.rpartition(" ^")[0] or entry  # without its id
    elif "@" in comment:
        text += " ".join(word.partition("@")[0] for word in comment.split() if "@" in word and "=" not in word)
    return text.replace("\n", " ")


def _read(path: str, entries: list[str], places: set[int], ids: set[str]) -> list[Candidate]:
    """The facts and paragraphs at these places, and the facts with these ids. Others may come too."""
    if not places and not ids:
        return []
    from aios_hooks.formats.fact import Fact, fact_id
    from aios_hooks.recall.show.labels import rivalries
    from aios_hooks.recall.show.redacted import redacted_note

    kept = bearing_on(entries, places | places_of(entries, ids) if ids else places)
    entry_of_line = [at for at, entry in kept for _ in lines_of(entry)]
    note = redacted_note("".join(entry for _, entry in kept), path)
    rivals = rivalries(note.facts)
    candidates = []
    for fact in note.facts:
        if fact.is_current:
            candidates.append(Candidate(fact, entry_of_line[fact.span[0]], rivals.get(fact.id, "")))
    paragraphs = [text for heading, text in note.prose if heading.casefold() != "proposed"]
    for at in places - {entry_of_line[fact.span[0]] for fact in note.facts}:
        first_line = entries[at].strip().splitlines()[0].strip()
        if text := next((text for text in paragraphs if first_line in text), ""):
            candidates.append(Candidate(Fact(fact_id(path, text), text, "fact", "", "", path), at))
    return candidates
