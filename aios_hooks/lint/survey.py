"""One pass over a scope's notes, keeping only what the rules need."""

import re
from dataclasses import dataclass, field

from aios_hooks.errors import AiosError
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.link_targets import LinkTargets
from aios_hooks.formats.map_entry import FULL_MAP, entry_target
from aios_hooks.formats.note import RECENT_WORK, Note
from aios_hooks.formats.text import comparable, lines_of
from aios_hooks.gateway.notes.frontmatter import read_header
from aios_hooks.lint.markdown import Link, links_in
from aios_hooks.lint.schema import schema_drift
from aios_hooks.lint.stale import stale_note
from aios_hooks.vault import layout
from aios_hooks.vault.files import is_note
from aios_hooks.vault.vault import Vault
from aios_hooks.words.retired import RetiredFacts, retired_facts

FACT_AREAS = ("Projects", "Context", "Learnings")
# Digests, logs and the archive hold captured text, and nobody can mend a source.
_EDITABLE = (*FACT_AREAS, "Maps", "Wiki", "References")
_TITLE = re.compile(r"[^\W\da-z_][\w /'-]*")
_SHORTEST_DUPLICATE = 40


@dataclass(slots=True)
class Surveyed:
    links: list[Link] = field(default_factory=list)
    aliases: tuple[str, ...] = ()
    body_hash: str = ""


class Survey:
    def __init__(self, vault: Vault, scope: str, files: list[str], targets: LinkTargets) -> None:
        self.vault, self.scope, self.targets = vault, scope, targets
        self.map, self.hot = layout.knowledge_map(scope), f"AIOS/Wiki/{scope}/hot.md"
        self.files = [path for path in files if layout.area_and_scope(path)[1] == scope]
        self.retired: RetiredFacts = retired_facts(vault, scope)
        self.notes: dict[str, Surveyed] = {}
        self.entries: list[Link] = []  # of the Knowledge Map
        self.map_is_full = False
        self.findings: list[Finding] = []  # those that one note shows by itself
        for path in self.files:
            if is_note(path) and area_of(path) in _EDITABLE:
                try:
                    self.notes[path] = self._read(path, vault.read(path))
                except AiosError as error:
                    self.findings.append(Finding("schema-drift", path, 1, str(error)))

    def _read(self, path: str, text: str) -> Surveyed:
        header = read_header(text)
        self.findings += schema_drift(path, text, header)
        if path == self.map:
            return Surveyed(self._read_map(text, header.end))
        links = links_in(text, header.end)
        if area_of(path) in FACT_AREAS:
            return Surveyed(self._outside_captured_text(path, text, links))
        self.findings += stale_note(self.vault, path, text, header, self.retired)
        body = comparable("".join(x for x in lines_of(text)[header.end :] if not x.startswith("# ")))
        given = header.fields.get("aliases")
        aliases = tuple(x for x in (given if isinstance(given, list) else [given]) if isinstance(x, str))
        return Surveyed(links, aliases, short_hash(body, length=20) if len(body) >= _SHORTEST_DUPLICATE else "")

    def _read_map(self, text: str, header_end: int) -> list[Link]:
        """Returns the links that stand outside its entries, whose summaries were copied from elsewhere."""
        lines = lines_of(text)
        self.entries = [Link(target, "", at) for at, line in enumerate(lines, 1) if (target := entry_target(line))]
        self.map_is_full = len(text) >= FULL_MAP
        return links_in("".join("\n" if entry_target(line) else line for line in lines), header_end)

    def _outside_captured_text(self, path: str, text: str, links: list[Link]) -> list[Link]:
        """Commit subjects link nowhere. A recorded fact speaks of code, where `[[bin]]` and `a[0](x)` are syntax."""
        if not links:
            return []
        note = Note(text, path)
        section = note.section(RECENT_WORK)
        activity = range(section.start + 1, section.end + 1) if section else range(0)
        recorded = {line + 1 for fact in note.facts if fact.date for line in range(*fact.span)}
        return [
            link
            for link in links
            if link.line not in activity
            and (
                link.line not in recorded
                or (link.is_wikilink and (_TITLE.fullmatch(link.target) or self.targets.resolve(link.target, path)))
            )
        ]


def area_of(path: str) -> str:
    return layout.area_and_scope(path)[0]
