"""Where a scope's index lies, and what it holds. Apart from index.py, so that a hook can read it cheaply."""

from aios_hooks.formats.hashing import short_hash
from aios_hooks.vault.cache import VERSION
from aios_hooks.vault.vault import Vault

SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (path TEXT PRIMARY KEY, stamp INTEGER) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS parts (id INTEGER PRIMARY KEY, path TEXT, place INTEGER, status TEXT);
CREATE INDEX IF NOT EXISTS parts_by_path ON parts (path);
CREATE INDEX IF NOT EXISTS parts_not_current ON parts (status) WHERE status != 'current';
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    label, terms, text UNINDEXED, day UNINDEXED, fact UNINDEXED, tokenize = ascii
);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, row);
"""
SUFFIXES = (".md", ".markdown", ".txt")
# The router may quote these notes. Their parts are numbered apart, so that it need not read past digests to find them.
NOTE_AREAS = ("Wiki", "References", "Sources")
FIRST_NOTE_ROW = 1 << 40
_TERMS_EDITION = "5"  # raised whenever the same note would give other terms or records
EDITION = short_hash(SCHEMA, _TERMS_EDITION, VERSION)


def index_folder(vault: Vault, scope: str) -> str:
    return f"{vault.cache_folder}/index/{scope}"


def index_path(vault: Vault, scope: str) -> str:
    return f"{index_folder(vault, scope)}/{EDITION}.sqlite"
