"""The wall: one scope's walled words do not enter another scope's files."""

from aios_hooks.errors import AiosError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
    from collections.abc import Iterable
    from typing import Protocol

    class WalledScope(Protocol):
        @property
        def name(self) -> str: ...
        @property
        def tokens(self) -> str: ...
        @property
        def allow_from(self) -> tuple[str, ...]: ...


WALLED = "[walled]"
_MAX_PASSES = 8
_POSIX_CLASSES = {
    "alnum": "a-z0-9",
    "alpha": "a-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "a-z",
    "word": r"\w",
    "xdigit": "0-9a-f",
}
_WORD_EDGES = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", "[[:<:]]": r"\b(?=\w)", "[[:>:]]": r"\b(?<=\w)"}
# An escape, a BSD word edge, a bracket expression, or a stretch of anything else.
_PIECE = r"(?s)\\.|\[\[:[<>]:\]\]|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]|[^\\\[]+|."
# Besides format characters: the grapheme joiner, Hangul fillers and variation selectors.
_UNSEEN = "\u034f\u115f\u1160\u3164\uffa0" + "".join(map(chr, range(0xFE00, 0xFE10)))


class Wall:
    __slots__ = ("_compiled", "_scopes")

    def __init__(self, scopes: "Iterable[WalledScope]") -> None:
        self._scopes = list(scopes)
        self._compiled: dict[str, re.Pattern[str]] = {}

    def crossing(self, scope: str, text: str) -> str | None:
        """The name of another scope whose tokens the text holds, and which `scope` does not tolerate."""
        barred = self._barred(scope)
        folded = _fold(text) if barred else ""
        return next((name for name, pattern in barred if _matches(pattern, folded)), None)

    def mask(self, scope: str, text: str) -> str:
        """The text with `[walled]` in place of each such token, and otherwise as it was."""
        barred = self._barred(scope)
        if not barred:
            return text
        # A mask makes a new word edge, at which another token may begin to match.
        for _ in range(_MAX_PASSES):
            folded = _fold(text)
            spans = sorted(span for _name, pattern in barred for span in _matches(pattern, folded))
            if not spans:
                return text
            kept, position = [], 0
            for start, end in _unfold(text, spans):
                if start >= position:
                    kept.append(text[position:start])
                position = max(position, end)
            text = WALLED.join([*kept, text[position:]])
        return WALLED

    def _barred(self, scope: str) -> "list[tuple[str, re.Pattern[str]]]":
        tolerated = {scope, *(name for own in self._scopes if own.name == scope for name in own.allow_from)}
        others = [other for other in self._scopes if other.tokens and other.name not in tolerated]
        for other in others:
            if other.name not in self._compiled:
                try:
                    self._compiled[other.name] = compile_tokens(other.tokens)
                except AiosError as error:
                    raise AiosError(f"Scope '{other.name}' in AIOS/Systems/layers.tsv: {error}") from error
        return [(other.name, self._compiled[other.name]) for other in others]


def compile_tokens(pattern: str) -> "re.Pattern[str]":
    """Compile a scope's tokens, written for Python or for `grep -E`. The result is meant for folded text."""
    import re
    import warnings

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compiled = re.compile("".join(map(_translate, re.findall(_PIECE, pattern))), re.IGNORECASE | re.MULTILINE)
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise AiosError(
            f"The wall's pattern '{pattern}' is not a valid regular expression ({cause}). Write it like acme|globex."
        ) from error
    if any(match.start() == match.end() for probe in ("", "a 0") for match in compiled.finditer(probe)):
        raise AiosError(
            f"The wall's pattern '{pattern}' matches the empty string, and so every text. Remove the stray |, * or ?."
        )
    return compiled


def _translate(piece: str) -> str:
    import re

    if piece in _WORD_EDGES:
        return _WORD_EDGES[piece]
    if piece.startswith("["):
        if re.fullmatch(r"\[:\w+:\]", piece):
            raise ValueError(f"a class goes inside brackets, as in [{piece}]")
        return _fold(re.sub(r"\[:(\w+):\]", lambda match: _posix_class(match[1]), piece))
    if piece.isascii():
        return piece
    import unicodedata

    # A full-width bracket or star folds to ASCII, and must not turn into syntax.
    letters = unicodedata.normalize("NFC", piece.removeprefix("\\"))
    return re.sub(r"[^\x00-\x7f]+", lambda match: re.escape(_fold(match[0])), letters)


def _posix_class(name: str) -> str:
    if name not in _POSIX_CLASSES:
        raise ValueError(f"there is no class [:{name}:]")
    return _POSIX_CLASSES[name]


def _matches(pattern: "re.Pattern[str]", folded: str) -> list[tuple[int, int]]:
    """Where the pattern matches, leaving out what lies within an earlier mask."""
    spans = (match.span() for match in pattern.finditer(folded))
    reach = len(WALLED)
    return [
        (start, end)
        for start, end in spans
        if start < end and WALLED not in folded[max(0, end - reach) : start + reach]
    ]


def _fold(text: str) -> str:
    """One spelling for every Unicode form of a text. The case of ASCII is left to the pattern's flag."""
    if text.isascii():
        return text
    import unicodedata

    table = {ord(letter): _fold_letter(letter) for letter in set(text) if not letter.isascii()}
    return unicodedata.normalize("NFC", text.translate(table))


def _fold_letter(letter: str) -> str:
    import unicodedata

    if letter in _UNSEEN or unicodedata.category(letter) == "Cf":
        return ""
    if unicodedata.category(letter) == "Pd":
        return "-"
    if letter in "™℠":
        return letter  # As "tm" it would join the name before it, and hide the word's edge.
    return "i" if letter == "İ" else unicodedata.normalize("NFKD", letter).casefold()


def _unfold(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Carry spans of the folded text over to the text itself."""
    if text.isascii():
        return spans
    import unicodedata

    # Folding joins a letter only with the marks, or the Hangul vowels and finals, that follow it.
    pieces = {letter: _fold_letter(letter) for letter in set(text)}
    starts: list[int] = []
    ends: list[int] = []
    cluster, start, end = "", 0, 0
    for place, letter in enumerate(text + "\0"):
        piece = pieces.get(letter, letter)
        if not piece:
            continue
        if not (unicodedata.category(piece[0])[0] == "M" or "\u1161" <= piece[0] <= "\u11c2"):
            width = len(unicodedata.normalize("NFC", cluster))
            starts += [start] * width
            ends += [end] * width
            cluster, start = "", place
        cluster += piece
        end = place + 1
    return [(starts[first], ends[last - 1]) for first, last in spans]
