"""Which of some texts hold a word. They are scanned as they stand, so nothing can be out of date."""

from aios_hooks.recall.router.lexicon import abbreviated, opening
from aios_hooks.words.stems import stem
from aios_hooks.words.terms import without_accents

_MAX_TEXTS = 150  # a word that more of them hold singles nothing out
_SURE_SEARCHES, _MAX_SCANNED_BYTES = 12, 12 << 20
_MAX_COUNTED_BYTES = 40_000
_LETTERS = bytes(code if code < 128 and chr(code).isalnum() else 32 for code in range(256))


# The texts that hold a term: by each one's place, the offsets at which the term stands there.
Places = dict[int, list[int]]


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
        self._searches = 0
        self._stems: dict[bytes, list[str]] = {}

    def vocabulary(self) -> int:
        """About how many different words the texts hold. Past a sample, the number grows as the root of the length."""
        growth = max(len(self._letters) / _MAX_COUNTED_BYTES, 1) ** 0.5
        return int(len(set(self._letters[:_MAX_COUNTED_BYTES].split())) * growth)

    def places_of(self, term: str) -> Places | None:
        """Where a term stands, or None if that is everywhere. In a term of several words, a space is any one mark."""
        self._searches += 1
        if self._searches > _SURE_SEARCHES and self._searches * len(self._lower) > _MAX_SCANNED_BYTES:
            return {}
        places: Places = {}
        starts = self._starts_of(term)
        if starts is None:
            return None
        for start in starts:
            if not term.isascii() or self._is_at(start, term):
                places.setdefault(self._place_of(start), []).append(start)
                if len(places) > _MAX_TEXTS:
                    return None
        return places

    def _starts_of(self, term: str) -> list[int] | None:
        """The offsets at which a word with this stem might start, or None if there are too many."""
        text, needle, lead = self._letters, opening(term).encode(), 0
        if not term.isascii():
            text, needle = self._lower, term.encode()
        elif len(term) <= 3:  # a short opening stands inside too many words to look for it there
            needle, lead = b" " + needle, 1
        starts: list[int] = []
        at = text.find(needle)
        while at >= 0:
            if len(starts) == 4 * _MAX_TEXTS:
                return None
            starts.append(at + lead)
            at = text.find(needle, at + 1)
        return starts

    def _is_at(self, start: int, term: str) -> bool:
        stems = self._stems_at(start)
        return term in stems or (" " in term and bool(stems))

    def _place_of(self, start: int) -> int:
        return self._starts[self._lower.rfind(b"\n", 0, start) + 1]

    def _stems_at(self, start: int) -> list[str]:
        """The stems of the word, or the hump of an identifier, that starts here. The middle of a word has none."""
        if start and self._letters[start - 1] != 32 and not self._typed[start : start + 1].isupper():
            return []
        word = self._typed[start : start + len(self._letters[start : start + 80].partition(b" ")[0])]
        if word not in self._stems:
            humps = [at for at in range(1, len(word)) if word[at : at + 1].isupper()] if not word.islower() else []
            ends = [*humps[:3], len(word.rstrip(b"0123456789")), len(word)]  # sqlite3 is sqlite too
            self._stems[word] = [stem(word[:end].decode().lower()) for end in set(ends)]
        return self._stems[word]
