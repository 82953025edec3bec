"""Merging a note: its frontmatter by key, and each section by bullet and paragraph."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field, replace

from aios_hooks.formats.note import RECENT_WORK, Note
from aios_hooks.formats.text import lines_of, newline_of
from aios_hooks.sync.merge.sequence import Merged, changed_one, merge_apart, with_newline

# Each machine writes its own value, and either serves.
_PER_MACHINE_KEYS = ("repo", "created", "updated")
_SectionKey = tuple[int, str, int]  # level, title, and how many sections of that name come before it
_TOP: _SectionKey = (0, "", 0)


@dataclass(frozen=True)
class _Block:
    kind: str  # heading, bullet or prose
    text: str
    gap: str  # the blank lines above it
    after: str = field(compare=False)  # the kind of the block above it, where it came from


class _Parts:
    def __init__(self, text: str) -> None:
        note = Note(text)
        self.header = note.lines[: note.body_start]
        self.headings: dict[_SectionKey, _Block] = {}
        self.sections: dict[_SectionKey, list[_Block]] = {_TOP: []}
        starts = {section.start: section for section in note.sections}
        bullets = dict(fact.span for fact in note.facts)
        seen: Counter[tuple[int, str]] = Counter()
        key, gap, kind, at = _TOP, "", "", note.body_start
        while at < len(note.lines):
            line, end, after = note.lines[at], at + 1, kind
            if not line.strip():
                gap, at = gap + line, end
                continue
            if at in starts:
                name = (starts[at].level, starts[at].title.casefold())
                key, kind = (*name, seen[name]), "heading"
                seen[name] += 1
                self.headings[key], self.sections[key] = _Block(kind, line, gap, after), []
            else:
                if at in bullets or (key[1] == RECENT_WORK.casefold() and line.startswith("- ")):
                    kind, end = "bullet", bullets.get(at, end)
                else:
                    kind, end = "prose", _prose_end(note.lines, at, starts, bullets)
                self.sections[key].append(_Block(kind, "".join(note.lines[at:end]), gap, after))
            gap, at = "", end
        self.tail = gap


def merge_markdown(base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
    """The merged note, and a few words on each place where both versions had to be kept."""
    base_newline, *newlines = (newline_of(text) for text in (base, ours, theirs))
    newline = changed_one(base_newline, *newlines) if base else newlines[1]
    old, mine, other = (_Parts(with_newline(text, newline)) for text in (base, ours, theirs))
    header, clashes = _merge_header(old.header, mine.header, other.header)
    bodies: dict[_SectionKey, list[_Block]] = {}
    for key in {**other.sections, **mine.sections}:
        sides = [parts.sections.get(key, []) for parts in (old, mine, other)]
        merged = Merged(sides[0], sides[1], sides[2], _words, _combine)
        bodies[key] = _in_time_order(merged.items, sides[0])
        rewritten = any("--> ^" not in block.text for block in merged.contested)
        if rewritten or (not base and _prose_differs(sides[1], sides[2])):
            clashes.append(f"the text under {key[1]!r}" if key[1] else "the opening text")
    blocks = []
    for key in _section_order(old, mine, other, bodies):
        versions = [parts.headings.get(key) for parts in (old, mine, other)]
        if heading := changed_one(*versions) or versions[1] or versions[2]:
            blocks.append(heading)
        blocks += bodies[key]
    tail = changed_one(old.tail, mine.tail, other.tail) if blocks and blocks[-1].kind != "bullet" else ""
    return header + _render(blocks, newline) + tail, clashes


def _prose_end(lines: list[str], start: int, headings: Container[int], bullets: Container[int]) -> int:
    """A paragraph ends at a blank line; a code block or a comment only where it closes."""
    fenced = commented = False
    for at in range(start, len(lines)):
        line = lines[at].strip()
        if at in headings or at in bullets or not (line or fenced or commented):
            return at
        fenced ^= line.startswith(("```", "~~~"))
        commented = (commented or line.startswith("<!--")) and "-->" not in line
    return len(lines)


def _words(block: _Block) -> str:
    return block.text.rstrip()


def _combine(base: _Block, ours: _Block, theirs: _Block) -> _Block | None:
    text = merge_apart(base.text, ours.text, theirs.text) if base.kind == ours.kind == theirs.kind else None
    return None if text is None else replace(theirs, text=text)


def _prose_differs(ours: list[_Block], theirs: list[_Block]) -> bool:
    mine, other = ({_words(block) for block in side if block.kind == "prose"} for side in (ours, theirs))
    return bool(mine - other and other - mine)


def _in_time_order(blocks: list[_Block], base: list[_Block]) -> list[_Block]:
    """In a log or under "Recent work", the new lines of the two sides are interleaved by their dates."""
    known = set(map(_words, base))
    start = max((at + 1 for at, x in enumerate(blocks) if _words(x) in known or x.kind != "bullet"), default=0)
    new = blocks[start:]
    if not all(block.text[2:6].isdigit() and block.text[6:7] == "-" and "--> ^" not in block.text for block in new):
        return blocks
    return blocks[:start] + sorted(new, key=lambda block: block.text.split()[1])


def _section_order(
    old: _Parts, mine: _Parts, other: _Parts, bodies: dict[_SectionKey, list[_Block]]
) -> list[_SectionKey]:
    order = list(dict.fromkeys([_TOP, *Merged([*old.sections], [*mine.sections], [*other.sections]).items]))
    listed = set(order)
    for side in (other, mine):
        above = _TOP
        for key in side.sections:
            if key not in listed and bodies[key]:  # removed on one side, and added to on the other
                order.insert(order.index(above) + 1, key)
                listed.add(key)
            above = key if key in listed else above
    return order


def _render(blocks: list[_Block], newline: str) -> str:
    """Blocks keep their spacing, unless a new neighbour would run into them."""
    parts, above = [], ""
    for block in blocks:
        gap = block.gap
        if above == block.kind == "bullet":
            gap = gap if block.after == "bullet" else ""
        elif above and not gap and (above == block.kind == "prose" or above not in ("heading", block.after)):
            gap = newline
        parts.append(gap + block.text)
        above = block.kind
    return "".join(parts)


def _merge_header(base: list[str], ours: list[str], theirs: list[str]) -> tuple[str, list[str]]:
    """A key can stand only once, so where both sides set it, our value is kept as a comment."""
    if ours in (base, theirs) or theirs == base:
        return "".join(changed_one(base, ours, theirs)), []
    old, mine, other = (_header_entries(lines) for lines in (base, ours, theirs))
    entries, clashes = [], []
    for key in {**other, **mine}:
        before, one, two = old.get(key, ""), mine.get(key, ""), other.get(key, "")
        if before in (one, two) or one == two:
            entries.append(changed_one(before, one, two))
        elif not (one and two) or key in _PER_MACHINE_KEYS:
            entries.append(two or one)
        elif before and (both := merge_apart(before, one, two)):
            entries.append(both)
        else:
            entries += [two, *(f"# {line}" for line in lines_of(one))]
            clashes.append(f"`{key}` in the frontmatter")
    frame = theirs or ours
    return "".join([frame[0], *entries, frame[-1]]), clashes


def _header_entries(lines: list[str]) -> dict[str, str]:
    entries: dict[str, str] = {}
    key = ""
    for line in lines[1:-1]:
        if line[0] == "#":
            entries[line.strip()] = line
            continue
        if not line[0].isspace() and line[0] != "-":
            key = line.partition(":")[0].strip()
        entries[key] = entries.get(key, "") + line
    return entries
