"""Which lines of a file of settings, such as `.env`, hold a secret. A port or a flag beside them does not."""

import re

from aios_hooks.redact.redactor import redact

_SECRET_PARTS = (
    "key",
    "secret",
    "token",
    "pass",
    "pwd",
    "auth",
    "credential",
    "private",
    "salt",
    "dsn",
    "hook",
    "cert",
)
_LONGEST_PLAIN_WORD = 15


def sounds_secret(name: str) -> bool:
    return any(part in name.lower() for part in _SECRET_PARTS)


def name_in(line: str) -> str:
    return line.partition("=")[0].removeprefix("export ").strip(" \t#")


def holds_secret(line: str) -> bool:
    """Only a comment, a blank, or a plain value under a plain name is known to hold none."""
    line = line.strip()
    _, equals, value = line.partition("=")
    if not equals:
        return bool(line) and (not line.startswith("#") or redact(line) != line)
    value = value.strip(" '\"")
    if not value:
        return False
    if sounds_secret(name_in(line)) or "@" in value or redact(line) != line:
        return True
    words = "".join(character if character.isalnum() else " " for character in value).split()
    return any(len(word) > _LONGEST_PLAIN_WORD for word in words)


def lines_matching(text: str, patterns: list[str], *, is_basic: bool, ignore_case: bool) -> list[str] | None:
    """The lines that grep would print, or None for a pattern that Python would read in another way."""

    if any("[:" in pattern or "\\<" in pattern or "\\>" in pattern or "\0" in pattern for pattern in patterns):
        return None
    if is_basic:
        # In grep's basic syntax, these marks are special when escaped, and plain otherwise.
        patterns = [re.sub(r"\\?[|(){}+?]", _toggle_escape, pattern) for pattern in patterns]
    try:
        matcher = re.compile("|".join(patterns).replace("\n", "|"), re.IGNORECASE if ignore_case else 0)
    except (re.error, OverflowError):
        return None
    return [line for line in text.splitlines() if matcher.search(line)]


def _toggle_escape(match: re.Match[str]) -> str:
    return match[0][1:] if match[0].startswith("\\") else "\\" + match[0]
