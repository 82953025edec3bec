"""The notes that bear on a prompt, from the index as it stands. The work is bounded, whatever the vault's size."""

import os

from aios_hooks.recall.router.by_words import doubt
from aios_hooks.recall.router.topics import COMMON, Prompt
from aios_hooks.recall.search.index_file import FIRST_NOTE_ROW, index_path
from aios_hooks.vault.cache import stamp_of
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

_MAX_TERMS = 10
_MAX_ROWS = 300  # a word that is in more notes singles none out
_CANDIDATES = 6
_MAX_SECONDS = 0.002  # to wait for a writer
# A note holds far more words than a fact, so one shared word means nothing.
_LEAST_EVIDENCE, _PER_WORD_SAID = 1.25, 0.05


def matching_notes(vault: Vault, scope: str, prompt: Prompt) -> list[tuple[str, str]]:
    """The path and passage of each relevant note, best first, less any that has changed since it was indexed."""
    if not os.path.exists(index_path(vault, scope)):
        return []
    import _sqlite3  # sqlite3 itself would load datetime too

    try:
        database = _sqlite3.connect(index_path(vault, scope), timeout=_MAX_SECONDS)
        try:
            database.execute("BEGIN")  # one lock for all the queries
            return _matching(vault, database, prompt)
        finally:
            database.close()
    except (_sqlite3.Error, ValueError, TypeError, AttributeError):
        return []  # it is busy, or damaged and so rebuilt by the next refresh


def _matching(vault: Vault, database: "Connection", prompt: Prompt) -> list[tuple[str, str]]:
    weights: dict[str, float] = {}
    rough: dict[int, float] = {}
    topics = [topic for topic in prompt.topics if topic.weight >= COMMON][:_MAX_TERMS]
    for topic in topics:
        rows = database.execute(
            "SELECT rowid FROM words WHERE words MATCH ? AND rowid >= ? LIMIT ?",
            (f'"{topic.term}"', FIRST_NOTE_ROW, _MAX_ROWS),
        ).fetchall()
        weight = weights[f" {topic.term} "] = topic.weight * max(len(rows) / 3, 1) ** -0.25
        for (row,) in rows if len(rows) < _MAX_ROWS else []:
            rough[row] = rough.get(row, 0) + weight
    needed = _LEAST_EVIDENCE + _PER_WORD_SAID * sum(topic.weight for topic in topics) + doubt(prompt)
    found: dict[str, tuple[float, str]] = {}
    for row in sorted(rough, key=lambda row: -rough[row])[:_CANDIDATES]:
        label, terms = database.execute("SELECT label, terms FROM words WHERE rowid = ?", (row,)).fetchone()
        score, block = _best_block(f" {label} ", terms, weights)
        if score >= needed:
            path, stamp, text = database.execute(
                "SELECT path, stamp, text FROM parts JOIN notes USING (path) CROSS JOIN words "
                "WHERE id = ? AND words.rowid = id",
                (row,),
            ).fetchone()
            if path not in found and _is_unchanged(vault, path, stamp):
                found[path] = (score, _passage(text.split("\n")[block:]))
    return [(path, found[path][1]) for path in sorted(found, key=lambda path: -found[path][0])]


def _best_block(label: str, terms: str, weights: dict[str, float]) -> tuple[float, int]:
    """The score and the place of a note's best block. The words of the title count for every block."""
    held = {needle: weight for needle, weight in weights.items() if needle.strip() in terms or needle in label}
    best = (0.0, 0.0, 0)
    for at, line in enumerate(terms.split("\n")):
        line = f" {line} "
        own = sum(weight for needle, weight in held.items() if needle in line)
        titled = sum(weight for needle, weight in held.items() if needle in label and needle not in line)
        best = max(best, (own + titled, own, -at))
    return best[0], -best[2]


def _passage(blocks: list[str]) -> str:
    """The passage that starts at the first block. A heading alone says nothing, so it brings the next block."""
    return " ".join(blocks[:2]).lstrip("# ") if blocks[0].startswith("#") else blocks[0].removeprefix("- ")


def _is_unchanged(vault: Vault, path: str, stamp: int) -> bool:
    try:
        return stamp_of(os.lstat(vault.path(path))) == stamp and vault.is_direct(path)
    except OSError:
        return False
