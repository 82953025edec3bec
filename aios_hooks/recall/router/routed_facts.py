"""The facts that bear on a prompt, straight from their notes: one changed a moment ago is seen as it now stands."""

from aios_hooks.formats.text import lines_of
from aios_hooks.recall.router.by_cues import cued
from aios_hooks.recall.router.by_words import relevant
from aios_hooks.recall.router.cue_index import CueIndex
from aios_hooks.recall.router.topics import Prompt
from aios_hooks.recall.show.narrowing import bearing_on, entries_of, places_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.formats.fact import Fact

_CANDIDATES = 16
# Cues tell better than a fact's own words do, so with cues its words must give this many times the usual evidence.
_DESPITE_CUES = 2.5


def matching_facts(
    prompt: Prompt, notes: dict[str, str], cues: dict[str, CueIndex]
) -> "list[tuple[float, Fact, bool]]":
    """Best first: each current fact's strength, the fact, and whether it is disputed. A paragraph has no source.

    `notes` has each note's text, and `cues` its cues.
    """
    entries = {path: entries_of(text) for path, text in notes.items()}
    by_words = relevant(prompt, [_searched(entry) for each in entries.values() for entry in each])[:_CANDIDATES]
    by_cues, start = cued(prompt, cues), 0
    found: list[tuple[float, float, Fact, bool]] = []
    for path, each in entries.items():
        matches = {x.place - start: x for x in by_words if 0 <= x.place - start < len(each)}
        start += len(each)
        ids, with_cues = {key for note, key in by_cues if note == path}, set(cues[path].ids)
        for at, fact, disputed in _read(path, each, set(matches), ids) if matches or ids else []:
            match, needed = matches.get(at), _DESPITE_CUES if fact.id in with_cues else 1
            of_words = match.strength / needed if match and (match.named or match.strength >= needed) else 0
            found.append((by_cues.get((path, fact.id), 0), of_words, fact, disputed))
    # The best cues may be those of a fact that does not stand, and then their runners-up are too weak.
    cues_count = any(of_cues >= 1 for of_cues, *_ in found)
    strengths = [(max(of_cues * cues_count, of_words), fact, disputed) for of_cues, of_words, fact, disputed in found]
    return sorted((each for each in strengths if each[0]), key=lambda each: -each[0])


def _searched(entry: str) -> str:
    """Its words and its anchors, on one line."""
    text, _, comment = entry.rpartition("<!--") if "<!--" in entry else (entry, "", "")
    if "@" in comment:
        text += " ".join(word.partition("@")[0] for word in comment.split() if "@" in word)
    return "" if text[:1] == "#" else text.replace("\n", " ")


def _read(path: str, entries: list[str], places: set[int], ids: set[str]) -> "list[tuple[int, Fact, bool]]":
    """The facts and paragraphs at these places, and the facts with these ids. Others may come too."""
    from aios_hooks.formats.fact import Fact, fact_id
    from aios_hooks.recall.show.redacted import redacted_note
    from aios_hooks.vault.facts import disputed_ids

    kept = bearing_on(entries, places | places_of(entries, ids) if ids else places)
    entry_of_line = [at for at, entry in kept for _ in lines_of(entry)]
    note = redacted_note("".join(entry for _, entry in kept), path)
    disputed = disputed_ids(note.facts)
    facts = [(entry_of_line[fact.span[0]], fact) for fact in note.facts]
    found = [(at, fact, fact.id in disputed) for at, fact in facts if fact.status == "current"]
    for at in places.difference(at for at, _ in facts):
        first = entries[at].strip().splitlines()[0].strip()
        paragraphs = [text for heading, text in note.prose if first in text and heading.casefold() != "proposed"]
        found += [(at, Fact(fact_id(path, text), text, "fact", "", "", path), False) for text in paragraphs[:1]]
    return found
