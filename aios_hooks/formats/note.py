"""Reading a note into facts, prose and sections, each with its place among the lines."""

from aios_hooks.formats.blocks import BULLET, CODE, COMMENT, HEADING, PARAGRAPH, RULE, Block, blocks_of
from aios_hooks.formats.fact import PROPOSED, Fact, is_date, is_recorded, parse_fact, split_provenance
from aios_hooks.formats.inline import split_comments
from aios_hooks.formats.text import lines_of

RECENT_WORK = "Recent work"
UNCOMMITTED = "Left uncommitted: "
PROPOSED_HEADING = "Proposed"
_KINDS = {
    "rule": "rule", "convention": "rule", "decision": "decision", "gotcha": "gotcha", "fact": "fact",
    "todo": "todo", "to do": "todo", "to-do": "todo", "backlog": "todo", "open thread": "todo",
}  # fmt: skip
_FILE_KINDS = {"decisions.md": "decision", "backlog.md": "todo"}


class Section:
    """A heading's own lines: `start` is the heading, and `end` follows the last line that is not blank.

    `part` is RECENT_WORK or PROPOSED_HEADING at or below those headings, and otherwise empty.
    """

    __slots__ = ("end", "kind", "level", "part", "start", "title")

    def __init__(self, title: str, level: int, start: int, kind: str, part: str = "") -> None:
        self.title, self.level, self.start, self.end, self.kind, self.part = title, level, start, start + 1, kind, part


class Note:
    """Parsing never fails: what is not understood is prose."""

    def __init__(self, text: str, path: str = "") -> None:
        self.path = path
        self.lines = lines_of(text)
        self.facts: list[Fact] = []
        self.activity: list[str] = []  # the dated bullets of recent work, which are not facts
        self.activity_spans: list[tuple[int, int]] = []  # the lines of each, as a slice
        self.prose: list[tuple[str, str]] = []  # heading, paragraph
        self.sections: list[Section] = []
        bare = [line.rstrip() for line in self.lines]
        self.body_start = header_end(bare)
        self._read(blocks_of(bare, self.body_start))

    def section(self, title: str) -> Section | None:
        return next((found for found in self.sections if _name(found.title) == _name(title)), None)

    def kind_at(self, line: int) -> str:
        """The kind that a bullet on this line has by its place."""
        above = [section for section in self.sections if section.start < line]
        return above[-1].kind if above else default_kind(self.path)

    def _read(self, blocks: list[Block]) -> None:
        parents = [Section("", 0, -1, default_kind(self.path))]
        at = 0
        while at < len(blocks):
            block, following = blocks[at], at + 1
            if block.kind == BULLET:
                following = _end_of_bullet(blocks, at)
                self._add_bullet(parents[-1], block, blocks[at + 1 : following])
            elif block.kind == HEADING:
                self._add_heading(parents, block)
            elif block.kind in (PARAGRAPH, CODE):
                self._add_prose(parents[-1], block)
            parents[-1].end = blocks[following - 1].end
            at = following

    def _add_heading(self, parents: list[Section], block: Block) -> None:
        title = " ".join(split_comments(block.text)[0].split())
        if title.rstrip("#")[-1:] in ("", " "):
            title = title.rstrip("#").rstrip()
        if title.endswith(".") and not self.lines[block.start].lstrip().startswith("#"):
            self._add_prose(parents[-1], block)  # a sentence with a rule straight below it, though shown large
        while parents[-1].level >= block.level:
            parents.pop()
        parent, name = parents[-1], _name(title)
        # The title names the note: a project called "rules" does not hold only rules, nor "proposed" only proposals.
        kind = _KINDS.get(name.removesuffix("s")) if block.level > 1 else None
        part = parent.part if parent.level > 1 else ""
        part = next((each for each in (RECENT_WORK, PROPOSED_HEADING) if each.casefold() == name), part)
        parents.append(Section(title, block.level, block.start, kind or parent.kind, part))
        self.sections.append(parents[-1])

    def _add_prose(self, section: Section, block: Block) -> None:
        text = block.text if block.kind == CODE else split_comments(block.text)[0]
        if text.strip("-*_ "):
            is_held = section.part == PROPOSED_HEADING
            self.prose.append((PROPOSED_HEADING if is_held else section.title, text))

    def _add_bullet(self, section: Section, bullet: Block, below: list[Block]) -> None:
        body, details, end = bullet.text, "", bullet.end
        if below:
            details = " ".join(filter(None, map(_as_typed, below)))
            end = below[-1].end
        if is_date(body[:10]) and self._is_activity(section, body):
            self.activity.append(f"{body} {details}".rstrip())
            self.activity_spans.append((bullet.start, end))
            return
        fact = parse_fact(body, section.kind, self.path, details)
        if section.part == PROPOSED_HEADING and fact.is_current:
            fact.status = PROPOSED
        if fact.text:
            fact.span = (bullet.start, end)
            fact.own_end = bullet.end if fact.details or not details else end
            self.facts.append(fact)

    def _is_activity(self, section: Section, body: str) -> bool:
        """Whether a bullet that starts with a date tells of work done. Its form shows that, if its heading is gone."""
        if "--> ^" in body and split_provenance(body)[1]:
            return False
        return section.part == RECENT_WORK or (self.path.startswith("AIOS/Projects/") and _has_form_of_work(body))


def default_kind(path: str) -> str:
    return _FILE_KINDS.get(path.rpartition("/")[2].lower(), "fact") if path.startswith("AIOS/Learnings/") else "fact"


def header_end(lines: list[str]) -> int:
    """The first line after the frontmatter; 0 when there is none or it never closes."""
    if lines and lines[0].rstrip() == "---":
        for index in range(1, len(lines)):
            if lines[index].rstrip() in ("---", "..."):
                return index + 1
            if is_recorded(lines[index]):  # a fact: the header was left open, and a later `---` is only a rule
                break
    return 0


def header_fields(text: str) -> dict[str, str]:
    """Top-level `key: value` pairs of the frontmatter, as text. For hooks, which cannot afford a YAML parser."""
    lines = lines_of(text[:8192])
    pairs = (line.partition(":") for line in lines[1 : max(header_end(lines) - 1, 0)] if not line[0].isspace())
    return {key.strip().lower(): value.strip().strip("\"'") for key, colon, value in pairs if colon}


def _name(title: str) -> str:
    """A heading's words, without emphasis, a colon or letter case."""
    return title.casefold().strip("*_=: ")


def _has_form_of_work(body: str) -> bool:
    sha = body.rpartition(" (")[2].removesuffix(")")
    is_commit = body.endswith(")") and len(sha) >= 7 and not sha.strip("0123456789abcdef")
    return is_commit or body.startswith(UNCOMMITTED, 11)


def _end_of_bullet(blocks: list[Block], start: int) -> int:
    """A bullet takes in what is indented straight below it, but never another recorded fact.

    A ticked one takes in no sub-bullet, since those may still be open.
    """
    bullet, end = blocks[start], start + 1
    while end < len(blocks) and blocks[end].indent > bullet.indent and blocks[end].start == blocks[end - 1].end:
        block = blocks[end]
        if block.kind == BULLET and (is_recorded(block.text) or bullet.text.startswith(("[x]", "[X]"))):
            break
        if block.kind == CODE and not bullet.text:
            break
        end += 1
    return end


def _as_typed(block: Block) -> str:
    """A block below a bullet, as a part of that bullet's one line of text."""
    if block.kind == HEADING:
        return f"{'#' * block.level} {block.text}"
    if block.kind == RULE or (block.kind == COMMENT and not split_provenance(block.text)[1]):
        return ""
    return f"{block.marker}{block.text}".rstrip()
