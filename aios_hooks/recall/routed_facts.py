"""The facts that bear on a prompt, straight from their notes: one changed a moment ago is seen as it now stands."""

from aios_hooks.formats.text import lines_of
from aios_hooks.recall.cue_index import CueIndex
from aios_hooks.recall.cued import cued
from aios_hooks.recall.entries import entries_of, recorded_id, stands_alone
from aios_hooks.recall.relevance import relevant
from aios_hooks.recall.topics import Prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.formats.fact import Fact

_CANDIDATES = 16
# Cues tell better than a fact's own words do. The words of a fact that has cues are read only if no cues match, and
# must then give this many times the usual evidence.
_DESPITE_CUES = 2.5


def matching_facts(
    prompt: Prompt, notes: dict[str, str], cues: dict[str, CueIndex]
) -> "list[tuple[float, Fact, bool]]":
    """Best first: each current fact's strength, the fact, and whether it is disputed. A paragraph has no source.

    `notes` has each note's text, and `cues` its cues.
    """
    by_cues, with_cues = cued(prompt, cues), {path: set(index.ids) for path, index in cues.items()}
    entries = {path: entries_of(text) for path, text in notes.items()}
    places = [
        (path, at)
        for path, each in entries.items()
        for at, entry in enumerate(each)
        if not by_cues or entry.rpartition("^")[2].rstrip() not in with_cues[path]
    ]
    by_words = relevant(prompt, [_searched(entries[path][at]) for path, at in places])[:_CANDIDATES]
    found = []
    for path, each in entries.items():
        matches = {places[x.place][1]: x for x in by_words if places[x.place][0] == path}
        strengths = {key: strength for (note, key), strength in by_cues.items() if note == path}
        for at, fact, disputed in _read(path, each, set(matches), set(strengths)) if matches or strengths else []:
            strength, needed = strengths.get(fact.id, 0.0), _DESPITE_CUES if fact.id in with_cues[path] else 1
            if (match := matches.get(at)) and (match.named or match.strength >= needed):
                strength = max(strength, match.strength / needed)
            if strength:
                found.append((strength, fact, disputed))
    return sorted(found, key=lambda each: -each[0])


def _searched(entry: str) -> str:
    """Its words and its anchors, on one line."""
    text, _, comment = entry.rpartition("<!--") if "<!--" in entry else (entry, "", "")
    if "@" in comment:
        text += " ".join(word.partition("@")[0] for word in comment.split() if "@" in word)
    return "" if text[:1] == "#" else text.replace("\n", " ")


def _read(path: str, entries: list[str], places: set[int], ids: set[str]) -> "list[tuple[int, Fact, bool]]":
    """The facts and paragraphs at these places, and the facts with these ids. Others may come too."""
    from aios_hooks.formats.fact import Fact, fact_id
    from aios_hooks.recall.redacted import redacted_note
    from aios_hooks.vault.facts import disputed_ids

    marks = tuple(f"--> ^{key}{end}" for key in ids for end in ("\n", "\r\n", ""))
    chosen = {at for at, entry in enumerate(entries) if entry.endswith(marks)}
    if not ids.issubset(recorded_id(entries[at]) for at in chosen):
        chosen.update(at for at, entry in enumerate(entries) if recorded_id(entry) in (*ids, ""))  # as if typed by hand
    chosen |= places
    kept, entry_of_line = [], []
    for at, entry in enumerate(entries):
        if at in chosen or not stands_alone(entry):
            kept.append(entry)
            entry_of_line += [at] * len(lines_of(entry))
    note = redacted_note("".join(kept), path)
    disputed = disputed_ids(note.facts)
    facts = [(entry_of_line[fact.span[0]], fact) for fact in note.facts]
    found = [(at, fact, fact.id in disputed) for at, fact in facts if fact.status == "current"]
    for at in places.difference(at for at, _ in facts):
        first = entries[at].strip().splitlines()[0].strip()
        paragraphs = [text for heading, text in note.prose if first in text and heading.casefold() != "proposed"]
        found += [(at, Fact(fact_id(path, text), text, "fact", "", "", path), False) for text in paragraphs[:1]]
    return found
