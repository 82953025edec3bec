"""hot.md, which every start in a scope loads: the latest wiki notes, beneath whatever its owner typed there.

Code copies no fact into it. One that got in through a summary, or by hand, leaves when the fact is retired.
"""

from collections.abc import Callable

from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import today
from aios_hooks.formats.map_entry import can_be_linked, entry, entry_summary, entry_target
from aios_hooks.formats.note import Note
from aios_hooks.formats.splice import add_lines, remove_lines
from aios_hooks.formats.text import lines_of, newline_of
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout
from aios_hooks.words.retired import RetiredFacts

_SECTION = "Latest in the wiki"
_WORDS = 500
_MAX_ENTRIES = 20
_MAP_HEAD = 60  # lines: more than any start loads


def put_first(
    transaction: Transaction, scope: str, summaries: dict[str, str], is_gone: Callable[[str], bool] = lambda _: False
) -> None:
    """Put these notes at the top, and drop the lines whose link target `is_gone` and those past the limit."""
    text = transaction.read(layout.hot_note(scope))
    old = _entries(text)
    new = [f"{entry(path, summary)} ({today()})" for path, summary in summaries.items() if can_be_linked(path)]
    rest = remove_lines(text, _SECTION, set(old))
    room = _WORDS - len(rest.split())
    kept: dict[str, str] = {}
    for line in new + old:
        if (target := entry_target(line)) not in kept and not is_gone(target):
            room -= len(line.split())
            if room < 0 or len(kept) == _MAX_ENTRIES:
                break
            kept[target] = line
    if list(kept.values()) != old:
        transaction.write(
            layout.hot_note(scope), add_lines(rest or "# Current state\n", _SECTION, [*kept.values()]) if kept else rest
        )


def drop_retired(transaction: Transaction, scope: str, retired: RetiredFacts) -> None:
    """Take these facts out of hot.md and the map's summaries, which are loaded as current."""
    if not retired:
        return

    def leads_to_one(line: str) -> bool:
        """A summary may say in other words what its note quotes or cites."""
        path = f"{entry_target(line)}.md"
        is_ours = layout.area_and_scope(path) in (("Wiki", scope), ("References", scope)) and "/." not in path
        return is_ours and bool(retired.found_in(_readable(transaction, path)))

    if text := _readable(transaction, layout.hot_note(scope)):
        lines = lines_of(text)
        for start, end in _passages(lines, Note(text).body_start):
            passage = " ".join(lines[start:end])
            if retired.found_in(passage) or leads_to_one(passage):
                lines[start:end] = [""] * (end - start)
        _rewrite(transaction, layout.hot_note(scope), text, lines)
    if text := _readable(transaction, layout.knowledge_map(scope)):
        lines = lines_of(text)
        for at, line in enumerate(lines):
            if (summary := entry_summary(line)) and (
                retired.found_in(summary) or (at < _MAP_HEAD and leads_to_one(line))
            ):
                lines[at] = line.partition("]] — ")[0] + "]]" + newline_of(text)
        _rewrite(transaction, layout.knowledge_map(scope), text, lines)


def _rewrite(transaction: Transaction, path: str, old: str, lines: list[str]) -> None:
    if "".join(lines) != old:
        transaction.write(path, "".join(lines))


def _entries(text: str) -> list[str]:
    note = Note(text)
    section = note.section(_SECTION)
    return [x.strip() for x in note.lines[section.start : section.end] if entry_target(x)] if section else []


def _passages(lines: list[str], start: int) -> list[tuple[int, int]]:
    """Each paragraph, heading and bullet, as a slice: a fact may be wrapped over several lines."""
    edges = [
        at
        for at in range(start, len(lines))
        if at == start
        or not (lines[at].strip() and lines[at - 1].strip())
        or lines[at].lstrip().startswith(("- ", "* ", "+ ", "#"))
        or lines[at - 1].startswith("#")
    ]
    return list(zip(edges, [*edges[1:], len(lines)], strict=False))


def _readable(transaction: Transaction, path: str) -> str:
    """A note that cannot be read is not loaded either, and must not stop a correction."""
    try:
        return transaction.read(path)
    except AiosError:
        return ""
