"""Adding to and removing from a JSON file without reformatting the rest. Not for a hook: it imports `json`."""

import json
import re
from typing import Any, NamedTuple

from aios_hooks.errors import AiosError
from aios_hooks.formats.text import BOM, newline_of

Path = tuple[str | int, ...]
_GAP = re.compile(r"[\s\ufeff,:]*")
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+")|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def load(text: str, name: str, *, comments: bool = False) -> Any:
    try:
        return json.loads((without_comments(text) if comments else text).removeprefix(BOM))
    except json.JSONDecodeError as error:
        barred = "Trailing commas" if comments else "Comments and trailing commas"
        raise AiosError(
            f"{name}, line {error.lineno}: not valid JSON ({error.msg}). {barred} are not allowed. "
            "Fix it and try again; nothing was changed."
        ) from None
    except (ValueError, RecursionError):
        raise AiosError(f"{name} nests too deeply, or holds too long a number. Nothing was changed.") from None


def without_comments(text: str) -> str:
    """Comments become spaces, so that every position and line number stays."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def add(text: str, path: Path, value: object, key: str | None = None) -> str:
    """Append `value` to the list at `path`, or with `key` to the object there, in the file's own indentation."""
    bare = without_comments(text)
    opening = _find(bare, path)
    members, closing = _members(bare, opening)
    newline = newline_of(text)
    unit = found[1] if (found := re.search(r'\n([ \t]+)["{\[]', text)) else "  "
    label = "" if key is None else json.dumps(key) + ": "
    if members and "\n" not in text[opening : members[0].start]:
        return f"{text[: members[-1].end]}, {label}{json.dumps(value)}{text[members[-1].end :]}"
    outer = _indent_at(text, opening)
    inner = newline + (_indent_at(text, members[0].start) if members else outer + unit)
    item = inner + label + json.dumps(value, indent=unit).replace("\n", inner)
    if members:
        return f"{text[: members[-1].end]},{item}{text[members[-1].end :]}"
    return text[:closing].rstrip() + item + newline + outer + text[closing:]


def remove(text: str, path: Path) -> str:
    bare = without_comments(text)
    opening = _find(bare, path[:-1])
    members, closing = _members(bare, opening)
    index = max(at for at, member in enumerate(members) if member.key == path[-1])
    member = members[index]
    if len(members) == 1:
        start, end = opening + 1, closing
    elif index:
        start, end = members[index - 1].end, member.end
    else:
        start, end = member.start, members[1].start
    gaps = (slice(start, member.start), slice(member.end, end))
    if any(text[gap] != bare[gap] for gap in gaps):  # comments stay, and only the member and its comma go
        around = (zip(text[gap], bare[gap], strict=True) for gap in gaps)
        return text[:start] + "".join(x for gap in around for x, code in gap if code != ",") + text[end:]
    return text[:start] + text[end:]


def _find(text: str, path: Path) -> int:
    at = _skip(text, 0)
    for key in path:  # of two equal keys the last counts, as for any JSON reader
        at = [member for member in _members(text, at)[0] if member.key == key][-1].value_start
    return at


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    members: list[_Member] = []
    at = _skip(text, opening + 1)
    while text[at] not in "]}":
        start, key = at, len(members)
        if text[opening] == "{":
            key, at = _DECODER.raw_decode(text, at)
            at = _skip(text, at)
        end = _DECODER.raw_decode(text, at)[1]
        members.append(_Member(key, start, at, end))
        at = _skip(text, end)
    return members, at


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
