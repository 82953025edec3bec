"""The one redactor, run before anything is stored or sent to a model.

It runs in hooks, so the finders use string methods alone, and each reads a bounded stretch for every lead it follows.
"""

from aios_hooks.redact import blocks, commands, labels, vendors
from aios_hooks.redact.text import REDACTED, Span, Text

_FINDERS = (
    blocks.private_tags,
    blocks.private_keys,
    vendors.vendor_keys,
    vendors.aws_secret_keys,
    labels.url_passwords,
    labels.authorizations,
    commands.flag_values,
    commands.first_arguments,
    commands.piped_values,
    commands.sql_passwords,
    labels.labelled_values,
)
_MAX_PASSES = 8


def redact(text: str) -> str:
    """The text with `[redacted]` in place of each secret. A key's name stays."""
    # Taking one secret out can lay bare another that it touched.
    for _ in range(_MAX_PASSES):
        spans = _spans(text)
        if not spans:
            return text
        kept, position = [], 0
        for start, end, _kind in spans:
            kept.append(text[position:start])
            position = end
        text = REDACTED.join([*kept, text[position:]])
    return REDACTED


def find_secrets(text: str) -> list[tuple[int, str]]:
    """The line, counted from 1, and the kind of each secret. Never its value."""
    found = []
    line, position = 1, 0
    for start, _end, kind in _spans(text):
        line += text.count("\n", position, start)
        position = start
        found.append((line, kind))
    return found


def _spans(source: str) -> list[Span]:
    text = Text(source)
    spans = [span for finder in _FINDERS for span in finder(text)]
    merged: list[Span] = []
    for start, end, kind in sorted(spans, key=lambda span: span[0]):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        else:
            merged.append((start, end, kind))
    return merged
