"""Which of some texts hold a word. They are scanned as they stand, so nothing can be out of date."""

from aios_hooks.recall.router.lexicon import abbreviated, opening
from aios_hooks.words.stems import stem
from aios_hooks.words.terms import without_accents

_MAX_TEXTS = 150  # a word that more of them hold singles nothing out
_MAX_SCANNED_BYTES = 12 << 20
_MAX_COUNTED_BYTES = 40_000
_LETTERS = bytes(code if code < 128 and chr(code).isalnum() else 32 for code in range(256))


class Holders:
    """The places of the texts that hold a term itself, and of those with a `longer` word that it begins.

    Both are empty if the term is `everywhere`.
    """

    __slots__ = ("everywhere", "exact", "longer")

    def __init__(self, *, everywhere: bool = False) -> None:
        self.exact: set[int] = set()
        self.longer: set[int] = set()
        self.everywhere = everywhere


class Scan:
    def __init__(self, texts: list[str]) -> None:
        plain = [text if text.isascii() else without_accents(text).casefold() for text in texts]
        self._typed = abbreviated("\n".join(plain)).encode("utf-8", "replace")
        self._lower = self._typed.lower()
        self._letters = self._lower.translate(_LETTERS)
        self._starts: dict[int, int] = {}
        start = 0
        for place, line in enumerate(self._lower.split(b"\n")):
            self._starts[start] = place
            start += len(line) + 1
        self._found: dict[str, Holders] = {}
        self._stems: dict[bytes, list[str]] = {}

    def vocabulary(self) -> int:
        """About how many different words the texts hold. Past a sample, the number grows as the root of the length."""
        growth = max(len(self._letters) / _MAX_COUNTED_BYTES, 1) ** 0.5
        return int(len(set(self._letters[:_MAX_COUNTED_BYTES].split())) * growth)

    def holders(self, term: str) -> Holders:
        """`term` may also be several words with a space between, which stands for any one mark."""
        if term not in self._found:
            affordable = len(self._found) < 12 or len(self._found) * len(self._lower) < _MAX_SCANNED_BYTES
            self._found[term] = self._search(term) if affordable else Holders()
        return self._found[term]

    def _search(self, term: str) -> Holders:
        if term.isascii():
            # A short opening stands inside too many words to look for it there.
            inside = len(term) > 3
            text, needle = (self._letters, (opening(term) if inside else " " + opening(term)).encode())
        else:
            inside, text, needle = True, self._lower, term.encode()
        holders = Holders()
        at = -1
        for _ in range(4 * _MAX_TEXTS):
            if (at := text.find(needle, at + 1)) < 0:
                return holders
            start = at if inside else at + 1
            if not (stems := self._stems_at(start) if term.isascii() else [term]):
                continue
            if term in stems or " " in term:
                holders.exact.add(self._place_of(start))
                if len(holders.exact) > _MAX_TEXTS:
                    break
            elif inside and any(each.startswith(term) for each in stems):
                holders.longer.add(self._place_of(start))
        return Holders(everywhere=True)

    def _place_of(self, start: int) -> int:
        return self._starts[self._lower.rfind(b"\n", 0, start) + 1]

    def _stems_at(self, start: int) -> list[str]:
        """Of the word that starts here, alone or as a hump of an identifier. None in the middle of a word."""
        if start and self._letters[start - 1] != 32 and not self._typed[start : start + 1].isupper():
            return []
        word = self._typed[start : start + len(self._letters[start : start + 80].partition(b" ")[0])]
        if word not in self._stems:
            humps = [at for at in range(1, len(word)) if word[at : at + 1].isupper()] if not word.islower() else []
            ends = [*humps[:3], len(word.rstrip(b"0123456789")), len(word)]  # sqlite3 is sqlite too
            self._stems[word] = [stem(word[:end].decode().lower()) for end in set(ends)]
        return self._stems[word]
