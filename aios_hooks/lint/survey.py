"""One pass over a scope's notes, keeping only what the rules need."""

import re

from aios_hooks.errors import AiosError
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.link_targets import LinkTargets
from aios_hooks.formats.map_entry import FULL_MAP, entry_target
from aios_hooks.formats.note import Note
from aios_hooks.formats.text import lines_of
from aios_hooks.gateway.notes.frontmatter import read_header
from aios_hooks.lint.examined import Examined, Examiner
from aios_hooks.lint.markdown import Link, links_in
from aios_hooks.lint.schema import schema_drift
from aios_hooks.lint.stale import oldest_fresh_day, stale_note
from aios_hooks.vault import layout
from aios_hooks.vault.files import by_folder, is_note
from aios_hooks.vault.stray_notes import conflict_copies, copy_warning
from aios_hooks.vault.vault import Vault
from aios_hooks.words.retired import RetiredFacts, retired_facts

FACT_AREAS = ("Projects", "Context", "Learnings")
# Digests, logs and the archive hold captured text, and nobody can mend a source.
_EDITABLE = (*FACT_AREAS, "Maps", "Wiki", "References")
_TITLE = re.compile(r"[^\W\da-z_][\w /'-]*")


class Survey:
    def __init__(self, vault: Vault, scope: str, files: list[str], targets: LinkTargets) -> None:
        self.vault, self.scope, self.targets = vault, scope, targets
        self.map, self.hot = layout.knowledge_map(scope), f"AIOS/Wiki/{scope}/hot.md"
        self.retired: RetiredFacts = retired_facts(vault, scope)
        self.notes: dict[str, Examined] = {}
        self.entries: list[Link] = []  # of the Knowledge Map
        self.map_is_full = False
        self.findings: list[Finding] = []  # those that one note shows by itself
        self.files = self._without_copies(files)  # the scope's, each with its area
        self._examiner = Examiner(vault, scope, self.retired)
        self._oldest_fresh_day = oldest_fresh_day()
        for path, area in self.files.items():
            if area in _EDITABLE and is_note(path):
                try:
                    self.notes[path] = self._read(path, area)
                except AiosError as error:
                    self.findings.append(Finding("schema-drift", path, 1, str(error)))
        self._examiner.save()

    def _without_copies(self, files: list[str]) -> dict[str, str]:
        """A conflict copy is one finding, and is looked at no further."""
        areas = {}
        for folder, names in by_folder(files).items():
            area, scope = layout.area_and_scope(f"{folder}/")
            if scope != self.scope:
                continue
            copies = conflict_copies(self.vault, folder, names)
            areas.update({f"{folder}/{name}": area for name in names if name not in copies})
            for name, original in copies.items():
                self.findings.append(Finding("duplicate", f"{folder}/{name}", 1, copy_warning("It", original)))
        return dict(sorted(areas.items()))

    def _read(self, path: str, area: str) -> Examined:
        if area in FACT_AREAS or path == self.map:
            return self._read_for_links(path)
        note = self._examiner.examine(path)
        for line, message in note.faults:
            self.findings.append(Finding("schema-drift", path, line, message))
        if note.may_be_stale or note.updated < self._oldest_fresh_day:
            self.findings += stale_note(self.vault, path, note, self.retired)
        return note

    def _read_for_links(self, path: str) -> Examined:
        """The map and the notes of facts are few, and which of their links count depends on other notes."""
        text = self.vault.read(path)
        header = read_header(text)
        self.findings += schema_drift(path, text, header)
        if path == self.map:
            return Examined(0, [*self._read_map(text, header.end)])
        return Examined(0, [*self._outside_captured_text(path, text, links_in(text, header.end))])

    def _read_map(self, text: str, header_end: int) -> list[Link]:
        """Returns the links that stand outside its entries, whose summaries were copied from elsewhere."""
        lines = lines_of(text)
        for at, line in enumerate(lines):
            if target := entry_target(line):
                self.entries.append(Link(target, "", at + 1))
                lines[at] = "\n"
        self.map_is_full = len(text) >= FULL_MAP
        return links_in("".join(lines), header_end)

    def _outside_captured_text(self, path: str, text: str, links: list[Link]) -> list[Link]:
        """Commit subjects link nowhere. A recorded fact speaks of code, where `[[bin]]` and `a[0](x)` are syntax."""
        if not links:
            return []
        note = Note(text, path)
        activity = {line + 1 for span in note.activity_spans for line in range(*span)}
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
