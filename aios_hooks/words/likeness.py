"""Grouping texts that say much the same thing, with no model."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TypeVar

from aios_hooks.words.stems import stem
from aios_hooks.words.terms import STOP_WORDS, words_of

Item = TypeVar("Item")
_MAX_LENGTH = 20_000
# A word leads to only its latest groups, so that a word in every text does not make the work quadratic.
_GROUPS_A_WORD = 40
_CANDIDATES = 5


def content_words(text: str) -> frozenset[str]:
    """Stems, without stop words, numbers and hashes: those are what differs between two runs of one chore."""
    words = words_of(text[:_MAX_LENGTH])
    return frozenset(stem(x) for x in words if len(x) > 1 and x not in STOP_WORDS and not any(map(str.isdigit, x)))


def group_alike(items: Iterable[Item], words: Callable[[Item], frozenset[str]], overlap: float) -> list[list[Item]]:
    """The items in groups. Each joins the group whose first item shares most, and at least `overlap`, with it."""
    groups: list[list[Item]] = []
    firsts: list[frozenset[str]] = []
    holding: dict[str, list[int]] = {}
    for item in items:
        own = words(item)
        seen = Counter(at for word in sorted(own) for at in holding.get(word, [])[-_GROUPS_A_WORD:])
        shares = [(len(own & firsts[at]) / len(own | firsts[at]), at) for at, _ in seen.most_common(_CANDIDATES)]
        share, best = max(shares, default=(0.0, 0))
        if share >= overlap:
            groups[best].append(item)
        else:
            for word in own:
                holding.setdefault(word, []).append(len(groups))
            groups.append([item])
            firsts.append(own)
    return groups
