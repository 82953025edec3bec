"""Keeping a scope's index in step with its notes. It is derived, so whatever is wrong with it, it is built again."""

import os
import sqlite3
from collections.abc import Callable

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.formats import fastjson
from aios_hooks.formats.text import decode_loosely
from aios_hooks.recall.index_upkeep import IndexLock, discard_index
from aios_hooks.recall.search.index_file import (
    FIRST_NOTE_ROW,
    NOTE_AREAS,
    SCHEMA,
    index_folder,
    index_path,
)
from aios_hooks.recall.search.sweep import UNSETTLED, Sweep, quick_sweep
from aios_hooks.vault.cache import file_stamp
from aios_hooks.vault.cues import cues_of
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Answer = TypeVar("Answer")

_DAMAGE = (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError)  # it takes many forms
_NOTES_A_COMMIT = 2000  # a build that is cut short goes on from its last commit


def with_index(
    vault: Vault, scope: str, ask: "Callable[[sqlite3.Connection], Answer]", problems: list[str]
) -> "Answer":
    """Bring the index up to date, and `ask` it. Notes that cannot be read are named in `problems`."""
    try:
        with IndexLock(index_folder(vault, scope)):
            if not os.path.isfile(index_path(vault, scope)):
                discard_index(index_folder(vault, scope))
            try:
                return _answer(vault, scope, index_path(vault, scope), ask, problems)
            except _DAMAGE:
                discard_index(index_folder(vault, scope))
                return _answer(vault, scope, index_path(vault, scope), ask, problems)
    except (OSError, sqlite3.OperationalError):  # a full or read-only disk only makes it slower
        return _answer(vault, scope, ":memory:", ask, problems)


def with_recent_index(vault: Vault, scope: str, ask: "Callable[[sqlite3.Connection], Answer]") -> "Answer | None":
    """`ask` the index after a quick sweep, which may have missed an edit. None if only a whole sweep will do."""
    problems: list[str] = []
    try:
        with IndexLock(index_folder(vault, scope)):
            if not (sweep := quick_sweep(vault, scope, problems)):
                return None
            database = sqlite3.connect(index_path(vault, scope), timeout=30)
            try:
                database.execute("PRAGMA secure_delete = ON")
                _update(vault, database, sweep.stamps, _indexed_stamps(database, sweep.covered), problems)
                return None if problems else ask(database)
            finally:
                database.close()
    except (OSError, *_DAMAGE):
        return None


def is_as_indexed(vault: Vault, database: sqlite3.Connection, path: str) -> bool:
    """Whether a note is unchanged, after a quick sweep. That passes over only the folders of NOTE_AREAS."""
    if path.split("/")[1] not in NOTE_AREAS:
        return True
    row = database.execute("SELECT stamp FROM notes WHERE path = ?", (path,)).fetchone()
    return bool(row and row[0] == file_stamp(vault.path(path)))


def with_own_index(
    vault: Vault,
    scope: str,
    allowed: Callable[[str], bool],
    ask: "Callable[[sqlite3.Connection], Answer]",
    problems: list[str],
) -> "Answer":
    """`ask` a throwaway index of the allowed notes alone. In the scope's, a word's weight would tell of the others."""
    database = sqlite3.connect(":memory:")
    try:
        database.executescript(SCHEMA)
        stamps = {path: stamp for path, stamp in Sweep(vault, scope, problems).stamps.items() if allowed(path)}
        _update(vault, database, stamps, {}, problems)
        return ask(database)
    finally:
        database.close()


def refresh_index(vault: Vault, scope: str, problems: list[str] | None = None) -> int:
    """Returns the number of notes in the index."""
    return with_index(vault, scope, _count_notes, [] if problems is None else problems)


def rebuild_index(vault: Vault, problems: list[str] | None = None) -> int:
    """Delete every index, build each scope's from nothing, and return the number of notes in them."""
    for scope in machine.names_in(f"{vault.cache_folder}/index"):
        with IndexLock(index_folder(vault, scope)):
            discard_index(index_folder(vault, scope))
    return sum(refresh_index(vault, scope.name, problems) for scope in vault.scopes)


def index_fingerprint(vault: Vault, scope: str) -> str:
    """A hash of the index's content, which is the same for the same notes however the index came to hold them."""
    import hashlib

    def fingerprint(database: sqlite3.Connection) -> str:
        digest = hashlib.sha256()
        columns = "path, place, status, label, terms, text, day, fact"
        for row in database.execute(f"SELECT {columns} FROM parts JOIN words ON words.rowid = id ORDER BY path, place"):
            digest.update(fastjson.dumps(row).encode())
        return digest.hexdigest()

    return with_index(vault, scope, fingerprint, [])


def _count_notes(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT count(*) FROM notes").fetchone()[0])


def _answer(
    vault: Vault, scope: str, file: str, ask: "Callable[[sqlite3.Connection], Answer]", problems: list[str]
) -> "Answer":
    database = sqlite3.connect(file, timeout=30)
    try:
        database.executescript(f"PRAGMA secure_delete = ON; BEGIN; {SCHEMA} COMMIT;")
        sweep = Sweep(vault, scope, problems)
        _update(vault, database, sweep.stamps, _indexed_stamps(database), problems)
        if file != ":memory:":
            sweep.remember()
        return ask(database)
    finally:
        database.close()


def _indexed_stamps(database: sqlite3.Connection, folders: set[str] | None = None) -> dict[str, int]:
    """The stamp of each note as it was indexed: of all, or of those directly in these folders."""
    if folders is None:
        return dict(database.execute("SELECT path, stamp FROM notes"))
    stamps: dict[str, int] = {}
    within = "SELECT path, stamp FROM notes WHERE path > ? AND path < ? AND instr(substr(path, ?), '/') = 0"
    for folder in filter(str.isprintable, folders):
        stamps.update(database.execute(within, (f"{folder}/", f"{folder}0", len(folder) + 2)))
    return stamps


def _update(
    vault: Vault, database: sqlite3.Connection, stamps: dict[str, int], known: dict[str, int], problems: list[str]
) -> None:
    changed = [path for path, stamp in stamps.items() if stamp != known.get(path) or stamp == UNSETTLED]
    for number, path in enumerate(sorted([*changed, *(known.keys() - stamps.keys())]), 1):
        if path in stamps and (text := _read(vault, path, problems)) is not None:
            _replace_parts(database, path, text, _cues(vault, path))
            database.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (path, stamps[path]))
        elif path in known:
            database.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM parts WHERE path = ?)", (path,))
            database.execute("DELETE FROM parts WHERE path = ?", (path,))
            database.execute("DELETE FROM notes WHERE path = ?", (path,))
        if number % _NOTES_A_COMMIT == 0:
            database.commit()
    database.commit()


def _read(vault: Vault, path: str, problems: list[str]) -> str | None:
    from aios_hooks.redact.redactor import redact

    if (shown := redact(path.encode("utf-8", "replace").decode())) != path:
        problems.append(f"{shown} is not searched: its name holds a secret, or is not UTF-8. Rename it.")
        return None
    try:
        data = vault.read_bytes(path) or b""
    except AiosError as error:
        problems.append(str(error))
        return None
    return decode_loosely(data)


def _cues(vault: Vault, path: str) -> dict[str, str]:
    may_have_cues = path.split("/")[1] in ("Projects", "Context", "Learnings")
    return cues_of(vault, path) if may_have_cues else {}


def _replace_parts(database: sqlite3.Connection, path: str, text: str, cues: dict[str, str]) -> None:
    """A fact that is as it was keeps its row, so that adding one to a thousand costs little."""
    from aios_hooks.recall.search.parts import parts_of

    held = "SELECT id, status, text, fact, label FROM parts CROSS JOIN words ON words.rowid = id WHERE path = ?"
    old = {row: tuple(content) for row, *content in database.execute(held, (path,))}
    fact_rows = {content: row for row, content in old.items() if content[2]}
    for place, part in enumerate(parts_of(text, path, cues)):
        status, shown, record = "current", "\n".join(part.blocks), ""
        if fact := part.fact:
            fields = [fact.id, fact.kind, fact.source, fact.date, fact.anchor_tokens, fact.successor, fact.status]
            if fact.author:
                fields.append(fact.author)
            record = fastjson.dumps(fields)
            if not (fact.is_aged and fact.aged_from == "current"):  # that one was not wrong, and is still found
                status = fact.status
        if row := fact_rows.pop((status, shown, record, part.label_terms), 0):
            database.execute("UPDATE parts SET place = ? WHERE id = ?", (place, row))
            del old[row]
            continue
        first = FIRST_NOTE_ROW if status == "current" and path.split("/")[1] in NOTE_AREAS else 0
        last = database.execute("SELECT max(id) FROM parts WHERE id < ?", (first + FIRST_NOTE_ROW,)).fetchone()[0]
        row = max(last or 0, first) + 1
        database.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", (row, path, place, status))
        database.execute(
            "INSERT INTO words (rowid, label, terms, text, day, fact) VALUES (?, ?, ?, ?, ?, ?)",
            (row, part.label_terms, part.block_terms, shown, part.day, record),
        )
    for row in old:
        database.execute("DELETE FROM words WHERE rowid = ?", (row,))
        database.execute("DELETE FROM parts WHERE id = ?", (row,))
