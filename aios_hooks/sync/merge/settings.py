"""Merging aios.toml, key by key, into a file that is still valid TOML."""

import tomllib
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from aios_hooks.formats.text import append_lines, lines_of, newline_of
from aios_hooks.sync.merge.sequence import Merged, changed_one, merge_apart, with_newline

_Values = dict[tuple[str, ...], Any]


def merge_settings(base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
    """Where both sides set one key, the remote's value holds, and ours is kept as a comment and named."""
    newline = newline_of(theirs)
    base, ours, theirs = (with_newline(text, "\n") for text in (base, ours, theirs))
    old, mine, other = (_values(text) or {} for text in (base, ours, theirs))
    wanted, overruled = {}, []
    for key in {**other, **mine}:
        before, one, two = old.get(key), mine.get(key), other.get(key)
        value = changed_one(before, one, two)
        if before not in (one, two) and one != two:
            if isinstance(one, list) and isinstance(two, list):
                value = Merged(before if isinstance(before, list) else [], one, two, key=repr).items
            elif one is None or two is None:
                value = two if one is None else one
            else:
                overruled.append(key)
        if value is not None:
            wanted[key] = value
    text = merge_apart(base, ours, theirs)
    if text is None or _values(text) != wanted:
        text = _with_values(theirs, other, wanted)
        known = {line.strip() for line in lines_of(base) + lines_of(text)}
        text = append_lines(text, [x for x in map(str.strip, lines_of(ours)) if x[:1] == "#" and x not in known])
    kept = (f"{tomlkit.key(key).as_string()} = {tomlkit.item(mine[key]).as_string()}" for key in overruled)
    text = append_lines(text, [f"# Another machine had: {' '.join(line.splitlines())}" for line in kept])
    return with_newline(text, newline), [f"`{'.'.join(key)}`" for key in overruled]


def _values(text: str) -> _Values | None:
    try:
        return _flat(tomllib.loads(text), ())
    except tomllib.TOMLDecodeError:
        return None


def _flat(table: dict[str, Any], prefix: tuple[str, ...]) -> _Values:
    values: _Values = {}
    for name, value in table.items():
        values.update(_flat(value, (*prefix, name)) if isinstance(value, dict) else {(*prefix, name): value})
    return values


def _with_values(text: str, present: _Values, wanted: _Values) -> str:
    """`text`, edited in place where that works. Some mixtures of dotted keys and tables can only be written anew."""
    try:
        edited = _edit(text, present, wanted)
        if _values(edited) == wanted:
            return edited
    except (TOMLKitError, ValueError):
        pass
    comments = [line for line in lines_of(text) if line.lstrip().startswith("#")]
    return _edit("", {}, wanted) + "".join(comments)


def _edit(text: str, present: _Values, wanted: _Values) -> str:
    document = tomlkit.parse(text)
    for key in {**present, **wanted}:
        if present.get(key) == wanted.get(key):
            continue
        table: Any = document
        for name in key[:-1]:
            if not isinstance(table.get(name), dict):
                table[name] = tomlkit.table()
            table = table[name]
        if key in wanted:
            table[key[-1]] = wanted[key]
        else:
            del table[key[-1]]
    return tomlkit.dumps(document)
