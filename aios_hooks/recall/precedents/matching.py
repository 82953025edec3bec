"""How strongly the work at hand calls for each precedent.

A score adds up three kinds of evidence: words shared with the prompt, a tie to the file at hand, and the name of the
symbol being edited. Each counts for more the fewer precedents it fits.
"""

from math import sqrt

from aios_hooks.recall.precedents.index import EVERY_TERM, PrecedentIndex
from aios_hooks.recall.precedents.precedent import COMMIT, CONVERSATION, Precedent

STRONG, WEAK = 0.98, 0.9  # the least scores for a passage, and for a pointer to one

_ROWS_A_TERM = 60
_CANDIDATES = 12
_ROWS_A_FILE = 12
_TYPICAL_TERMS = 100
_SATURATION, _LENGTH_SHARE = 0.9, 0.5  # BM25's k1 and b
# Every prompt is counted as if it had this many more keywords, so that a word or two alone never call for much.
_ASSUMED_KEYWORDS = 6
# A commit is about the files that it changes. A conversation may change a file, or name it, in passing.
_ABOUT_FILE, _CHANGED_FILE, _NAMED_FILE = 0.9, 0.6, 0.45
_SYMBOL_EVIDENCE = 1.1
_FOCUSED_FILES = {CONVERSATION: 1.5, COMMIT: 3}  # one with more files says less of each
_KEYWORD_WEIGHT, _SEVERAL = 0.4, 4
_NEARLY_AS_GOOD = 0.85
_ENOUGH_RIVALS = 100  # among fewer precedents, one may lead by chance

Scored = list[tuple[float, Precedent]]


def nearest_rows(index: PrecedentIndex, weights: dict[str, float], number: int) -> list[int]:
    """The precedents that hold the most of these terms: a rough choice, for `word_evidence` to better."""
    rough: dict[int, float] = {}
    for term, weight in weights.items():
        for row in index.reasons_holding(term, _ROWS_A_TERM):
            rough[row] = rough.get(row, 0) + weight * weight
    return sorted(rough, key=rough.__getitem__, reverse=True)[:number]


def word_evidence(precedent: Precedent, weights: dict[str, float]) -> float:
    length = precedent.terms.count("  ") + 1
    damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * length / _TYPICAL_TERMS)
    shared = 0.0
    for term, weight in weights.items():
        times = precedent.count(term)
        shared += weight * weight * times * (_SATURATION + 1) / (times + damping)
    asked = sqrt(sum(weight * weight for weight in weights.values()) + _ASSUMED_KEYWORDS)
    return shared / asked * (1 + _breadth(precedent, weights)) / 2


def by_words(index: PrecedentIndex, weights: dict[str, float]) -> Scored:
    """The precedents nearest to some terms, best first."""
    nearest = index.at(nearest_rows(index, weights, _CANDIDATES))
    scored = _best_first([(word_evidence(each, weights), each) for each in nearest])
    if not scored:
        return []
    (score, best), *others = scored
    return [(score + _lead(index, score, best, others, weights), best), *others]


def called_for(scored: Scored, least: float = WEAK) -> Scored:
    """Those that are worth an agent's attention: the best, if it is good enough, and any that are nearly as good."""
    return [(score, each) for score, each in scored if score >= max(least, _NEARLY_AS_GOOD * scored[0][0])]


def at_code(
    index: PrecedentIndex, weights: dict[str, float], rows: list[int], path: str, symbol_terms: list[str]
) -> Scored:
    """The precedents that bear on a file or its symbols, for a task with these terms and these nearest rows."""
    tied = index.reasons_tied_to(path, _ROWS_A_FILE)
    naming = {term: index.reasons_holding(term, _ROWS_A_TERM) for term in symbol_terms}
    candidates = {*rows, *tied, *(row for found in naming.values() for row in found[:_ROWS_A_FILE])}
    scored = []
    for precedent in index.at(candidates):
        by_file = _file_evidence(precedent, path, len(tied))
        by_symbol = max((_symbol_evidence(precedent, term, len(found)) for term, found in naming.items()), default=0)
        if by_file or by_symbol:
            scored.append((word_evidence(precedent, weights) + by_file + by_symbol, precedent))
    return _best_first(scored)


def _lead(index: PrecedentIndex, score: float, best: Precedent, others: Scored, weights: dict[str, float]) -> float:
    """What the best match gains by standing out. The runner-up may be its amendment, so the third is the measure.

    A bug report shares few words with the decision behind it, but far more than with any of many others. A short
    request has few words to share, but one decision holds them all.
    """
    third = others[1][0] if len(others) > 1 else 0
    crowd = min(1, sum(index.spread([]).get(EVERY_TERM, ())) / _ENOUGH_RIVALS)
    among_many = _breadth(best, weights) * crowd
    held = sum(weight * weight for term, weight in weights.items() if best.count(term))
    # In a crowd, some precedent may hold all of a few words by chance.
    holding_all = (held / sum(weight * weight for weight in weights.values())) ** 3 * (2 - 1.5 * crowd)
    return (score - third) * max(among_many, holding_all)


def _breadth(precedent: Precedent, weights: dict[str, float]) -> float:
    """From 0 for a match on one keyword, which may be chance, to 1 for a match on several."""
    keywords = sum(bool(precedent.count(term)) for term, weight in weights.items() if weight >= _KEYWORD_WEIGHT)
    return min(1, max(0, keywords - 1) / (_SEVERAL - 1))


def _file_evidence(precedent: Precedent, path: str, rivals: int) -> float:
    if path in precedent.changed and (precedent.kind == COMMIT or path in precedent.named):
        evidence = _ABOUT_FILE
    elif path in precedent.changed:
        evidence = _CHANGED_FILE
    elif path in precedent.named:
        evidence = _NAMED_FILE
    else:
        return 0
    focus = min(1, _FOCUSED_FILES[precedent.kind] / len(precedent.files))
    return evidence * focus / sqrt(max(rivals, 1))


def _symbol_evidence(precedent: Precedent, term: str, rivals: int) -> float:
    if not precedent.count(term):
        return 0
    return _SYMBOL_EVIDENCE / sqrt(max(rivals, 1))


def _best_first(scored: Scored) -> Scored:
    return sorted(scored, key=lambda pair: (pair[0], pair[1].time), reverse=True)
