"""What one line of Markdown starts, judged by that line alone. Unless named `line`, it comes without its indent."""

from aios_hooks.formats.inline import markup_of

SPACES = (" ", "\t", "\xa0")


def marker_of(text: str) -> str:
    """The list marker that the text starts with, and the space after it; empty if there is none."""
    if text[0] in "-*+":
        size = 1
    else:
        size = len(text) - len(text.lstrip("0123456789")) + 1
        if not 1 < size <= 10 or text[size - 1 : size] not in (".", ")"):
            return ""
    if len(text) > size and text[size] not in SPACES:
        return ""
    return text[: len(text) - len(text[size:].lstrip())]


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def first_percents(line: str) -> int:
    if "%%" not in line:
        return -1
    return markup_of(line).find("%%")


def unpaired_percents(text: str) -> int:
    """Where a `%%` opens a comment that the line does not close; -1 if none does."""
    if "%%" not in text:
        return -1
    parts = markup_of(text).split("%%")
    return len(text) - len(parts[-1]) - 2 if len(parts) % 2 == 0 else -1


def may_start_list(marker: str) -> bool:
    """Within a paragraph only a first item does, so that a wrapped line may start with a number."""
    return not marker[0].isdigit() or marker.rstrip()[:-1].lstrip("0") == "1"


def starts_block(text: str) -> bool:
    return bool(heading_level(text) or fence_of(text)) or is_rule(text) or text.startswith("<!--")


def heading_level(text: str) -> int:
    level = len(text) - len(text.lstrip("#"))
    return level if level <= 6 and text[level : level + 1] in ("", *SPACES) else 0


def is_rule(text: str) -> bool:
    return text[0] in "-*_" and not text.strip(f"{text[0]} \t") and text.count(text[0]) >= 3


def fence_of(text: str) -> str:
    """The backticks or tildes with which the text opens a code block; empty if it opens none."""
    if not text.startswith(("```", "~~~")):
        return ""
    fence = text[: len(text) - len(text.lstrip(text[0]))]
    is_code_span = fence[0] == "`" and "`" in text[len(fence) :]
    return "" if is_code_span else fence
