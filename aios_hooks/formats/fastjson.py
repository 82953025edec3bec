"""JSON for hooks, through the C accelerator alone: importing `json` pulls in `re`, which doubles a hook's time."""

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


try:
    _scan = _json.make_scanner(_Options())  # type: ignore[arg-type]
except AttributeError:  # a newer Python asks for an option that is not known here
    import json

    _scan = _json.make_scanner(json.JSONDecoder())  # type: ignore[arg-type]


def loads(text: str) -> "Any":
    """Parse `text` as `json.loads` does, raising ValueError for anything that is not one JSON value."""
    text = text.strip(" \t\r\n\ufeff")
    try:
        value, end = _scan(text, 0)
    except (StopIteration, RecursionError, SystemError) as error:  # SystemError: a syntax error, with json not loaded
        raise ValueError("not valid JSON") from error
    if end != len(text):
        raise ValueError("text after the JSON value")
    return value


def dumps(value: object) -> str:
    """Serialise to one line of ASCII."""
    if isinstance(value, str):
        return _json.encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dumps(str(key))}: {dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(dumps, value)) + "]"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int | float):
        return repr(value)
    raise TypeError(f"cannot write {type(value).__name__} as JSON")


def object_in(data: bytes) -> "dict[str, Any] | None":
    """The JSON object in a hook's payload or a line of a transcript. None if the bytes hold anything else."""
    try:
        value = loads(data.decode("utf-8", "replace"))
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
