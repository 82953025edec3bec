"""The part of a brief that shows the sessions: the user's words whole, and the rest cut short, as tokens cost money."""

from aios_hooks.formats.digest import Turn
from aios_hooks.formats.text import both_ends, shorten
from aios_hooks.ingest.planning.known import shown, size_of
from aios_hooks.ingest.queue.batch import LISTINGS, Batch, Entry
from aios_hooks.policy.screen import Screen

_GOES_ON = "(This session goes on in the next batch. Leave what is still open for then.)"
_BEGAN_EARLIER = "(Its earlier turns are not in this batch.)"
_USER_LENGTH = 2000
_LISTING_LENGTH = 120
_OTHER_LENGTH = 600
_WHOLE = 100_000


def show_sessions(screen: Screen, batch: Batch, room: int) -> tuple[list[Entry], list[str]]:
    """The entries that a plan may cite, and the lines that show them, in at most `room` characters."""
    entries: list[Entry] = []
    lines: list[str] = []
    begun: set[str] = set()
    for digest in batch.digests:
        if digest.turns and digest.session not in begun:
            begun.add(digest.session)
            lines.append(f"## Session {len(begun)}, {shown(screen, digest.turns[0].time[:10])}")
            if digest.began_earlier:
                lines.append(_BEGAN_EARLIER)
        for turn in digest.turns:
            found = [
                Entry(shown(screen, label), _cut(label, shown(screen, text, _WHOLE)), turn, digest.session)
                for label, text in turn.entries
            ]
            kept = _most_telling(found, room - size_of(lines))
            entries += kept
            lines += [_line(entry.label, entry.text) for entry in kept]
            if len(kept) < len(found):
                lines.append(f"({len(found) - len(kept)} more left out)")
        if digest.goes_on:
            lines.append(_GOES_ON)
    return entries, lines


def size_in_brief(turn: Turn) -> int:
    return size_of([_line(label, _cut(label, text)) for label, text in turn.entries])


def _cut(label: str, text: str) -> str:
    if label == "user":
        return shorten(text, _USER_LENGTH)
    if label in LISTINGS:
        return shorten(text, _LISTING_LENGTH)
    return both_ends(text, _OTHER_LENGTH)  # an agent leads with its finding and ends with its caveats


def _most_telling(entries: list[Entry], room: int) -> list[Entry]:
    """The entries that fit, in order. Only a single turn can be too large, and it keeps first what was said."""
    kept = set()
    for place, entry in sorted(enumerate(entries), key=lambda pair: pair[1].label not in ("user", "closing")):
        if (cost := size_of([_line(entry.label, entry.text)])) <= room:
            kept.add(place)
            room -= cost
    return [entries[place] for place in sorted(kept)]


def _line(label: str, text: str) -> str:
    return f"- {label}: {text}"
