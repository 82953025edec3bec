"""Splitting text into sentences. Hooks use it, so it does without `re`."""

_GAP = "[…]"  # where a digest left words out
_ABBREVIATIONS = frozenset(("e.g.", "i.e.", "vs.", "cf.", "approx."))
_UNSPACED_ENDS = "。！？"


def sentences(text: str, *, clauses: bool = False) -> list[str]:
    """The sentences of `text`, each with its closing mark and its inner spacing. With `clauses`, `;` ends one too."""
    spaced_ends = ".!?;" if clauses else ".!?"
    unspaced_ends = f"{_UNSPACED_ENDS}；" if clauses else _UNSPACED_ENDS
    found = []
    for passage in text.split(_GAP):
        ends = [end for mark in spaced_ends for end in _places_after(mark, passage) if _ends_sentence(passage, end)]
        ends += [end for mark in unspaced_ends for end in _places_after(mark, passage)]
        start = 0
        for end in [*sorted(ends), len(passage)]:
            found.append(passage[start:end].strip())
            start = end
    return [sentence for sentence in found if sentence]


def _places_after(mark: str, text: str) -> list[int]:
    places = []
    place = text.find(mark) + 1
    while place:
        places.append(place)
        place = text.find(mark, place) + 1
    return places


def _ends_sentence(text: str, end: int) -> bool:
    """Whether the mark just before `end` closes a sentence, as it does not in `pool.py` or after `e.g.`."""
    if not text[end : end + 1].isspace():
        return False
    last_word = text[max(end - 12, 0) : end].split()[-1]
    return last_word.lstrip("([\"'").lower() not in _ABBREVIATIONS
