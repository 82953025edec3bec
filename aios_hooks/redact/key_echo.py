"""Hiding known keys in what a server sends back, in whatever form it echoes them."""

import base64
import html
import json
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from aios_hooks.redact.text import REDACTED

# A server may cut a key short, or wrap it, so any stretch of this length counts.
_STRETCH = 8
_ESCAPE = re.compile(r"\\u00([2-7][0-9a-f])|%([2-7][0-9a-f])|&#x([2-7][0-9a-f]);|&#(\d{2,3});|\\(/)", re.I)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\ufeff]")


def without_keys(text: str, keys: Iterable[str]) -> str:
    """Also without control characters, which could hide inside a key or move a terminal's cursor."""
    stretches = {
        form[at : at + _STRETCH].lower()
        for key in filter(None, keys)
        for form in _forms(key)
        for at in range(max(len(form) - _STRETCH, 0) + 1)
    }
    text = _CONTROL.sub("", text)
    plain = _ESCAPE.sub(_unescaped, text)
    hidden = _masked(plain, stretches)
    # Escapes are undone only in a text that holds a key.
    return hidden if hidden != plain or plain == text else _masked(text, stretches)


def _forms(key: str) -> set[str]:
    forms = {key, quote(key, safe=""), quote_plus(key), json.dumps(key)[1:-1], html.escape(key), key.encode().hex()}
    forms.add(_ESCAPE.sub(_unescaped, key))
    for shift in range(3):  # inside a longer text, base64 can begin at any of three places
        middle = base64.b64encode(b"\0" * shift + key.encode()).decode().rstrip("=")[(0, 2, 3)[shift] :]
        if len(middle) >= _STRETCH or not shift:
            forms |= {middle, middle.replace("+", "-").replace("/", "_")}
    return forms


def _masked(text: str, stretches: set[str]) -> str:
    lower = text.encode("ascii", "replace").lower().decode()  # of the same length, unlike text.lower()
    spans = []
    for stretch in stretches:
        at = lower.find(stretch)
        while at >= 0:
            spans.append((at, at + len(stretch)))
            at = lower.find(stretch, at + 1)
    kept, position = [], -1
    for start, end in sorted(spans):
        if start > position:
            kept += [text[max(position, 0) : start], REDACTED]
        position = max(position, end)
    return "".join([*kept, text[max(position, 0) :]])


def _unescaped(match: re.Match[str]) -> str:
    if digits := match[1] or match[2] or match[3]:
        return chr(int(digits, 16))
    return chr(int(match[4])) if match[4] and 32 <= int(match[4]) < 127 else match[5] or match[0]
