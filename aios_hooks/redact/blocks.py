"""Secrets that span lines: private keys, and whatever the user put in <private> tags."""

from aios_hooks.redact.text import BASE64, DIGITS, Span, Text

_TAG = "private"
_KEY_LINE = 40


def private_tags(text: Text) -> list[Span]:
    """Tags nest, and one that is never closed runs to the end."""
    spans = []
    depth = start = 0
    for place, end, opens in filter(None, (_tag_around(text, word) for word in text.places(_TAG))):
        if text.before(place, 1) == "`" and text.source.startswith("`", end):
            continue  # The tag is being spoken of.
        if opens:
            start = start if depth else place
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                spans.append((start, end, "private block"))
    if depth:
        spans.append((start, len(text.source), "private block"))
    return spans


def _tag_around(text: Text, word: int) -> tuple[int, int, bool] | None:
    """Where a tag starts and ends, and whether it opens. People type spaces and attributes in it, or a backslash."""
    _, bracket, lead = text.before(word, 6).rpartition("<")
    rest, closed, _ = text.source[word + len(_TAG) : word + 200].partition(">")
    has_attributes = rest.startswith(" ") and "=" in rest and "\n" not in rest
    if not (bracket and closed) or lead.strip(" \t/\\") or (rest.strip() and not has_attributes):
        return None
    return word - len(lead) - 1, word + len(_TAG) + len(rest) + 1, not lead.strip()


def private_keys(text: Text) -> list[Span]:
    """PEM, OpenSSH, PGP and PuTTY keys, whole or with either end cut off."""
    spans = []
    opened: tuple[int, int] | None = None
    for place in text.places("private key"):
        head = text.before(place, 32)
        if not text.source.startswith(("PRIVATE KEY--", "PRIVATE KEY BLOCK--", "PRIVATE KEY --"), place):
            continue
        end = text.skip(text.source.index("--", place), "-")
        begins, ends = head.rfind("BEGIN "), head.rfind("END ")
        if begins > ends:
            if opened:
                spans += _cut_short(text, *opened)
            opened = (place - len(head) + len(head[:begins].removesuffix(" ").rstrip("-")), end)
        elif ends >= 0:
            start = opened[0] if opened else _body_start(text, place - len(head) + ends)
            if start is not None:
                spans.append((start, end, "private key"))
            opened = None
    if opened:
        spans += _cut_short(text, *opened)
    for place in text.places("private-lines: "):
        if text.before(place, 1) == "\n":
            body = text.skip(place + len("private-lines: "), DIGITS)
            spans += _cut_short(text, body, body)
    return spans


def _cut_short(text: Text, start: int, body: int) -> list[Span]:
    """A key with no end line runs for as long as its base64 does. A header alone is no secret."""
    end = position = body
    headers = 0
    while True:
        line = text.skip(position, " \t\r\n\\>")
        position = text.skip(line, BASE64)
        if text.source.startswith(("Proc-Type:", "DEK-Info:", "Version:", "Comment:"), line) and headers < 5:
            headers += 1
            position = line + len(text.source[line : line + 100].partition("\n")[0])
        elif position - line >= (_KEY_LINE if end > body else 16):
            end = position
        elif not (text.before(line, 1) == "\\" and text.source[line:position] in ("n", "r")):
            last_line = end > body and position > line and text.source[position : position + 1] in "\r\n\"'"
            return [(start, position if last_line else end, "private key")] if end > body else []


def _body_start(text: Text, end: int) -> int | None:
    """Where the base64 above an end line begins, as `tail` would show it."""
    floor = text.source.rfind("PRIVATE KEY", 0, end) + 1
    start = None
    position = text.source.rfind("\n", floor, end)
    for count, line in enumerate(reversed(text.source[floor : max(position, floor)].split("\n"))):
        content = line.strip()
        if content.strip(BASE64) or (count and len(content) < _KEY_LINE):
            break
        position -= len(line) + 1
        if len(content) >= _KEY_LINE:
            start = position + 1
    return start
