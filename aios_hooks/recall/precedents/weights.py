"""How much each word tells about what a text is about, in this project."""

from math import log

from aios_hooks.formats.hashing import short_hash
from aios_hooks.recall.precedents.index import EVERY_TERM, PrecedentIndex
from aios_hooks.recall.precedents.precedent import Precedent
from aios_hooks.recall.router import lexicon
from aios_hooks.words.stems import stem
from aios_hooks.words.terms import STOP_WORDS, words_of

_EVERYDAY, _COMMON = 0.25, 0.65
# A young project has too few precedents to show which words are rare. It is counted as if it had this many more.
_ASSUMED_OTHERS = 6
_EDGE = 800  # a long prompt is mostly pasted matter, and the request stands at one of its ends
_MOST_TERMS = 20
_PART_OF_A_NAME = 0.7


def weigh_text(index: PrecedentIndex, text: str) -> dict[str, float]:
    """The keywords of a prompt or a query. The parts of an identifier or a path share the weight of one word."""
    if len(text) > 2 * _EDGE:
        text = f"{text[:_EDGE]} {text[-_EDGE:]}"
    shares: dict[str, float] = {}
    for run in text.split():
        words = [] if "://" in run else words_of(run)
        is_compound = len(words) > 2 and run.isascii()
        for word in words:
            is_part = is_compound and word != words[-1]
            if word not in STOP_WORDS:
                term = stem(word)
                shares[term] = max(shares.get(term, 0), _PART_OF_A_NAME if is_part else 1)
    return _weigh(index.spread(shares), shares, _MOST_TERMS)


def fit_to_keep(index: PrecedentIndex, weights: dict[str, float]) -> dict[str, float]:
    """A prompt's keywords as they may be saved. The index is redacted, so a term that it lacks may be a secret.

    Such a term matches nothing, but its weight still counts, under a mark too short to tell what it was.
    """
    known = index.spread(weights)
    kept = {}
    for term, weight in weights.items():
        if any(known.get(term, ())):
            kept[term] = weight
        else:
            kept[f"?{short_hash(term, length=3)}"] = weight
    return kept


def shared_keywords(index: PrecedentIndex, precedent: Precedent, others: list[Precedent]) -> dict[str, float]:
    """Those keywords of a precedent that one of `others`, or some other precedent, holds too."""
    terms = set(precedent.terms.split())
    spread = index.spread(terms)
    elsewhere = {term for other in others for term in other.terms.split()}
    shared = {term: 1.0 for term in terms if term in elsewhere or sum(spread.get(term, ())) > 1}
    return _weigh(spread, shared, 2 * _MOST_TERMS)


def symbol_term(symbol: str) -> str:
    """The term for a symbol's whole name. Empty for a name such as `run`, which a text may hold by chance."""
    term = "".join(map(stem, words_of(symbol)[-1:]))
    return term if term and _specificity(term) == 1 else ""


def _weigh(spread: dict[str, tuple[int, int]], shares: dict[str, float], keep: int) -> dict[str, float]:
    """Those of these terms that tell most, each with a weight from 0 to its share."""
    totals = spread.get(EVERY_TERM, (0, 0))
    rarities = {term: share * min(map(_rarity, spread.get(term, (0, 0)), totals)) for term, share in shares.items()}
    # Looking a term up in the lexicon is slow, so only the likeliest are.
    weights = {term: rarities[term] * _specificity(term) for term in _heaviest(rarities, 2 * keep)}
    return {term: weights[term] for term in _heaviest(weights, keep)}


def _heaviest(weights: dict[str, float], number: int) -> list[str]:
    return sorted(weights, key=weights.__getitem__, reverse=True)[:number]


def _rarity(holding: int, total: int) -> float:
    """1 for a term that only one or two precedents hold, and near 0 for one that all do."""
    total += _ASSUMED_OTHERS
    return log(total / max(holding, 2)) / log(total / 2)


def _specificity(term: str) -> float:
    if term.isdigit() or (len(term) < 2 and term.isascii()) or lexicon.is_everyday(term):
        return _EVERYDAY
    if len(term) < 3 or lexicon.is_common(term):
        return _COMMON
    return 1.0
