"""Typed text as a query. There is no syntax, so no text is an error."""

from itertools import pairwise

from aios_hooks.words.dates import dates_in
from aios_hooks.words.stems import stem
from aios_hooks.words.terms import STOP_WORDS, words_of

_MAX_LENGTH = 4000
_MAX_TERMS = 48


class Query:
    """`pairs` are terms that were typed side by side, as in a phrase or a path."""

    __slots__ = ("dates", "pairs", "terms")

    def __init__(self, text: str) -> None:
        text = text[:_MAX_LENGTH]
        words = words_of(text)
        self.dates = dates_in(text)[:4]
        wanted = [word for word in words if word not in STOP_WORDS] or words
        self.terms = list(dict.fromkeys([*self.dates, *map(stem, wanted)]))[:_MAX_TERMS]
        pairs = (pair for pair in pairwise(map(stem, words)) if pair[0] in self.terms and pair[1] in self.terms)
        self.pairs = list(dict.fromkeys(pairs))[:_MAX_TERMS]
