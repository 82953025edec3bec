"""broken-link, gap, cross-scope-link, orphan and map-drift: the rules about how notes are joined."""

import os
import re
import time
from collections.abc import Iterator

from aios_hooks.errors import AiosError
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.link_targets import folded
from aios_hooks.formats.map_entry import can_be_linked
from aios_hooks.formats.note import header_end
from aios_hooks.formats.text import count, lines_of, one_line, shorten
from aios_hooks.lint.markdown import Link, fragment_key, fragments_in
from aios_hooks.lint.stale import is_record
from aios_hooks.lint.survey import FACT_AREAS, Survey, area_of
from aios_hooks.vault import layout
from aios_hooks.vault.files import is_note

_LISTED = (*FACT_AREAS, "Wiki", "References", "Sources")
_GRACE_DAYS = 7
_LOGGED = re.compile(r" (?:create|update|take-in|source) `([^`]+)`")
_ATTACHMENT = re.compile(r"\.[a-z][a-z0-9]{1,5}$")


class LinkRules:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._missing: dict[str, list[tuple[str, Link]]] = {}
        self._fragments: dict[str, set[str] | None] = {}
        self._joined: set[str] = set()

    def findings(self) -> list[Finding]:
        found: list[Finding] = []
        for path, note in self._survey.notes.items():
            for fields in note.links:
                found += self._follow(path, Link._make(fields))
        return [*found, *self._missing_notes(), *self._orphans(), *self._map_drift()]

    def _follow(self, path: str, link: Link) -> Iterator[Finding]:
        survey = self._survey
        target = survey.targets.resolve(link.target, path)
        if path not in (survey.map, survey.hot) and target != path:
            self._joined.update((path, target))
        if not target:
            self._missing.setdefault(_name(link.target), []).append((path, link))
        elif target not in survey.files and layout.area_and_scope(target)[1] not in ("", survey.scope):
            message = f"{_shown(link)} leads into another scope. Link by the whole path, or write the note in this one."
            yield Finding("cross-scope-link", path, link.line, message)
        elif (
            link.fragment
            and is_note(target)
            and self._survey.vault.exists(target)
            and not self._has(target, link.fragment)
        ):
            if not survey.retired.by_id(link.fragment[1:]):
                what = "block" if link.fragment[0] == "^" else "heading"
                yield Finding("broken-link", path, link.line, f"{_shown(link)}: {target} has no such {what}.")
            elif area_of(path) in FACT_AREAS:  # elsewhere, the note as a whole is reported as stale
                yield Finding("stale-fact", path, link.line, f"{_shown(link)} cites a fact that is retired.")

    def _has(self, path: str, fragment: str) -> bool:
        if path not in self._fragments:
            try:
                text = self._survey.vault.read(path)
                self._fragments[path] = fragments_in(text, header_end(lines_of(text)))
            except AiosError:
                self._fragments[path] = None
        known = self._fragments[path]
        return known is None or all(fragment_key(part) in known for part in fragment.split("#") if part)

    def _missing_notes(self) -> Iterator[Finding]:
        """One finding for each, however many links lead to it."""
        if not self._missing:
            return
        survey = self._survey
        aliased = {folded(alias): path for path, note in survey.notes.items() for alias in note.aliases}
        named = {_name(path): path for path, area in survey.files.items() if area in _LISTED}
        for name, places in self._missing.items():
            own = [place for place in places if place[0] != survey.hot]
            path, link = (own or places)[0]
            others = [each for each in dict.fromkeys(each for each, _ in own) if each != path]
            also = f" It is also linked from {', '.join(others[:5])}" if others else ""
            also += f" and {len(others) - 5} more." if others[5:] else "." if others else ""
            if meant := named.get(name) or aliased.get(name):
                fix = f"Write [[{meant.removesuffix('.md')}|{link.target.rpartition('/')[2]}]]."
                yield Finding("broken-link", path, link.line, f"{_shown(link)} leads nowhere. {fix}{also}")
            elif others and "/" not in link.target and not _ATTACHMENT.search(name):
                message = f"{_shown(link)} is linked from {count(len(others) + 1, 'note')}, but was never written."
                yield Finding("gap", path, link.line, message + also)
            elif not own:
                yield Finding("map-drift", path, link.line, f"{_shown(link)} is gone. Run `aios wiki update`.")
            else:
                fix = "Write the note, or mend the link."
                yield Finding("broken-link", path, link.line, f"{_shown(link)} leads nowhere. {fix}{also}")

    def _orphans(self) -> Iterator[Finding]:
        survey = self._survey
        for path in survey.notes.keys() - self._joined:
            if survey.files[path] == "Wiki" and path != survey.hot and not is_record(path):
                yield Finding("orphan", path, 1, "It links to no note, and none links to it. Link it, or remove it.")

    def _map_drift(self) -> Iterator[Finding]:
        survey, fix = self._survey, "Run `aios wiki update`."
        listed: set[str] = set()
        for link in survey.entries:
            target = survey.targets.resolve(link.target, survey.map)
            if not target and _name(link.target) not in self._missing:
                yield Finding("map-drift", survey.map, link.line, f"{_shown(link)} is listed, but is gone. {fix}")
            elif target and target in listed:
                yield Finding("map-drift", survey.map, link.line, f"{_shown(link)} is listed twice. {fix}")
            listed.add(target)
        if survey.map_is_full:
            return
        unlisted = [
            path
            for path, area in survey.files.items()
            if path not in listed and is_note(path) and area in _LISTED and path != survey.hot
        ]
        if unlisted:
            # A note that was just dropped in by hand is no fault, unlike one that had a line and lost it.
            logged, recently = self._logged(), time.time() - _GRACE_DAYS * 86400
            for path in filter(can_be_linked, unlisted):
                if path in logged or os.path.getmtime(survey.vault.path(path)) < recently:
                    yield Finding("map-drift", path, 1, f"It has no line in the Knowledge Map. {fix}")

    def _logged(self) -> set[str]:
        logs = (
            self._survey.vault.read_start(path, 1 << 20) for path, area in self._survey.files.items() if area == "Log"
        )
        return {path for text in logs for path in _LOGGED.findall(text)}


def _name(target: str) -> str:
    return folded(target).rpartition("/")[2].removesuffix(".md")


def _shown(link: Link) -> str:
    return f"[[{shorten(one_line(link.target + ('#' + link.fragment if link.fragment else '')), 160)}]]"
