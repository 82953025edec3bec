"""Reading a project's index of precedents. Hooks wait on this, so every query's cost is bounded, whatever its size."""

import os

from aios_hooks.formats.hashing import short_hash
from aios_hooks.recall.precedents.precedent import COMMIT, CONVERSATION, Precedent
from aios_hooks.vault.cache import VERSION
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from sqlite3 import Connection
    from typing import Any

# Each kind of precedent has a range of rows to itself, so that commits cannot crowd conversations out of an answer.
ROWS_A_KIND = 1 << 40
SCHEMA = """
CREATE TABLE IF NOT EXISTS precedents (
    row INTEGER PRIMARY KEY, id TEXT, origin TEXT, time TEXT, author TEXT,
    changed TEXT, named TEXT, terms TEXT, lines TEXT
);
CREATE INDEX IF NOT EXISTS by_origin ON precedents (origin);
CREATE INDEX IF NOT EXISTS by_id ON precedents (id);
CREATE TABLE IF NOT EXISTS ties (path TEXT, kind INTEGER, time TEXT, row INTEGER, PRIMARY KEY (path, kind, time, row))
    WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS spread (term TEXT PRIMARY KEY, conversations INTEGER, commits INTEGER) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS stamps (origin TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    terms, content = '', detail = none, columnsize = 0, tokenize = ascii
);
"""
EVERY_TERM = ""  # its row in `spread` counts all the precedents
COLUMNS = "row, id, origin, time, author, changed, named, terms, lines"
TIED_FILES = ".tied"  # beside an index: each file that a precedent is tied to, between line feeds
_WAIT_SECONDS = 0.05  # for a writer


def index_folder(vault: Vault, project: Project) -> str:
    return f"{vault.cache_folder}/precedents/{short_hash(project.key)}"


def index_path(vault: Vault, project: Project) -> str:
    """An index that was screened by another wall, or holds conversations against the user's wish, is never found."""
    wall = repr([(scope.name, scope.tokens, scope.allow_from) for scope in vault.scopes])
    edition = short_hash(SCHEMA, VERSION, wall, str(vault.setting("digest.excerpts", project)))
    return f"{index_folder(vault, project)}/{edition}.sqlite"


class PrecedentIndex:
    """An open index. Use it in a `with`: one that is busy or damaged then gives nothing, until the next refresh."""

    def __init__(self, database: "Connection") -> None:
        self._database = database

    def __enter__(self) -> "PrecedentIndex":
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        self._database.close()
        return isinstance(error, self._database.Error)

    def spread(self, terms: "Iterable[str]") -> dict[str, tuple[int, int]]:
        """How many conversations and how many commits hold each term. EVERY_TERM gives their totals."""
        rows = self._each("SELECT term, conversations, commits FROM spread WHERE term", [EVERY_TERM, *terms])
        return {term: (conversations, commits) for term, conversations, commits in rows}

    def rows_holding(self, term: str, kind: int, limit: int) -> list[int]:
        """The latest rows of one kind that hold a term."""
        rows = self._database.execute(
            "SELECT rowid FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?",
            (f'"{term}"', kind * ROWS_A_KIND, (kind + 1) * ROWS_A_KIND - 1, limit),
        )
        return [row for (row,) in rows]

    def rows_tied_to(self, path: str, kind: int, limit: int, since: str = "") -> list[int]:
        """The latest rows of one kind that changed or named a file."""
        rows = self._database.execute(
            "SELECT row FROM ties WHERE path = ? AND kind = ? AND time >= ? ORDER BY time DESC LIMIT ?",
            (path, kind, since, limit),
        )
        return [row for (row,) in rows]

    def reasons_holding(self, term: str, limit: int) -> list[int]:
        """The latest conversations that hold a term, and the latest such commits that give a reason."""
        return [row for kind in (CONVERSATION, COMMIT) for row in self.rows_holding(term, kind, limit)]

    def reasons_tied_to(self, path: str, limit: int) -> list[int]:
        """The latest conversations about a file, and its latest commits that give a reason."""
        return [row for kind in (CONVERSATION, COMMIT) for row in self.rows_tied_to(path, kind, limit)]

    def reasons_under(self, folder: str, limit: int) -> list[int]:
        """The latest conversations and commits with a reason about any file in a folder. No hook waits on this."""
        prefix = f"{folder}/".lstrip("/")
        rows = self._database.execute(
            "SELECT DISTINCT row FROM ties WHERE path >= ? AND path < ? AND kind IN (?, ?) ORDER BY time DESC LIMIT ?",
            (prefix, f"{prefix}\U0010ffff", CONVERSATION, COMMIT, limit),
        )
        return [row for (row,) in rows]

    def files_with_reasons(self) -> list[str]:
        """Every file for which `reasons_tied_to` finds something. No hook waits on this."""
        rows = self._database.execute("SELECT DISTINCT path FROM ties WHERE kind IN (?, ?)", (CONVERSATION, COMMIT))
        return [path for (path,) in rows]

    def at(self, rows: "Iterable[int]") -> list[Precedent]:
        return [stored(*found) for found in self._each(f"SELECT {COLUMNS} FROM precedents WHERE row", list(rows))]

    def by_id(self, precedent_id: str) -> Precedent | None:
        found = self._each(f"SELECT {COLUMNS} FROM precedents WHERE id", [precedent_id])
        return stored(*found[0]) if found else None

    def of_session(self, session: str) -> list[Precedent]:
        return [stored(*found) for found in self._each(f"SELECT {COLUMNS} FROM precedents WHERE origin", [session])]

    def _each(self, select: str, values: "list[Any]") -> "list[Any]":
        return self._database.execute(f"{select} IN ({', '.join('?' * len(values))})", values).fetchall()


def open_index(vault: Vault, project: Project) -> PrecedentIndex | None:
    """The project's index as it stands. None if it has none yet, or precedents are turned off."""
    index_file = find_index(vault, project)
    return connect(index_file) if index_file else None


def find_index(vault: Vault, project: Project) -> str:
    """The file that `open_index` would open; empty if there is none."""
    if not os.path.isdir(index_folder(vault, project)):
        return ""
    if not os.path.isfile(path := index_path(vault, project)) or not vault.setting("precedents.enabled", project):
        return ""
    return path


def connect(index_file: str) -> PrecedentIndex:
    import _sqlite3  # sqlite3 itself would load datetime too

    return PrecedentIndex(_sqlite3.connect(index_file, timeout=_WAIT_SECONDS))


def may_be_tied(index_file: str, path: str) -> bool:
    """Whether some precedent may be tied to a file. It is far cheaper to ask than to load SQLite."""
    try:
        with open(index_file + TIED_FILES, "rb") as file:
            return f"\n{path}\n".encode("utf-8", "replace") in file.read()
    except OSError:
        return True  # a refresh is under way, or was cut short


def stored(
    row: int, id: str, origin: str, time: str, author: str, changed: str, named: str, terms: str, lines: str
) -> Precedent:
    """A precedent from its row."""
    spoken = [(speaker, text) for speaker, _, text in (line.partition("\t") for line in lines.split("\n"))]
    precedent = Precedent(id, row // ROWS_A_KIND, origin, time, spoken)
    precedent.row, precedent.author, precedent.terms = row, author, terms
    precedent.changed, precedent.named = changed.splitlines(), named.splitlines()
    return precedent
