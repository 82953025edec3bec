"""A project's facts by the places that call for them. Every tool call asks, so the answer comes from a cache.

The cache has several parts, so that a call loads only the small one that it needs.
"""

from aios_hooks import machine
from aios_hooks.vault.cache import file_stamp
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DEEPEST = 12  # folders of a path


class PlaceIndex:
    """Each answer is a list of fact ids, the most important first."""

    def __init__(self, vault: Vault, project: Project) -> None:
        self._vault = vault
        self._project = project
        self._stamp = _stamp_of_notes(vault, project)
        self._parts: dict[str, dict[str, Any]] = {}

    def tied_to(self, path: str) -> list[str]:
        """The facts that are anchored to this path or to a folder above it, or were logged under such a folder."""
        by_path = self.part("paths")["tied"]
        ids = []
        while path:
            ids += by_path.get(path, [])
            path = path.rpartition("/")[0]
        return ids

    def naming_path(self, path: str) -> dict[str, list[str]]:
        """The facts whose words name this path or a folder above it, by that name. The most exact name comes first."""
        by_name = self.part("paths")["named"]
        parts = path.lower().split("/")[-_DEEPEST:]
        names = ("/".join(parts[start:end]) for end in range(len(parts), 0, -1) for start in range(end))
        return {name: by_name[name] for name in names if name in by_name}

    def command_patterns(self) -> list[tuple[str, str]]:
        """The pattern and the id of each fact that was logged `--before` a command."""
        patterns: list[tuple[str, str]] = self.part("before")["patterns"]
        return patterns

    def saying(self, phrase: str) -> list[str]:
        """The facts that hold this phrase as whole words, in any letter case."""
        lines: str = self.part("words")["lines"]
        phrase = phrase.lower()
        ids = []
        at = lines.find(phrase)
        while at >= 0:
            end = at + len(phrase)
            if _is_boundary(lines[at - 1] + " ") and _is_boundary(lines[end : end + 2]):
                line_start = lines.rfind("\n", 0, at) + 1
                ids.append(lines[line_start : lines.find("\t", line_start)])
            at = lines.find(phrase, end)
        return ids

    def preceding(self, act: str) -> list[str]:
        """The facts that say to do something before this act, such as `commit` or `deploy`."""
        by_stem: dict[str, list[str]] = self.part("words")["preceding"]
        if not any(known[:3] == act[:3] for known in by_stem):
            return []  # which spares most calls the stemmer
        from aios_hooks.words.stems import stem

        return by_stem.get(stem(act), [])

    def quoting(self, output: str, *, failed: bool) -> dict[str, list[str]]:
        """The facts that quote a piece of this output, by that piece. Unless the call `failed`, only errors count."""
        part = self.part("errors")
        found = {name: ids for name, ids in part["names"].items() if name in output}
        messages = {**part["errors"], **part["quotes"]} if failed else part["errors"]
        if messages:
            from aios_hooks.recall.places.mentions import without_numbers

            plain = without_numbers(output)
            found |= {message: ids for message, ids in messages.items() if message in plain}
        return found

    def part(self, name: str) -> "dict[str, Any]":
        if name not in self._parts:
            self._parts[name] = self._vault.cache("places", self._project.key, name).load(self._stamp)
        if not self._parts[name]:
            self.build()
        return self._parts[name]

    def build(self) -> None:
        from aios_hooks.recall.places.building import build_parts

        self._parts = build_parts(self._vault, self._project)
        for name, part in self._parts.items():
            self._vault.cache("places", self._project.key, name).save(part, self._stamp)


def _stamp_of_notes(vault: Vault, project: Project) -> list[int]:
    """The stamps of the notes of facts. Listing the scope's two folders is cheaper than asking for each by name."""
    stamps = [file_stamp(vault.path(project.note))]
    for area in ("Context", "Learnings"):
        folder = vault.path(f"AIOS/{area}/{project.scope}")
        stamps += [file_stamp(f"{folder}/{name}") for name in machine.names_in(folder)]
    return stamps


def _is_boundary(following: str) -> bool:
    """Whether a word ends before these two characters. `test` does not in `test:ci` or `test-all`."""
    first, second = following[:1], following[1:2]
    return not first.isalnum() and not (first in ":-_./" and second.isalnum())
