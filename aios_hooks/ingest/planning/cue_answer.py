"""Reading lines of `ID: request; request` from whatever a model printed."""

import re

# Possessive, or a long rule of dashes or stars would take time by the square of its length.
_ROW = re.compile(r"""(?:[-*\s]|\d{1,3}[.)]\s)*+[`"'^*]*+([A-Za-z0-9-]{4,})[`"'*]*(?::\**|\t)(.*)""")
_ITEM = re.compile(r"\s*(?:[-*]|\d{1,3}[.)])\s+(.*)")


def read_answer(answer: str, known: set[str]) -> dict[str, str]:
    """By id. A row may be wrapped, or have its requests as a list below it. Other lines are chatter."""
    rows: dict[str, str] = {}
    last = ""
    for line in answer.splitlines():
        found = _ROW.fullmatch(line)
        if found and (found[1] in known or _looks_like_an_id(found[1], line)):
            rows[last := found[1]] = found[2].strip()
        elif last and (item := _ITEM.fullmatch(line)):
            rows[last] += f"; {item[1]}"
        elif last and line.strip() and (line[0].isspace() or (not found and ";" in line) or rows[last].endswith(";")):
            rows[last] += f" {line.strip()}"
        else:
            last = ""
    return rows


def _looks_like_an_id(word: str, line: str) -> bool:
    """A mistyped id must be refused, and "Note:" must not."""
    return word == word.lower() and not line[0].isspace() and (len(word) == 8 or not word.isalpha())
