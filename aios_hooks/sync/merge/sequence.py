"""Merging two edits of one list."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Generic, TypeVar

from aios_hooks.formats.text import lines_of, newline_of

Item = TypeVar("Item")


def changed_one(base: Item, ours: Item, theirs: Item) -> Item:
    """The value of the side that changed it; theirs if both did."""
    return ours if theirs == base else theirs


def merge_sets(base: set[str], ours: set[str], theirs: set[str]) -> set[str]:
    """What either side took out is gone, and what either put in is there."""
    return (ours & theirs) | ((ours | theirs) - base)


def _opcodes(old: list[Hashable], new: list[Hashable]) -> Iterator[tuple[str, int, int, int, int]]:
    """difflib is quadratic in a long note with scattered edits, so it gets only what lies between landmarks."""
    start = new_start = 0
    for end, new_end in [*_landmarks(old, new), (len(old), len(new))]:
        if (start, new_start) != (end, new_end):
            matcher = SequenceMatcher(None, old[start:end], new[new_start:new_end], autojunk=False)
            for tag, a, b, c, d in matcher.get_opcodes():
                yield tag, start + a, start + b, new_start + c, new_start + d
        start, new_start = end + 1, new_end + 1
        if end < len(old):
            yield "equal", end, start, new_end, new_start


def _landmarks(old: list[Hashable], new: list[Hashable]) -> list[tuple[int, int]]:
    """The places of the most keys that stand once in each list, and in the same order: a patience diff's."""
    in_old, in_new, places = Counter(old), Counter(new), {key: at for at, key in enumerate(new)}
    pairs = [(at, places[key]) for at, key in enumerate(old) if in_old[key] == in_new[key] == 1]
    ends: list[tuple[int, int]] = []  # the last pair of the best run of each length
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run = ends[-1:]
    while run and (earlier := before[run[-1]]):
        run.append(earlier)
    return run[::-1]


class _Edit(Generic[Item]):
    """What one side did, by place in the base."""

    def __init__(self, base: list[Hashable], items: Sequence[Item], keys: list[Hashable]) -> None:
        self.kept: dict[int, Item] = {}
        self.added: dict[int, list[Item]] = {}  # before this place, or instead of what stood there
        self.rewritten: dict[int, list[Hashable]] = {}  # the keys of what took its place
        for tag, start, end, new_start, new_end in _opcodes(base, keys):
            if tag == "equal":
                self.kept.update(zip(range(start, end), items[new_start:new_end], strict=True))
            elif end - start == new_end - new_start:
                for place, new in zip(range(start, end), range(new_start, new_end), strict=True):
                    self.added[place], self.rewritten[place] = [items[new]], [keys[new]]
            elif tag != "delete":
                self.added[start] = list(items[new_start:new_end])
                self.rewritten.update(dict.fromkeys(range(start, end), keys[new_start:new_end]))


class Merged(Generic[Item]):
    """`items` has all that either side added, once, and nothing that either removed.

    `contested` has the items of the base that the sides rewrote differently. `combine` may make one of the two
    rewritings; else both are kept. `crowded` has what the sides put in one and the same place, or added twice.
    """

    def __init__(
        self,
        base: Sequence[Item],
        ours: Sequence[Item],
        theirs: Sequence[Item],
        key: Callable[[Item], Hashable] = lambda item: item,
        combine: Callable[[Item, Item, Item], Item | None] | None = None,
    ) -> None:
        keys = [key(item) for item in base]
        mine, other = (_Edit(keys, side, [key(item) for item in side]) for side in (ours, theirs))
        shared = Counter(key(item) for items in other.added.values() for item in items)
        self.items: list[Item] = []
        self.contested: list[Item] = []
        self.crowded: list[Item] = []
        for place in range(len(base) + 1):
            first, second = other.added.get(place, []), mine.added.get(place, [])
            if place in mine.rewritten and place in other.rewritten and mine.rewritten[place] != other.rewritten[place]:
                one_each = len(mine.rewritten[place]) == len(other.rewritten[place]) == len(first) == len(second) == 1
                if combine and one_each and (both := combine(base[place], second[0], first[0])) is not None:
                    self.items.append(both)
                    continue
                self.contested.append(base[place])
            if first and second and [*map(key, first)] != [*map(key, second)]:
                self.crowded += first + second
            self.items += first
            for item in second:
                if shared[key(item)] > 0:
                    shared[key(item)] -= 1
                    self.crowded += [] if first else [item]
                else:
                    self.items.append(item)
            if place in mine.kept and place in other.kept:
                self.items.append(changed_one(base[place], mine.kept[place], other.kept[place]))


def merge_apart(base: str, ours: str, theirs: str) -> str | None:
    """Line by line, if the two sides worked in different places; else None."""
    merged = Merged(lines_of(base), lines_of(ours), lines_of(theirs))
    # The rows of a table and the items of a list stand alone, so both sides may add some in one place.
    if merged.contested or not all(line.lstrip().startswith(("|", "- ")) for line in merged.crowded):
        return None
    if any(not line.endswith(("\n", "\r")) for line in merged.items[:-1]):
        return None
    return "".join(merged.items)


def merge_line_list(base: str, ours: str, theirs: str) -> str:
    """For a file whose lines each stand alone, such as .gitignore."""
    old, mine, other = (lines_of(with_newline(text, newline_of(theirs))) for text in (base, ours, theirs))
    return "".join(Merged(old, mine, other, key=str.strip).items)


def with_newline(text: str, newline: str) -> str:
    """With `newline` at the end of every line, so that two editors' files compare."""
    if (own := newline_of(text)) != newline:
        text = text.replace(own, newline)
    return text + newline if text and not text.endswith(("\n", "\r")) else text
