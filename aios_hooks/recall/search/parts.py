"""A note as the parts that the index holds: each fact alone, and other text in stretches of a few pages."""

from aios_hooks.formats.fact import RETRACTED, Fact, is_recorded, parse_fact
from aios_hooks.formats.markup import unescape
from aios_hooks.formats.note import header_end
from aios_hooks.formats.text import lines_of, one_line
from aios_hooks.recall.show.redacted import redacted_note
from aios_hooks.redact.redactor import redact
from aios_hooks.vault import layout
from aios_hooks.words.dates import date_terms, dates_in
from aios_hooks.words.terms import terms_of

_PART_LENGTH = 10_000
_BLOCK_LENGTH = 500
_DATED_FIELDS = ("date:", "created:", "added:")


class Part:
    """`blocks` are bullets, headings and short paragraphs, each one line. `label` is searched but not shown."""

    __slots__ = ("blocks", "day", "fact", "label")

    def __init__(self, label: str, blocks: list[str], day: str, fact: Fact | None = None) -> None:
        self.label, self.blocks, self.day, self.fact = label, blocks, day, fact

    @property
    def label_terms(self) -> str:
        return _terms(self.label)

    @property
    def block_terms(self) -> str:
        """A line for each block."""
        return "\n".join(map(_terms, self.blocks))


def parts_of(text: str, path: str, cues: dict[str, str] | None = None) -> list[Part]:
    """`cues` are those of the note's facts, by id."""
    name = path.rpartition("/")[2].rpartition(".")[0]
    if _holds_facts(path):
        note = redacted_note(text, path)
        facts = note.facts
        parts = [Part(f"{name} {heading}", _cut(prose), "") for heading, prose in note.prose]
        parts += [Part(name, _cut(unescape(line, links=False)), _first_day(line[:10])) for line in note.activity]
    else:
        facts, parts = _plain_parts(redact(text), path, name)
    for fact in facts:
        if path.startswith("AIOS/Archive/") and _holds_facts(path) and not fact.retired:
            fact.status = RETRACTED  # moved there by hand
        label = " ".join([name, fact.id, fact.date, *(anchor.label for anchor in fact.anchors)])
        if cues and fact.id in cues:
            label += f" {redact(cues[fact.id])}"
        parts.append(Part(label, [one_line(fact.text)], _first_day(fact.date), fact))
    return parts


def _holds_facts(path: str) -> bool:
    _, area, scope, rest = path.split("/", 3)
    if area == "Archive":
        return rest.startswith("facts/")
    if area == "Projects":
        return "/" not in rest
    return area in ("Context", "Learnings") and layout.with_mark(path, "") in layout.scope_notes(scope)


def _plain_parts(text: str, path: str, name: str) -> tuple[list[Fact], list[Part]]:
    lines = [line.strip() for line in lines_of(text)]
    start = header_end(lines)
    header, body = lines[1:start], lines[start:]
    title = next((line[2:] for line in body[:20] if line.startswith("# ")), "")[:200]
    label = " ".join([name, title, *(line.partition(": ")[2] or line for line in header if line[-1:] != ":")])
    day = _first_day(" ".join([*(line for line in header if line.startswith(_DATED_FIELDS)), title, name]))
    # A fact that was pasted here keeps its status.
    pasted = {line for line in body if line.startswith("- ") and is_recorded(line)}
    facts = [parse_fact(line[2:], "fact", path) for line in body if line in pasted]
    stretches: list[list[str]] = [[]]
    length = 0
    for block in _blocks([line for line in body if line not in pasted]):
        if length > _PART_LENGTH:
            stretches.append([])
            length = 0
        stretches[-1].append(block)
        length += len(block)
    return facts, [Part(label[:2000], blocks or [one_line(name)], day) for blocks in stretches]


def _blocks(lines: list[str]) -> list[str]:
    """Wrapped lines are joined, so that a sentence is found whole."""
    paragraphs: list[list[str]] = []
    wraps = False
    for line in lines:
        if wraps and line and line[0] not in "-*+#|>`" and line.lstrip("0123456789")[:2] not in (". ", ") "):
            paragraphs[-1].append(line)
        elif line.strip("-*_=`~|: "):
            paragraphs.append([line])
        wraps = bool(line.strip("-*_=`~|: ")) and not line.startswith(("#", "|", "```"))
    return [block for paragraph in paragraphs for block in _cut(unescape(" ".join(paragraph), links=False))]


def _cut(text: str) -> list[str]:
    text = one_line(text)
    blocks, start = [], 0
    while len(text) - start > _BLOCK_LENGTH:
        ends = (text.rfind(mark, start + _BLOCK_LENGTH // 4, start + _BLOCK_LENGTH) for mark in (". ", "。", " ", "，"))
        end = next((at + 1 for at in ends if at > 0), start + _BLOCK_LENGTH)
        blocks.append(text[start:end].strip())
        start = end
    return [*blocks, text[start:].strip()]


def _terms(text: str) -> str:
    return " ".join([terms_of(text), *date_terms(text)])


def _first_day(text: str) -> str:
    return next(iter(dates_in(text)), "")
