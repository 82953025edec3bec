"""Finding a query's passages in the index.

FTS5 picks the likeliest parts. Each is then scored twice by BM25, whole and by its best few blocks: the whole says
what a note is about, and the blocks say whether the words stand together.
"""

import math
import sqlite3

from aios_hooks.formats import fastjson
from aios_hooks.formats.fact import Fact
from aios_hooks.recall.search.query import Query
from aios_hooks.words.dates import days_apart

_CANDIDATES = 40
_WINDOW = 3
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
_PAIR_WEIGHT = 0.3
_DATE_BOOST, _DATE_DAYS = 0.7, 7
_LONGER_FORMS = 3
# What was edited into a fact or a note comes before the raw record that it came from, and before a line about it.
_AREA_WEIGHTS = {"Queue": 0.75, "Archive": 0.75, "Maps": 0.6}


class Hit:
    """A part that matches. Ranking sets its `score`, and its `window`: the blocks to show."""

    def __init__(self, path: str, place: int, status: str, row: tuple[str, str, str, str, str]) -> None:
        label, terms, text, self.day, record = row
        self.path, self.place = path, place
        self.label = f" {label} "
        self.blocks = text.split("\n")
        self.terms = [f" {line} " for line in terms.split("\n")]
        self.fact = stored_fact(record, text, path) if record else None
        self.weight = _AREA_WEIGHTS.get(path.split("/")[1], 1.0)
        self.score = 0.0
        self.window = range(0)

    @property
    def text(self) -> str:
        return "\n".join(self.blocks[at] for at in self.window)


def stored_fact(record: str, text: str, path: str) -> Fact:
    fact_id, kind, source, date, anchors, successor, status, *author = fastjson.loads(record)
    fact = Fact(fact_id, text, kind, source, date, path)
    fact.status = status
    fact.anchor_tokens = anchors
    fact.successor = successor
    if author:
        fact.author = author[0]
    return fact


def term_weights(database: sqlite3.Connection, query: Query) -> dict[str, float]:
    """Rarer terms weigh more. A term that no note holds stands for those that begin with it."""
    total = database.execute("SELECT count(*) FROM parts").fetchone()[0]
    weights = {}
    for term in query.terms:
        found = database.execute("SELECT term, doc FROM vocabulary WHERE term = ?", (term,)).fetchall()
        if not found and _may_be_cut_short(term):
            longer = "SELECT term, doc FROM vocabulary WHERE term > ? AND term < ? LIMIT ?"
            found = database.execute(longer, (term, term + "\U0010ffff", _LONGER_FORMS)).fetchall()
        weights.update({each: _rarity(number, total) for each, number in found})
    return weights


def weights_with(hits: list[Hit], query: Query, weights: dict[str, float]) -> dict[str, float]:
    """`weights`, and one for each term that only these hits hold, which are not in the index. It counts as rare."""
    rarest = max(weights.values(), default=1.0)
    held = "".join(hit.label + "".join(hit.terms) for hit in hits)
    return {term: rarest for term in query.terms if f" {term} " in held} | weights


def knows_most_terms(database: sqlite3.Connection, query: Query) -> bool:
    """Whether notes hold more than half of the query's terms, or terms that they stand for."""
    holding = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
    known = 0
    for term in query.terms:
        forms = [f'"{term}"', f'"{term}"*'] if _may_be_cut_short(term) else [f'"{term}"']
        known += any(database.execute(holding, (form,)).fetchone() for form in forms)
    return 2 * known > len(query.terms)


def _may_be_cut_short(term: str) -> bool:
    return len(term) > 3 and not term.isdigit()


def candidates(database: sqlite3.Connection, terms: list[str], limit: int, *, everything: bool) -> list[Hit]:
    conditions = "" if everything else " AND status = 'current'"
    rows = database.execute(
        "SELECT id, path, place, status FROM words CROSS JOIN parts ON id = words.rowid "
        f"WHERE words MATCH ?{conditions} ORDER BY bm25(words), path, place LIMIT ?",
        (" OR ".join(f'"{term}"' for term in terms), min(_CANDIDATES + 2 * limit, 1 << 30)),
    ).fetchall()
    content = "SELECT label, terms, text, day, fact FROM words WHERE rowid = ?"
    return [Hit(path, place, status, database.execute(content, (row,)).fetchone()) for row, path, place, status in rows]


def rank(hits: list[Hit], query: Query, weights: dict[str, float]) -> list[Hit]:
    """Best first."""
    needles = {f" {term} ": weight for term, weight in weights.items()}
    for one, two in query.pairs:
        needles[f" {one} {two} "] = _PAIR_WEIGHT * (weights.get(one, 0) + weights.get(two, 0))
    counted = [_Counts(hit, needles) for hit in hits]
    counted = [counts for counts in counted if counts.whole]
    if not counted:
        return []
    blocks = sum(len(counts.blocks) for counts in counted)
    length = sum(sum(counts.lengths) for counts in counted)
    # A term that is in most notes may still be rare among their blocks, and then it tells one passage from another.
    in_blocks = {}
    for needle, weight in needles.items():
        rarity = _rarity(sum(needle in block for counts in counted for block in counts.blocks), blocks)
        in_blocks[needle] = (weight + rarity * (_PAIR_WEIGHT if " " in needle.strip() else 1)) / 2
    wholes = [_bm25(counts.whole, needles, sum(counts.lengths) * len(counted) / length) for counts in counted]
    windows = [counts.best_window(in_blocks, _WINDOW * length / blocks) for counts in counted]
    best_whole, best_window = max(wholes), max(windows)
    for counts, whole, window in zip(counted, wholes, windows, strict=True):
        hit = counts.hit
        hit.score = whole / best_whole + window / best_window
        if hit.day and query.dates:
            hit.score += _DATE_BOOST * 0.5 ** (min(days_apart(hit.day, date) for date in query.dates) / _DATE_DAYS)
        hit.score = round(hit.score * hit.weight, 4)
    return sorted((counts.hit for counts in counted), key=lambda hit: (-hit.score, hit.path, hit.place))


class _Counts:
    """How often each needle occurs in a hit: in its label, in each block, and in all."""

    def __init__(self, hit: Hit, needles: dict[str, float]) -> None:
        self.hit = hit
        text = hit.label + "".join(hit.terms)
        self.whole = {needle: number for needle in needles if (number := text.count(needle))}
        self.label = {needle: 1 for needle in self.whole if needle in hit.label}
        self.blocks = [{needle: line.count(needle) for needle in self.whole if needle in line} for line in hit.terms]
        self.lengths = [line.count(" ") for line in hit.terms]

    def best_window(self, weights: dict[str, float], usual_length: float) -> float:
        """Its score. The hit is given the window."""
        best = -1.0
        for middle in [at for at, block in enumerate(self.blocks) if block] or [0]:
            window = range(max(middle - 1, 0), min(middle + _WINDOW - 1, len(self.blocks)))
            counts = dict(self.label)
            for at in window:
                for needle, number in self.blocks[at].items():
                    counts[needle] = counts.get(needle, 0) + number
            # A window is not better for being cut short by the edge of its note.
            length = max(sum(self.lengths[window.start : window.stop]) / usual_length, 0.7)
            if (score := _bm25(counts, weights, length)) > best:
                best, self.hit.window = score, window
        return best


def _rarity(number: int, total: int) -> float:
    return math.log(1 + (total - number + 0.5) / (number + 0.5))


def _bm25(counts: dict[str, int], weights: dict[str, float], relative_length: float) -> float:
    damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * relative_length)
    return sum(weights[needle] * number / (number + damping) for needle, number in counts.items())
