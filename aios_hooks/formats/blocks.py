"""A note's lines as the blocks that Obsidian shows: CommonMark's lists, headings and code, less what `%%` hides.

Hooks cannot afford a Markdown library, so the tests hold this reader to one. A quotation or a table is a paragraph.
"""

from aios_hooks.formats.fact import is_recorded
from aios_hooks.formats.inline import split_comments
from aios_hooks.formats.line_marks import (
    SPACES,
    fence_of,
    first_percents,
    heading_level,
    indent_of,
    is_rule,
    marker_of,
    may_start_list,
    starts_block,
    unpaired_percents,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

BULLET = "bullet"  # a list item's marker and its first paragraph
PARAGRAPH = "paragraph"
HEADING = "heading"
CODE = "code"
COMMENT = "comment"
RULE = "rule"

_CODE_INDENT = 4


class Block:
    """Lines `start` to `end`, as a slice. `level` is a heading's, and `marker` a bullet's with the space after it."""

    __slots__ = ("end", "indent", "kind", "level", "marker", "start", "texts")

    def __init__(self, kind: str, start: int, indent: int, text: str) -> None:
        self.kind, self.start, self.end, self.indent = kind, start, start + 1, indent
        self.texts = [text]
        self.level = 0
        self.marker = ""

    @property
    def text(self) -> str:
        """Its lines as one, without a heading's or a bullet's marker."""
        return " ".join(filter(None, self.texts))

    def take(self, at: int, text: str) -> None:
        self.texts.append(text)
        self.end = at + 1


def blocks_of(lines: list[str], start: int) -> list[Block]:
    """The blocks from line `start` on. The lines come without their ends."""
    return _Reader(lines).read(start)


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._blocks: list[Block] = []
        self._margins = [0]  # the column at which the content starts, for the note and then for each open list item
        self._paragraph: Block | None = None  # which the next line may continue
        self._last_percents = -1  # the last line that could close a `%%` comment, once it is known

    def read(self, at: int) -> list[Block]:
        while at < len(self._lines):
            line = self._lines[at]
            if line.startswith("- ") and line[2:3].isalpha() and "%%" not in line:  # most lines, and so made quick
                self._margins[1:] = [2]
                self._paragraph = self._add(BULLET, at, 0, line[2:])
                self._paragraph.marker = "- "
                at += 1
            elif line:
                at = self._read_line(at, line.lstrip(), indent_of(line))
            else:
                self._read_blank(at)
                at += 1
        return self._blocks

    def _read_blank(self, at: int) -> None:
        self._paragraph = None
        last = self._blocks[-1] if self._blocks else None
        if last and last.kind == BULLET and last.end == at and not last.text and len(self._margins) > 1:
            self._margins.pop()  # an empty item ends here

    def _read_line(self, at: int, text: str, indent: int) -> int:
        """Returns the next line to read."""
        depth = len(self._margins)
        while self._margins[depth - 1] > indent:
            depth -= 1
        is_deep = indent - self._margins[depth - 1] >= _CODE_INDENT
        in_paragraph = self._paragraph is not None and depth == len(self._margins)
        marker = "" if is_rule(text) else marker_of(text)

        if in_paragraph and not is_deep and not text.strip(text[0]) and text[0] in "=-":
            return self._underline(at, text)
        if marker and is_recorded(text):  # a fact is kept however it was indented
            is_deep = in_paragraph = False
        if in_paragraph and marker and (marker == text or not may_start_list(marker)):
            marker = ""
        is_plain = (is_deep or not (marker or starts_block(text))) and not text.startswith("%%")
        if self._paragraph and is_plain and not self._ends_recorded_fact(indent):
            return self._add_text(self._paragraph, at, text)
        del self._margins[depth:]
        self._paragraph = None
        if is_deep and not text.startswith("%%"):
            return self._add(CODE, at, indent, text).end
        if marker:
            return self._read_bullet(at, text, indent, marker)
        return self._read_leaf(at, text, indent)

    def _ends_recorded_fact(self, indent: int) -> bool:
        """What is typed straight below a recorded fact, and not indented, is no part of it."""
        above = self._paragraph
        return bool(above and above.kind == BULLET and indent <= above.indent and is_recorded(above.texts[-1]))

    def _read_bullet(self, at: int, text: str, indent: int, marker: str) -> int:
        body = text[len(marker) :]
        bullet = self._add(BULLET, at, indent, "")
        bullet.marker = marker
        rest = text
        while rest and len(self._margins) < 100 and not is_rule(rest) and (marker := marker_of(rest)):
            rest = rest[len(marker) :]
            after_sign = indent + len(marker.rstrip())
            indent = len((" " * indent + marker).expandtabs(4))
            if not rest or indent - after_sign > _CODE_INDENT:
                indent = after_sign + 1
            self._margins.append(indent)
        if fence_of(rest) and not is_recorded(body):
            return self._take_fence(bullet, at, rest)
        if rest.startswith("<!--") and "-->" not in rest:
            return self._take_html_comment(bullet, at)
        if rest and not (heading_level(rest) or is_rule(rest) or rest.startswith("<!--")):
            self._paragraph = bullet
        return self._add_text(bullet, at, body)

    def _read_leaf(self, at: int, text: str, indent: int) -> int:
        if level := heading_level(text):
            heading = self._add(HEADING, at, indent, "")
            heading.level = level
            return self._add_text(heading, at, text[level:].lstrip())
        if is_rule(text):
            return self._add(RULE, at, indent, text).end
        if fence_of(text):
            return self._take_fence(self._add(CODE, at, indent, ""), at, text)
        if text.startswith("<!--"):
            return self._take_html_comment(self._add(COMMENT, at, indent, ""), at)
        block = self._add(PARAGRAPH, at, indent, "")
        following = self._add_text(block, at, text)
        if text.startswith("%%") and not split_comments(block.text)[0]:
            block.kind = COMMENT
        else:
            self._paragraph = block
        return following

    def _underline(self, at: int, text: str) -> int:
        block, self._paragraph = self._blocks[-1], None
        if block.kind == PARAGRAPH and not block.text.startswith((">", "|")):
            block.kind = HEADING
            block.level = 1 if text[0] == "=" else 2
        block.end = at + 1
        return block.end

    def _add(self, kind: str, at: int, indent: int, text: str) -> Block:
        self._blocks.append(Block(kind, at, indent, text))
        return self._blocks[-1]

    def _add_text(self, block: Block, at: int, text: str) -> int:
        """Give the block a line. If a `%%` comment opens there and runs on, the block takes in all of it, unseen."""
        opening = unpaired_percents(text)
        while opening >= 0 and self._opens_comment(at, text, opening):
            block.take(at, text[:opening].rstrip())
            closers = (later for later in range(at + 1, len(self._lines)) if first_percents(self._lines[later]) >= 0)
            if not (closing := next(closers, 0)):
                block.end = len(self._lines)
                return block.end
            at = closing
            text = self._lines[at][first_percents(self._lines[at]) + 2 :].lstrip()
            opening = unpaired_percents(text)
        block.take(at, text)
        return block.end

    def _opens_comment(self, at: int, text: str, opening: int) -> bool:
        """At a line's start it always does. Elsewhere it must stand free and be closed, since `%%d` is common text."""
        if self._lines[at].lstrip() == text and opening == 0:
            return True
        if self._last_percents < 0:
            self._last_percents = max(n for n, line in enumerate(self._lines) if n == at or first_percents(line) >= 0)
        return text[opening + 2 : opening + 3] in ("", *SPACES) and self._last_percents > at

    def _take_fence(self, block: Block, at: int, opening: str) -> int:
        fence = fence_of(opening)
        block.take(at, opening)
        for later in self._lines_in_item(at + 1):
            text = self._lines[later].lstrip()
            block.take(later, text)
            is_deep = indent_of(self._lines[later]) - self._margins[-1] >= _CODE_INDENT
            if text.startswith(fence) and not text.strip(fence[0]) and not is_deep:
                break
        return block.end

    def _take_html_comment(self, block: Block, at: int) -> int:
        if "-->" not in self._lines[at]:
            for later in self._lines_in_item(at + 1):
                block.end = later + 1
                if "-->" in self._lines[later]:
                    break
        else:
            block.take(at, self._lines[at].lstrip())
        return block.end

    def _lines_in_item(self, start: int) -> "Iterator[int]":
        """The lines that are not blank, as far as the open list item reaches, or else to the note's end."""
        for at in range(start, len(self._lines)):
            if self._lines[at]:
                if indent_of(self._lines[at]) < self._margins[-1]:
                    return
                yield at
