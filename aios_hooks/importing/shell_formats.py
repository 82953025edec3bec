"""The files of the shell-script AIOS (github.com/sublimecoder/aios). Models wrote them, so reading is tolerant."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from aios_hooks.formats.digest import Turn
from aios_hooks.formats.hashing import short_hash

_BLOCK = re.compile(r"## (?P<time>\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)(?:.*? branch: (?P<branch>\S+))?.*")
_COMMIT = re.compile(r"[0-9a-f]{7,40} .*")
_LOG_ENTRY = re.compile(r"- \*\*(\d{4}-\d\d-\d\d)\*\* — \*\*([^/*]+)/([^*]+)\*\* — (.+)")
_MAP_ENTRY = re.compile(r"- \[\[.*?\]\](?: \(\w+\))? — (.*) → `?([^`→]+\.md)`?")
_MAX_MAP_LINE = 2000  # the pattern's time grows with the square of a line's length


@dataclass(frozen=True)
class Layer:
    name: str
    globs: tuple[str, ...]
    tokens: str
    allow_from: tuple[str, ...]


def rows(text: str) -> Iterator[list[str]]:
    for line in text.splitlines():
        if (line := line.strip()) and not line.startswith("#"):
            cells = line.split("\t") if "\t" in line else line.split()
            yield ["" if cell.strip() == "-" else cell.strip() for cell in cells]


def layer(cells: list[str]) -> Layer:
    name, _, globs, tokens, allow_from = [*cells, "", ""][:5]
    return Layer(name, tuple(globs.split("|")), tokens, tuple(filter(None, allow_from.split("|"))))


def digest_turns(text: str, project: str) -> list[Turn]:
    """Not yet screened. Lines that are not understood are kept, as notes."""
    turns: list[Turn] = []
    section = ""
    for line in map(str.strip, text.splitlines()):
        if header := _BLOCK.fullmatch(line):
            branch = "" if header["branch"] in (None, "none") else header["branch"]
            turns.append(Turn(short_hash(project, line), header["time"], branch, []))
            section = ""
        elif line in ("commits:", "uncommitted:", "---"):
            section = line
        elif line and turns:
            entries = turns[-1].entries
            if section == "commits:" and _COMMIT.fullmatch(line):
                entries.insert(0, ("commit", line))  # there the newest is first, and here last
            elif section == "uncommitted:" and not line.startswith("memory"):
                earlier = entries.pop()[1] + ", " if entries and entries[-1][0] == "changed" else ""
                entries.append(("changed", earlier + line))
            else:
                entries.append(("note", line))
    return [turn for turn in turns if turn.entries]


def log_entries(text: str) -> list[tuple[str, ...]]:
    """Date, scope, project and text, the oldest first."""
    return [entry.groups() for line in reversed(text.splitlines()) if (entry := _LOG_ENTRY.fullmatch(line.strip()))]


def map_summaries(text: str) -> dict[str, str]:
    """By the note's path."""
    lines = (line.strip() for line in text.splitlines() if len(line) < _MAX_MAP_LINE)
    return {entry[2].strip(): entry[1] for line in lines if (entry := _MAP_ENTRY.fullmatch(line))}
