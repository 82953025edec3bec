"""The section of an instruction file that holds shared facts. Every other byte of the file is left alone.

    <!-- aios:begin … -->
    ## Project memory
    <!-- 1 -->
    - The pool caps at 20. <!-- aios k7m2q9ab db/pool.py:POOL_SIZE@3f2a9c1d4e#s8h34ygx kind=gotcha -->
    <!-- 2 -->
    <!-- aios:end -->

Git cannot merge two insertions at one place. So a fact's id chooses one of the numbered comments to stand under, and
two branches that each share a fact seldom choose the same.
"""

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact, parse_fact
from aios_hooks.formats.markup import escape
from aios_hooks.formats.text import append_lines, lines_of, newline_of, one_line
from aios_hooks.instructions.files import readable_texts

MARK = "<!-- aios:begin"
_OPENING = f"{MARK} Written by `aios share`. Keep the numbered comments: they let branches merge. -->"
_END = "<!-- aios:end -->"
_COMMENT = "<!-- aios "
_SLOTS = 16
# All that travels with a fact. Its source, author, quote and turn stay in the vault.
_SHARED_KEYS = ("under", "before", "forbid-command", "forbid-text")


def read_shared_facts(checkout: str, paths: list[str]) -> list[Fact]:
    """The facts that are shared in these files. Not yet redacted."""
    return [fact for path, text in readable_texts(checkout, paths).items() for fact in shared_facts(text, path)]


def shared_facts(text: str, path: str) -> list[Fact]:
    """Anyone may have written these, so none counts as the user's, and a check among them only reminds."""
    if "aios:begin" not in text:
        return []
    lines = lines_of(text)
    facts = []
    for start, end in _bullets(lines):
        words, mark, rest = one_line(" ".join(lines[start:end]))[2:].rpartition(_COMMENT)
        fact_id, _, details = rest.partition("-->")[0].strip().partition(" ")
        if mark and fact_id.replace("-", "").isalnum():
            facts.append(_as_fact(words, fact_id, details, path, (start, end)))
    return facts


def with_fact(text: str, path: str, fact: Fact, folder: str, *, in_place_of: set[str]) -> str:
    """The text with `fact` in its section, which is made if need be. `folder` is the one that the file speaks of."""
    text = _with_section(text, path)
    lines = lines_of(text)
    bullet = _bullet(fact, folder) + newline_of(text)
    replaced = [each for each in shared_facts(text, path) if each.id == fact.id or each.id in in_place_of]
    if not replaced:
        lines.insert(_place_for(fact, lines), bullet)
    for old in reversed(replaced):
        lines[slice(*old.span)] = [bullet] if old is replaced[0] else []
    return "".join(lines)


def without_facts(text: str, path: str, ids: set[str]) -> str:
    lines = lines_of(text)
    for fact in reversed(shared_facts(text, path)):
        if fact.id in ids:
            del lines[slice(*fact.span)]
    return "".join(lines)


def with_folder(fact: Fact) -> str:
    """The words of a fact that holds in one folder, for a reader who never sees its comment."""
    return f"In `{fact.under}/`: {fact.text}"


def _as_fact(words: str, fact_id: str, details: str, path: str, span: tuple[int, int]) -> Fact:
    read = parse_fact(f"{words} <!-- import {details} -->", "fact", path)
    fact = Fact(fact_id, read.text.replace("\\@", "@"), read.kind, "import", path=path)
    fact.anchor_tokens = read.anchor_tokens
    fact.attrs = {key: read.attrs[key] for key in _SHARED_KEYS if key in read.attrs}
    fact.check_is_proposed = fact.has_check
    fact.span = span
    return fact


def _bullet(fact: Fact, folder: str) -> str:
    text = with_folder(fact) if fact.under and fact.under != folder else fact.text
    conditions = [f"{key}={fact.attrs[key]}" for key in _SHARED_KEYS if key in fact.attrs]
    details = " ".join([fact.id, *fact.anchor_tokens, f"kind={fact.kind}", *conditions])
    return f"- {_without_imports(escape(text))} {_COMMENT}{details} -->"


def _without_imports(text: str) -> str:
    """Outside code, clients take `@path` as an order to load that file."""
    parts = f" {text}".split("`")
    for index in {*range(0, len(parts), 2), len(parts) - 1}:
        for lead in " *_([~":
            parts[index] = parts[index].replace(f"{lead}@", f"{lead}\\@")
        if parts[index].startswith("@"):
            parts[index] = "\\" + parts[index]
    return "`".join(parts)[1:]


def _with_section(text: str, path: str) -> str:
    marks = [one_line(line) for line in lines_of(text)]
    if any(line.startswith(("<<<<<<< ", ">>>>>>> ")) for line in marks):
        raise AiosError(f"{path} has a merge conflict. Settle it first: keeping both sides' facts is right.")
    if not any(map(_is_opening, marks)):
        gap = [""] if marks and marks[-1] else []
        slots = [_slot_mark(number) for number in range(1, _SLOTS + 1)]
        return append_lines(text, [*gap, _OPENING, "", "## Project memory", "", *slots, _END])
    if _END not in marks[next(index for index, line in enumerate(marks) if _is_opening(line)) :]:
        raise AiosError(f"{path} has lost the line {_END}. Put it back below the shared facts.")
    return text


def _place_for(fact: Fact, lines: list[str]) -> int:
    marks = [one_line(line) for line in lines]
    start = next(index for index, line in enumerate(marks) if _is_opening(line))
    end = marks.index(_END, start)
    slot = _slot_mark(sum(fact.id.encode()) % _SLOTS + 1)
    return marks.index(slot, start, end) + 1 if slot in marks[start:end] else end


def _bullets(lines: list[str]) -> list[tuple[int, int]]:
    """The span of each bullet in a section. A formatter may have wrapped it, or changed its marker."""
    spans: list[tuple[int, int]] = []
    is_inside = False
    for index, line in enumerate(lines):
        if _is_opening(line) or one_line(line) == _END:
            is_inside = _is_opening(line)
        elif is_inside and line.startswith(("-", "*", "+")) and line[1:2].isspace():
            spans.append((index, index + 1))
        elif spans and spans[-1][1] == index and line.startswith(" ") and "-->" not in lines[index - 1]:
            spans[-1] = (spans[-1][0], index + 1)
    return spans


def _is_opening(line: str) -> bool:
    return "aios:begin" in line and one_line(line).startswith(MARK)


def _slot_mark(number: int) -> str:
    return f"<!-- {number} -->"
