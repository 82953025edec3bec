"""A note's frontmatter: read with python-frontmatter, and changed one line at a time."""

import json
from dataclasses import dataclass, field
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from aios_hooks.formats.note import header_end
from aios_hooks.formats.text import lines_of, newline_of, one_line

_MAX_HEADER = 100_000
_MAX_NESTING = 200
_MAX_ALIASES = 20


@dataclass(frozen=True)
class Header:
    fields: dict[str, Any] = field(default_factory=dict)
    end: int = 0  # how many lines it takes
    fault: str = ""
    fault_line: int = 1


def read_header(text: str) -> Header:
    """Never raises. The fences are found as `Note` finds them, so that the two agree."""
    if not text.startswith("---"):
        return Header()
    lines = lines_of(text)
    if not (end := header_end(lines)):
        is_open = lines[0].rstrip() == "---" and ":" in "".join(lines[1:2])
        return Header(fault="The frontmatter never closes. End it with a line of `---`." if is_open else "")
    source = "".join(lines[1 : end - 1])
    if len(source) > _MAX_HEADER or _is_explosive(source):
        return Header(end=end, fault="The frontmatter is too large or too deeply nested. Move its data into the note.")
    try:
        fields = YAMLHandler().load(source)
    except Exception as error:  # for a bad date or tag, PyYAML lets any kind of error through
        mark = getattr(error, "problem_mark", None)
        reason = one_line(getattr(error, "problem", None) or str(error).partition("\n")[0])
        fault = f"The frontmatter is not valid YAML ({reason}). Put quotes round a value that holds a colon."
        return Header(end=end, fault=fault, fault_line=min(mark.line + 2, end) if mark else 1)
    if fields is not None and not isinstance(fields, dict):
        return Header(end=end, fault="The frontmatter must be lines of `key: value`.")
    return Header({str(key): value for key, value in (fields or {}).items()}, end)


def field_line(text: str, key: str) -> int:
    """Where a top-level key stands, counted from 1; 0 if it is not there."""
    lines = lines_of(text)
    keys = (line.partition(":")[0].rstrip() for line in lines[: header_end(lines)])
    return next((number for number, found in enumerate(keys, 1) if found == key), 0)


def set_field(text: str, key: str, value: str) -> str:
    """Give `key` a one-line value, and keep every other byte. A header is made if there is none."""
    newline, lines = newline_of(text), lines_of(text)
    line = f"{key}: {_scalar(value)}{newline}"
    if not (end := header_end(lines)):
        return f"---{newline}{line}---{newline}{text}"
    if at := field_line(text, key):
        lines[at - 1] = line
    else:
        lines.insert(end - 1, line)
    return "".join(lines)


def _scalar(value: str) -> str:
    is_date = len(value) == 10 and value[4] == "-" and value.replace("-", "").isdigit()
    is_word = value.isascii() and value.isalpha() and yaml.safe_load(value) == value
    return value if is_date or is_word else json.dumps(one_line(value), ensure_ascii=False)


def _is_explosive(source: str) -> bool:
    """The C parser recurses on the process's own stack, and each alias can double the data."""
    if sum(map(source.count, ("[", "{", "- ", "? "))) < _MAX_NESTING and source.count("*") <= _MAX_ALIASES:
        return False
    depth = aliases = 0
    try:
        for event in yaml.parse(source, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            aliases += isinstance(event, yaml.AliasEvent)
            if depth > _MAX_NESTING or aliases > _MAX_ALIASES:
                return True
    except yaml.YAMLError:
        pass
    return False
