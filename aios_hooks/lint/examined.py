"""What each wiki note shows by itself. It is cached, so that a run reads only the notes that have changed."""

import datetime
import os
from typing import Any, NamedTuple

from aios_hooks.formats.finding import Finding
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.text import comparable, lines_of
from aios_hooks.gateway.notes.frontmatter import Header, field_line, read_header
from aios_hooks.lint.markdown import links_in
from aios_hooks.lint.schema import as_date, schema_drift
from aios_hooks.redact.redactor import find_secrets
from aios_hooks.vault.cache import file_stamp
from aios_hooks.vault.vault import Vault
from aios_hooks.words.retired import RetiredFacts

_SHORTEST_DUPLICATE = 40
# Two copies of one note differ in these, so they do not tell notes apart as other properties do.
_BOOKKEEPING = ("type", "title", "summary", "created", "updated", "client")


class Examined(NamedTuple):
    """Plain values alone, as the cache holds them."""

    stamp: int
    links: list[tuple[str, str, int, bool]]  # the fields of each `Link`
    aliases: tuple[str, ...] = ()
    content_hash: str = ""
    faults: tuple[tuple[int, str], ...] = ()  # of its frontmatter: line and message
    updated: str = ""
    updated_line: int = 1
    may_be_stale: bool = False  # it has the words of a retired fact, though they may be part of a current one


class Examiner:
    def __init__(self, vault: Vault, scope: str, retired: RetiredFacts) -> None:
        self._vault = vault
        self._cache = vault.cache("lint", scope)
        saved = self._cache.load()
        self._saved: dict[str, tuple[Any, ...]] = saved.get("notes", {})
        self._notes: dict[str, tuple[Any, ...]] = {}
        self._quoted: dict[str, str] = {}  # by path, on one line: what is kept of each note that was read anew
        by_hash = {short_hash(fact.id, fact.text): fact for fact in retired.facts}
        self._retired_hashes = set(by_hash)
        self._retired = RetiredFacts(retired.facts, [])
        self._newly_retired = RetiredFacts([by_hash[key] for key in by_hash.keys() - saved.get("retired", ())], [])

    def examine(self, path: str) -> Examined:
        stamp = file_stamp(f"{self._vault.root}/{path}")
        saved = self._saved.get(path)
        if saved and saved[0] == stamp:
            note = Examined._make(saved)
            if not (self._newly_retired and self._newly_retired.may_be_in(self._vault.read(path))):
                self._notes[path] = saved
                return note
            note = note._replace(may_be_stale=bool(self._retired.found_in(self._vault.read(path))))
        else:
            note = self._read(path, stamp)
        self._notes[path] = tuple(note)
        self._quoted[path] = repr((note.links, note.aliases, note.faults))
        return note

    def save(self) -> None:
        """A note whose links or aliases hold a secret is left out, and so is read each time."""
        paths = list(self._quoted)
        for line, _ in find_secrets("\n".join(self._quoted.values())):
            self._notes.pop(paths[line - 1], None)
        if self._newly_retired or self._notes != self._saved:
            self._cache.save({"notes": self._notes, "retired": self._retired_hashes})

    def _read(self, path: str, stamp: int) -> Examined:
        text = self._vault.read(path)
        header = read_header(text)
        given = header.fields.get("aliases")
        updated = as_date(header.fields.get("updated"))
        return Examined(
            stamp,
            links=[link[:] for link in links_in(text, header.end)],
            aliases=tuple(x for x in (given if isinstance(given, list) else [given]) if isinstance(x, str)),
            content_hash=_content_hash(text, header),
            faults=tuple(map(_fault, schema_drift(path, text, header))),
            updated=str(updated or datetime.date.fromtimestamp(os.path.getmtime(self._vault.path(path)))),
            updated_line=field_line(text, "updated") or 1,
            may_be_stale=bool(self._retired.found_in(text)),
        )


def _fault(finding: Finding) -> tuple[int, str]:
    return finding.line, finding.message


def _content_hash(text: str, header: Header) -> str:
    """Of the note's words and properties, but not its title. It is empty for a note too short to be a duplicate."""
    body = comparable("".join(line for line in lines_of(text)[header.end :] if not line.startswith("# ")))
    if len(body) < _SHORTEST_DUPLICATE:
        return ""
    properties = sorted(f"{key}: {value}" for key, value in header.fields.items() if key not in _BOOKKEEPING)
    return short_hash(body, *properties, length=20)
