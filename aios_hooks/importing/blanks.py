"""The blanks of a template that nobody filled in, such as `<Fill in your job.>`."""

import re

from aios_hooks.formats.inline import code_spans
from aios_hooks.formats.text import lines_of

_ASKING = r"(?:fill|your|describe|insert|replace|add|list|write|enter|todo|tbd|e\.g\.|one line|what|who|how)(?!\w)"
_ANGLED = r"(?<![\w\\])<(?![!/]|\S*[:@]\S*>)[^\W\d][^<>=]{0,1000}>"
_BLANK = re.compile(
    rf"{_ANGLED}|\{{\{{[^{{}}]{{1,200}}\}}\}}|(?<!\[)\[{_ASKING}[^\[\]]{{0,200}}\](?![\](])", re.IGNORECASE
)
_ASKS = re.compile(rf"[<\[]{_ASKING}", re.IGNORECASE)
_LABEL_ALONE = re.compile(r"[\W\d_]*(?:[^:.]{1,40}:[\W_]*)?")
_TAGS = ("<br>", "<hr>", "<details>", "<summary>", "<div>", "<p>", "<private>")


def without_blanks(text: str) -> tuple[str, list[int]]:
    """The text with each unfilled line emptied, so that the others keep their numbers, and the numbers of those."""
    lines = lines_of(text)
    outside_code = "".join(map(_without_code, lines))
    unfilled: set[int] = set()
    line, position = 0, 0
    for blank in _BLANK.finditer(outside_code):
        line += outside_code.count("\n", position, blank.start())
        position = blank.start()
        before = outside_code[max(position - 200, 0) : position].rpartition("\n")[2]
        after = outside_code[blank.end() : blank.end() + 200].partition("\n")[0]
        is_whole_value = _LABEL_ALONE.fullmatch(before + after) and blank[0].lower() not in _TAGS
        if "\n\n" not in blank[0] and (is_whole_value or _ASKS.match(blank[0])):
            unfilled.update(range(line, line + blank[0].count("\n") + 1))
    kept = ["\n" if at in unfilled else each for at, each in enumerate(lines)]
    return "".join(kept), sorted(at + 1 for at in unfilled)


def _without_code(line: str) -> str:
    pieces = code_spans(line.rstrip("\r\n"))
    return "".join("code" if is_code else piece for piece, is_code in pieces) + "\n"
