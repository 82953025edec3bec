"""What an instruction file says, as one statement for each bullet, table row or paragraph.

Hooks read this, so it does without a Markdown parser. It needs only the words, not the structure.
"""

from aios_hooks.formats.text import lines_of, one_line
from aios_hooks.instructions.files import readable_texts

_FENCES = ("```", "~~~")
_BULLETS = ("- ", "* ", "+ ")


class Statement:
    """`line` is the number of its first line, and `heading` the nearest heading above it."""

    __slots__ = ("heading", "line", "path", "text")

    def __init__(self, path: str, line: int, heading: str, text: str) -> None:
        self.path = path
        self.line = line
        self.heading = heading
        self.text = text


def read_statements(checkout: str, paths: list[str]) -> list[Statement]:
    """The statements of these files. Not yet redacted."""
    return [each for path, text in readable_texts(checkout, paths).items() for each in statements_in(text, path)]


def statements_in(text: str, path: str) -> list[Statement]:
    statements: list[Statement] = []
    heading = ""
    continues = False  # whether a plain line would belong to the last statement
    for number, line in _prose_lines(text):
        title = line.lstrip("#")
        if title != line and title.startswith(" "):
            heading = title.strip()
            continues = False
        elif not line.strip("-=*_|: "):  # blank, a rule, or the line under a table's header
            continues = False
        elif continues and _without_marker(line) == line and not line.startswith("|"):
            statements[-1].text += f" {line}"
        else:
            statements.append(Statement(path, number, heading, _without_marker(line)))
            continues = True
    return statements


def _prose_lines(text: str) -> list[tuple[int, str]]:
    """Each line with its number. Frontmatter, fenced code and comments are blank."""
    lines = [one_line(line) for line in lines_of(text)]
    start = lines.index("---", 1) + 1 if lines[:1] == ["---"] and "---" in lines[1:] else 0
    prose = []
    fence = ""
    in_comment = False
    for number, line in enumerate(lines[start:], start + 1):
        if fence:
            if line.startswith(fence):
                fence = ""
            line = ""
        elif line.startswith(_FENCES) and not in_comment:
            fence = line[: len(line) - len(line.lstrip(line[0]))]
            line = ""
        else:
            line, in_comment = _without_comments(line, in_comment)
        prose.append((number, line))
    return prose


def _without_comments(line: str, in_comment: bool) -> tuple[str, bool]:
    """The line's visible part, and whether a comment is still open at its end."""
    visible = ""
    while line:
        if in_comment:
            _, closed, line = line.partition("-->")
            in_comment = not closed
            continue
        before, opened, line = line.partition("<!--")
        visible += before
        is_literal = visible.count("`") % 2 == 1 or before.endswith("\\")
        if is_literal:
            visible += opened
        else:
            in_comment = bool(opened)
    return visible.strip(), in_comment


def _without_marker(line: str) -> str:
    if line.startswith(_BULLETS):
        return line[2:]
    number, _, rest = line.partition(" ")
    is_numbered = number[:-1].isdigit() and number.endswith((".", ")"))
    return rest if is_numbered and rest else line
