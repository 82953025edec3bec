"""The fence around recalled text, which tells a model that it is data."""

from aios_hooks.formats.text import one_line

OPEN, CLOSE = "<aios-memory>", "</aios-memory>"


def inert(text: str) -> str:
    """One line that cannot close the fence, nor pose as a tag of the client's."""
    text = one_line(text)
    if "<" not in text:
        return text
    first, *rest = text.split("<")
    return first + "".join(("‹" if _is_tag(part) else "<") + part for part in rest)


def fenced(lines: list[str]) -> str:
    """The lines inside the fence. Each must have passed `inert`, or be our own words."""
    return "\n".join([OPEN, *lines, CLOSE])


def _is_tag(after_bracket: str) -> bool:
    return "".join(filter(str.isalnum, after_bracket[:40])).lower().startswith(("aios", "system"))
