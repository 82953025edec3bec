"""Reading a note into facts, prose and sections, each with its place among the lines."""

from aios_hooks.formats.fact import PROPOSED, Fact, is_date, parse_fact
from aios_hooks.formats.text import BOM, lines_of

RECENT_WORK = "Recent work"
PROPOSED_HEADING = "Proposed"
_KINDS = {
    "rule": "rule", "convention": "rule", "decision": "decision", "gotcha": "gotcha", "fact": "fact",
    "todo": "todo", "to do": "todo", "to-do": "todo", "backlog": "todo", "open thread": "todo",
}  # fmt: skip
_FILE_KINDS = {"decisions.md": "decision", "backlog.md": "todo"}


class Section:
    """A heading's own lines: `start` is the heading, and `end` follows the last line that is not blank."""

    __slots__ = ("end", "kind", "level", "start", "title")

    def __init__(self, title: str, level: int, start: int, kind: str) -> None:
        self.title, self.level, self.start, self.end, self.kind = title, level, start, start + 1, kind


class Note:
    """Parsing never fails: what is not understood is prose."""

    def __init__(self, text: str, path: str = "") -> None:
        self.path = path
        self.lines = lines_of(text)
        self.facts: list[Fact] = []
        self.activity: list[str] = []  # the dated bullets under "Recent work", which are not facts
        self.prose: list[tuple[str, str]] = []  # heading, paragraph
        self.sections: list[Section] = []
        bare = [line.rstrip() for line in self.lines]
        if bare:
            bare[0] = bare[0].removeprefix(BOM)
        self.body_start = header_end(bare)
        self._scan(bare)

    def section(self, title: str) -> Section | None:
        return next((found for found in self.sections if found.title.casefold() == title.casefold()), None)

    def _scan(self, lines: list[str]) -> None:
        section = Section("", 0, -1, default_kind(self.path))
        parents = [section]
        index = self.body_start
        while index < len(lines):
            line = lines[index].lstrip()
            end = index + 1
            if not line:
                index = end
                continue
            if (body := _bullet_body(line)) is not None:
                end = _bullet_end(lines, index)
                self._add_bullet(
                    section, " ".join([body, *filter(None, map(str.strip, lines[index + 1 : end]))]), index, end
                )
            elif level := _heading_level(line):
                while parents[-1].level >= level:
                    parents.pop()
                title = " ".join(line[level:].split())
                # The title names the note: a project called "rules" does not hold only rules.
                named = _KINDS.get(title.casefold().rstrip(":").removesuffix("s")) if level > 1 else None
                section = Section(title, level, index, named or parents[-1].kind)
                parents.append(section)
                self.sections.append(section)
            elif line.startswith("<!--"):
                end = next((at + 1 for at in range(index, len(lines)) if "-->" in lines[at]), len(lines))
            else:
                end = _fence_end(lines, index) if line.startswith(("```", "~~~")) else _paragraph_end(lines, index)
                if line.strip("-*_ "):
                    self.prose.append((section.title, " ".join(map(str.strip, lines[index:end]))))
            section.end = index = end

    def _add_bullet(self, section: Section, body: str, start: int, end: int) -> None:
        title = section.title[:20].casefold()  # cut, or a huge heading would be paid for at every bullet
        # That section comes last, so a bullet with no date there was typed at the end of the note, as a fact.
        if title == "recent work" and is_date(body[:10]) and "--> ^" not in body:
            self.activity.append(body)
            return
        fact = parse_fact(body, section.kind, self.path)
        if title == "proposed" and fact.is_current:
            fact.status = PROPOSED
        if fact.text:
            fact.span = (start, end)
            self.facts.append(fact)


def default_kind(path: str) -> str:
    return _FILE_KINDS.get(path.rpartition("/")[2].lower(), "fact") if path.startswith("AIOS/Learnings/") else "fact"


def header_end(lines: list[str]) -> int:
    """The first line after the frontmatter; 0 when there is none or it never closes."""
    if lines and lines[0].removeprefix(BOM).rstrip() == "---":
        for index in range(1, len(lines)):
            if lines[index].rstrip() in ("---", "..."):
                return index + 1
            if "--> ^" in lines[index]:  # a fact: the header was left open, and a later `---` is only a rule
                break
    return 0


def header_fields(text: str) -> dict[str, str]:
    """Top-level `key: value` pairs of the frontmatter, as text. For hooks, which cannot afford a YAML parser."""
    lines = lines_of(text[:8192])
    pairs = (line.partition(":") for line in lines[1 : max(header_end(lines) - 1, 0)] if not line[0].isspace())
    return {key.strip().lower(): value.strip().strip("\"'") for key, colon, value in pairs if colon}


def _bullet_body(line: str) -> str | None:
    if line[0] in "-*+":
        if line[1:2] in (" ", "\t", "\xa0", "") and (len(line) < 5 or line.strip("-* ")):
            return line[2:].lstrip()
    elif line[0].isdigit():
        rest = line.lstrip("0123456789")
        if rest[:2] in (". ", ") "):
            return rest[2:].lstrip()
    return None


def _bullet_end(lines: list[str], start: int) -> int:
    """A bullet takes in its wrapped lines and sub-bullets, but never another recorded fact."""
    indent = len(lines[start]) - len(lines[start].lstrip())
    closed = "--> ^" in lines[start]
    end = start + 1
    while end < len(lines) and (line := lines[end].lstrip()):
        is_bullet = _bullet_body(line) is not None
        if len(lines[end]) - len(line) <= indent and (closed or is_bullet or _starts_block(line)):
            break
        if "--> ^" in line:
            if closed or is_bullet:
                break
            closed = True
        end += 1
    return end


def _heading_level(line: str) -> int:
    level = len(line) - len(line.lstrip("#"))
    return level if level <= 6 and line[level : level + 1] in (" ", "\t", "\xa0") else 0


def _starts_block(line: str) -> bool:
    return bool(_heading_level(line)) or line.startswith(("```", "~~~", "<!--", "---"))


def _paragraph_end(lines: list[str], start: int) -> int:
    end = start + 1
    while end < len(lines) and (line := lines[end].lstrip()) and _bullet_body(line) is None and not _starts_block(line):
        end += 1
    return end


def _fence_end(lines: list[str], start: int) -> int:
    opening = lines[start].lstrip()
    mark = opening[: len(opening) - len(opening.lstrip(opening[0]))]
    if mark[0] == "`" and "`" in opening[len(mark) :]:  # a code span on one line
        return start + 1
    for index in range(start + 1, len(lines)):
        line = lines[index].lstrip()
        if line.startswith(mark) and not line.strip(mark[0]):
            return index + 1
    return len(lines)
