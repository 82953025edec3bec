"""Writing precedents to their index, and taking them out."""

import sqlite3
from collections import Counter

from aios_hooks.recall.precedents.index import COLUMNS, EVERY_TERM, ROWS_A_KIND, stored
from aios_hooks.recall.precedents.precedent import BARE_COMMIT, COMMIT, CONVERSATION, Precedent
from aios_hooks.words.stems import stem
from aios_hooks.words.terms import STOP_WORDS, terms_of

_STOP_TERMS = frozenset(map(stem, STOP_WORDS))
_MOST_FILES = 50  # a change to more files than this says nothing of any one
_SPREAD = """
INSERT INTO spread VALUES (?, ?, ?) ON CONFLICT (term)
DO UPDATE SET conversations = conversations + excluded.conversations, commits = commits + excluded.commits
"""


class Store:
    """The changes to an index. None takes effect before `commit`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._in_conversations: Counter[str] = Counter()
        self._in_commits: Counter[str] = Counter()
        # All kinds share one count, which orders commits that were made within a second.
        self._number = max(map(self._last_number, (CONVERSATION, COMMIT, BARE_COMMIT)))

    def stamps(self) -> dict[str, str]:
        """What each session, and the checkout's history, looked like when it was last read."""
        return dict(self._database.execute("SELECT origin, stamp FROM stamps"))

    def set_stamp(self, origin: str, stamp: str) -> None:
        self._database.execute("REPLACE INTO stamps VALUES (?, ?)", (origin, stamp))

    def commit_hashes(self) -> set[str]:
        rows = self._database.execute(
            "SELECT origin FROM precedents INDEXED BY by_origin WHERE row >= ?", [ROWS_A_KIND]
        )
        return {origin for (origin,) in rows}

    def add(self, precedent: Precedent) -> None:
        self._number += 1
        precedent.row = precedent.kind * ROWS_A_KIND + self._number
        precedent.terms = _terms_in(precedent)
        if len(precedent.changed) > _MOST_FILES:
            precedent.changed = []
        lines = "\n".join(f"{speaker}\t{text}" for speaker, text in precedent.lines)
        values = (precedent.row, precedent.id, precedent.origin, precedent.time, precedent.author)
        files = ("\n".join(precedent.changed), "\n".join(precedent.named))
        self._database.execute(
            "INSERT INTO precedents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*values, *files, precedent.terms, lines)
        )
        self._database.executemany("INSERT OR IGNORE INTO ties VALUES (?, ?, ?, ?)", _ties(precedent))
        if precedent.kind != BARE_COMMIT:
            self._database.execute("INSERT INTO words (rowid, terms) VALUES (?, ?)", (precedent.row, precedent.terms))
            self._spread_of(precedent).update({EVERY_TERM, *precedent.terms.split()})

    def remove(self, origin: str) -> None:
        """Take out the precedents of a session or a commit."""
        rows = self._database.execute(f"SELECT {COLUMNS} FROM precedents WHERE origin = ?", [origin]).fetchall()
        for precedent in (stored(*row) for row in rows):
            self._database.executemany(
                "DELETE FROM ties WHERE (path, kind, time, row) = (?, ?, ?, ?)", _ties(precedent)
            )
            if precedent.kind != BARE_COMMIT:
                self._database.execute(
                    "INSERT INTO words (words, rowid, terms) VALUES ('delete', ?, ?)", (precedent.row, precedent.terms)
                )
                self._spread_of(precedent).subtract({EVERY_TERM, *precedent.terms.split()})
        self._database.execute("DELETE FROM precedents WHERE origin = ?", [origin])
        self._database.execute("DELETE FROM stamps WHERE origin = ?", [origin])

    def commit(self) -> None:
        terms = sorted({*self._in_conversations, *self._in_commits})
        changes = [(term, self._in_conversations[term], self._in_commits[term]) for term in terms]
        self._database.executemany(_SPREAD, [change for change in changes if any(change[1:])])
        self._in_conversations.clear()
        self._in_commits.clear()
        self._database.commit()

    def _spread_of(self, precedent: Precedent) -> Counter[str]:
        return self._in_conversations if precedent.kind == CONVERSATION else self._in_commits

    def _last_number(self, kind: int) -> int:
        query = "SELECT max(row) FROM precedents WHERE row BETWEEN ? AND ?"
        (row,) = self._database.execute(query, (kind * ROWS_A_KIND, (kind + 1) * ROWS_A_KIND - 1)).fetchone()
        return int(row or 0) % ROWS_A_KIND


def _terms_in(precedent: Precedent) -> str:
    terms = terms_of(" ".join(text for _, text in precedent.lines)).split()
    return "".join(f" {term} " for term in terms if term not in _STOP_TERMS)


def _ties(precedent: Precedent) -> list[tuple[str, int, str, int]]:
    return [(path, precedent.kind, precedent.time, precedent.row) for path in precedent.files]
