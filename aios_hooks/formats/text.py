"""Plain text as people save it: encodings, line ends, and one-line forms."""

from aios_hooks.errors import AiosError

BOM = "\ufeff"
GAP = "[…]"  # where words were left out
# Control characters could move a terminal's cursor, and bidi overrides can make a line read as another.
_UNPRINTABLE = dict.fromkeys([*range(9), *range(14, 28), 127, *range(128, 133), *range(134, 160)])
_UNPRINTABLE.update(dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFEFF]))


def encoding_of(data: bytes) -> str:
    if data[:4] in (b"\xff\xfe\0\0", b"\0\0\xfe\xff"):
        return "utf-32-le" if data[0] else "utf-32-be"
    if data[:2] == b"\xff\xfe" or (data[1:2] == b"\0" == data[3:4] and data[:1] != b"\0"):
        return "utf-16-le"
    if data[:2] == b"\xfe\xff" or (data[:1] == b"\0" == data[2:3] and data[1:2] != b"\0"):
        return "utf-16-be"
    return "utf-8"


def decode(data: bytes, name: str) -> str:
    """The text of the file `name`, without its byte-order mark."""
    try:
        return data.decode(encoding_of(data)).lstrip(BOM)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise AiosError(f"{name}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def decode_loosely(data: bytes) -> str:
    """As `decode`, for a file that is only looked through: what is no text becomes U+FFFD."""
    return data.decode(encoding_of(data), "replace").lstrip(BOM)


def byte_order_mark(data: bytes) -> str:
    """BOM if the file starts with one, and otherwise nothing."""
    return BOM if data.startswith(BOM.encode(encoding_of(data))) else ""


def encode_like(text: str, original: bytes) -> bytes:
    """The text as the file `original` was saved: in its encoding, and with its byte-order mark."""
    return (byte_order_mark(original) + text).encode(encoding_of(original), "replace")


def newline_of(text: str) -> str:
    first = text.find("\n")
    if first < 0:
        return "\r" if "\r" in text else "\n"
    return "\r\n" if text[first - 1 : first] == "\r" else "\n"


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, a form feed or U+2028 does not end one."""
    if "\r" in text and text.count("\r") != text.count("\r\n"):  # some line ends in a bare CR
        return [x.decode("utf-8", "surrogatepass") for x in text.encode("utf-8", "surrogatepass").splitlines(True)]
    *whole, last = text.split("\n")
    return [line + "\n" for line in whole] + ([last] if last else [])


def append_lines(text: str, lines: list[str]) -> str:
    newline = newline_of(text)
    if text and not text.endswith(("\n", "\r")):
        text += newline
    return text + "".join(line + newline for line in lines)


def one_line(text: str) -> str:
    if not text.isprintable():
        text = text.translate(_UNPRINTABLE).encode("utf-8", "replace").decode()
    return " ".join(text.split())


def shorten(text: str, limit: int) -> str:
    """Cut to `limit` characters, at a word's end where there is one. Redact first: half a secret is not recognised."""
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit)
    return text[: space if space > 0 else limit - 1] + "…"


def both_ends(line: str, limit: int) -> str:
    """A line's opening and its ending, within `limit` characters. The ending begins with a sentence if it can."""
    if len(line) <= limit:
        return line
    half = line[-limit // 2 :]
    ending = half.partition(". ")[2]
    if len(ending) < limit // 4:
        ending = "…" + half.split(" ", 1)[-1]
    return f"{shorten(line, limit - len(ending) - len(GAP) - 2)} {GAP} {ending}"


def composed(text: str) -> str:
    """Unicode NFC, since macOS hands out decomposed names."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def comparable(text: str) -> str:
    """The form in which two statements count as the same words. Fact ids are made from it, so it never changes."""
    return " ".join(composed(text).casefold().split()).rstrip(".!")


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(names: list[str], limit: int) -> str:
    """The first `limit` names, and a count of the rest."""
    shown = ", ".join(names[:limit])
    if len(names) <= limit:
        return shown
    return f"{shown} and {len(names) - limit:,} more"


def estimate_tokens(text: str) -> int:
    return (len(text.encode("utf-8", "replace")) + 3) // 4
