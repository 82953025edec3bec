"""Text as the secret finders read it, and what tells a secret from a name, a reference or a placeholder."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

REDACTED = "[redacted]"
DIGITS = "0123456789"
LOWER = "abcdefghijklmnopqrstuvwxyz"
UPPER = LOWER.upper()
ALNUM = LOWER + UPPER + DIGITS
HEX = DIGITS + "abcdefABCDEF"
BASE64 = ALNUM + "+/="
BASE64_URL = ALNUM + "_-"
TOKEN = BASE64 + "_-.~%"

Span = tuple[int, int, str]  # start, end, kind

_CLASSES = str.maketrans(ALNUM, "a" * 26 + "A" * 26 + "0" * 10)
_SEPARATORS = str.maketrans("_-./:", "     ")
_PLACEHOLDER_PARTS = ("your", "xxxx", "****", "...", "…", "••", "redacted", "placeholder", "_here", "-here")
_PLACEHOLDERS = "changeme change_me change-me replace_me replace-me replaceme example dummy fake todo xxx ***"
_LOOKUPS = ("$(", "${", "{{", "#{", "%(", "<%", "op://", "vault:", "arn:", "env:", "file:", "ENC[", "\\$")


class Text:
    """One text in forms whose offsets all agree."""

    __slots__ = ("lower", "source")

    def __init__(self, source: str) -> None:
        self.source = source
        # Lowering some letters outside ASCII would change the length.
        self.lower = source.encode("ascii", "replace").lower().decode()

    def places(self, needle: str) -> "Iterator[int]":
        """Each offset of a lower-case needle, whatever the case of the text."""
        place = self.lower.find(needle)
        while place >= 0:
            yield place
            place = self.lower.find(needle, place + len(needle))

    def skip(self, start: int, alphabet: str) -> int:
        """The end of the run of these characters that begins at `start`."""
        while chunk := self.source[start : start + 64]:
            rest = chunk.lstrip(alphabet)
            start += len(chunk) - len(rest)
            if rest:
                break
        return start

    def before(self, end: int, length: int) -> str:
        return self.source[max(0, end - length) : end]

    def starts_word(self, place: int) -> bool:
        """Also true behind an escape, as in JSON (\\n), a URL (%3D) or terminal colours."""
        before = self.before(place, 6)
        if not before or before[-1] not in ALNUM:
            return True
        return before[-2:-1] == "\\" or before[-3:-2] == "%" or (before[-1] == "m" and "[" in before)


def is_wordy(value: str) -> bool:
    """Whether it reads as a name or a path, such as `db-password-v2` or `getAccessToken`."""
    return all(_is_word(part) for part in value.translate(_SEPARATORS).split())


def _is_word(part: str) -> bool:
    if part.isdigit():
        return len(part) <= 8
    letters = part.rstrip(DIGITS)
    if not letters.isalpha() or len(part) - len(letters) > 4:
        return len(part) <= 4 and part.isalnum()
    if letters.islower() or letters.isupper():
        return len(letters) <= 15
    return letters.translate(_CLASSES).count("A") * 3 <= len(letters) + 1


def is_random(value: str) -> bool:
    """Whether it flits between capitals, small letters and digits as only generated text does."""
    classes = value.translate(_CLASSES)
    if "a" not in classes or "A" not in classes or not value.strip(HEX + "-"):
        return False
    flips = sum(classes.count(pair) for pair in ("aA", "a0", "A0", "0a", "0A", "AAa"))
    return flips * 4 >= len(value) and not is_wordy(value) and not is_path(value)


def is_path(value: str) -> bool:
    """Whether it reads as a path, though a part of it be a hash: at least half of its other parts are words."""
    if "/" not in value or "+" in value or "=" in value:
        return False
    parts = [part for part in value.translate(_SEPARATORS).split() if len(part) < 16 or part.strip(HEX)]
    words = [part for part in parts if 3 <= len(part) <= 15 and part.isalpha() and part[1:].islower()]
    return len(words) >= min(2, len(parts)) and 2 * len(words) >= len(parts) > 0


def stands_in(value: str) -> bool:
    """Whether it only points at a secret, or holds the place of one."""
    lower = value.lower()
    if not value.strip("*xX#.-_ ") or lower in _PLACEHOLDERS.split() or value.startswith(_LOOKUPS):
        return True
    if any(part in lower for part in _PLACEHOLDER_PARTS) or "${" in value or "{{" in value:
        return True
    if value[0] + value[-1] in ("<>", "{}", "[]", "%%", "()") or value in ("%s", "%v", "%r", "%q"):
        return True
    return value[0] in "$<{" and is_wordy(value[1:])
