"""Keeping a scope's Knowledge Map in step with its notes: one line a note."""

from collections.abc import Callable

from aios_hooks.background import problems
from aios_hooks.errors import AiosError
from aios_hooks.formats.map_entry import FULL_MAP, can_be_linked, entry, entry_summary, entry_target
from aios_hooks.formats.text import append_lines, lines_of, newline_of
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout

_HEADER = "# Knowledge Map\n\nOne line a note. Read this first, then follow the links.\n\n"
# An agent session is given only the head of the map, so what grows without bound comes last.
_RANKS = {"Projects": 0, "Learnings": 1, "Context": 1, "References": 2, "Wiki": 3, "Sources": 5}
_WIKI, _SUBFOLDER = 3, 4


def list_notes(transaction: Transaction, scope: str, summaries: dict[str, str], *, replace: str = "\0") -> None:
    """Add a line for each path that has none. A summary is rewritten only if it starts with `replace`: else it is
    the user's."""
    map_path = layout.knowledge_map(scope)
    try:
        text = transaction.read(map_path) or _HEADER
    except AiosError as error:  # the map only points at notes, so it must not hold up a write to one
        problems.report(f"The Knowledge Map is not being kept up: {error}")
        return
    lines, newline, size = lines_of(append_lines(text, [])), newline_of(text), len(text)
    places = {target.removesuffix(".md"): at for at, line in enumerate(lines) if (target := entry_target(line))}
    new: dict[int, list[str]] = {}
    for path, summary in summaries.items():
        target, line = path.removesuffix(".md"), entry(path, summary) + newline
        # When Obsidian renames a note, it shortens the links to it.
        at = places.get(target, places.get(target.rpartition("/")[2]) if _rank(path) != _RANKS["Sources"] else None)
        if at is not None:
            if entry_summary(lines[at]).startswith(replace):
                lines[at] = line
        elif can_be_linked(path) and (size < FULL_MAP or _rank(path) < _WIKI):
            new.setdefault(_rank(path), []).append(line)
            size += len(line)
    for rank, added in sorted(new.items(), reverse=True):
        at = _place_for(lines, rank)
        lines[at:at] = added
    transaction.write(map_path, "".join(lines))


def unlist_notes(transaction: Transaction, scope: str, is_unwanted: Callable[[str], bool]) -> None:
    """Drop the lines whose link target `is_unwanted`."""
    path = layout.knowledge_map(scope)
    if text := transaction.read(path):
        kept = (line for line in lines_of(text) if not ((target := entry_target(line)) and is_unwanted(target)))
        transaction.write(path, "".join(kept))


def _rank(path: str) -> int:
    rank = _RANKS.get(layout.area_and_scope(path)[0], _WIKI)
    return _SUBFOLDER if rank == _WIKI and path.count("/") > 3 else rank


def _place_for(lines: list[str], rank: int) -> int:
    """After the last entry that matters as much, so that an order chosen by hand is kept."""
    entries = [(at, _rank(target)) for at, line in enumerate(lines) if (target := entry_target(line))]
    return max((at + 1 for at, each in entries if each <= rank), default=entries[0][0] if entries else len(lines))
