"""A note's cues by term: derived state, which is made anew whenever their file has changed."""

from aios_hooks.vault import layout
from aios_hooks.vault.cache import NO_FILE, file_stamp
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Loading takes time for each object, so terms that begin alike share one string: a line feed, a term, a tab, and then a
# character for each cue that holds it, from which its row and its number follow.
_MAX_CUES, _MAX_ROWS, _FIRST_CODE = 32, 30_000, 32


class CueIndex:
    """A note's cues, a row for each fact. `ids` has each row's fact, and `lengths` the words in each of its cues."""

    __slots__ = ("_places", "ids", "lengths")

    def __init__(self, state: "dict[str, Any]") -> None:
        self.ids: list[str] = state.get("ids", [])
        self.lengths: list[bytes] = state.get("lengths", [])
        self._places: dict[str, str] = state.get("places", {})

    def holders(self, term: str) -> dict[int, list[int]]:
        """By row, the numbers of the cues that hold the term, in order."""
        found: dict[int, list[int]] = {}
        for code in map(ord, self._places.get(term[:2], "").partition(f"\n{term}\t")[2].partition("\n")[0]):
            row, number = divmod(code - _FIRST_CODE, _MAX_CUES)
            found.setdefault(row, []).append(number)
        return found


def cue_index(vault: Vault, note: str) -> CueIndex:
    stamp = file_stamp(vault.path(layout.cues_file(note)))
    if stamp == NO_FILE:
        return CueIndex({})
    cache = vault.cache("cues", note.casefold())
    state = cache.load(stamp)
    if not state:
        state = _built(vault, note)
        cache.save(state, stamp)
    return CueIndex(state)


def _built(vault: Vault, note: str) -> "dict[str, Any]":
    from aios_hooks.formats.cues import phrases_of, read_cues
    from aios_hooks.recall.router.lexicon import abbreviated
    from aios_hooks.redact.redactor import redact
    from aios_hooks.vault.cues import cues_text
    from aios_hooks.words.terms import STOP_WORDS, terms_of

    text = redact(cues_text(vault, note))
    ids, lengths = [], []
    places: dict[str, list[str]] = {}
    for row, (fact_id, cues) in enumerate(list(read_cues(text).items())[:_MAX_ROWS]):
        sizes = []
        for number, cue in enumerate(phrases_of(abbreviated(cues))[:_MAX_CUES]):
            terms = set(terms_of(cue).split())
            sizes.append(min(len(terms - STOP_WORDS), 255))
            for term in terms:
                places.setdefault(term, []).append(chr(_FIRST_CODE + row * _MAX_CUES + number))
        ids.append(fact_id)
        lengths.append(bytes(sizes))
    groups: dict[str, list[str]] = {}
    for term, codes in places.items():
        groups.setdefault(term[:2], []).append(f"\n{term}\t{''.join(codes)}")
    return {"ids": ids, "lengths": lengths, "places": {start: "".join(each) for start, each in groups.items()}}
