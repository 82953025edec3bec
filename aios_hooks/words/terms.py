"""Text as search terms. Notes, queries and prompts all pass through here, so they always agree.

A term holds only letters and digits, and so can never be read as query syntax.
"""

from aios_hooks.words.stems import stem

_STOP_WORDS = """
    a about after again all also am an and any are aren as at be because been before being between both but by can
    could couldn d did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here
    hers herself him himself his how i if in into is isn it its itself just ll m me more most my myself no nor not of on
    once only or other our ours re s same she should shouldn so some such t than that the their theirs them themselves
    then there these they this those through to too until ve very was wasn we were weren what when where which while who
    whom whose why will with would wouldn you your yours yourself"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_SPACES = bytes(code if code > 127 or chr(code).isalnum() or chr(code) in "_+#" else 32 for code in range(256))
_LANGUAGES = {"c++": "cpp", "c#": "csharp", "f#": "fsharp", "g++": "gpp"}
_PLAIN_LETTERS = dict.fromkeys(range(0x300, 0x370), "") | {
    ord(letter): plain for letter, plain in zip("øØłŁđĐıæÆœŒ", [*"oOlLdDi", "ae", "Ae", "oe", "Oe"], strict=True)
}
# Scripts written without spaces: Thai and Lao, Myanmar, Khmer, kana, Han, Hangul.
_UNSPACED = ((0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3005, 0x9FFF), (0xAC00, 0xD7AF), (0x20000, 0x323AF))
_MAX_WORD = 80
_MAX_REMEMBERED = 200_000
_remembered: dict[str, str] = {}


def terms_of(text: str) -> str:
    """Every term that `text` can be found by, in order, with a space between."""
    if len(_remembered) > _MAX_REMEMBERED:
        _remembered.clear()
    return " ".join([_remembered.get(token) or _token_terms(token) for token in _tokens(text)])


def content_terms(text: str) -> set[str]:
    """The terms of `text`, without those of stop words."""
    return {stem(word) for token in _tokens(text) for word in _words(token, singles=True) if word not in STOP_WORDS}


def words_of(text: str) -> list[str]:
    """The words that a query or a prompt asks for, in lower case and not yet stemmed."""
    return [word for token in _tokens(text) for word in _words(token, singles=False)]


def without_accents(text: str) -> str:
    import unicodedata

    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).translate(_PLAIN_LETTERS))


def is_unspaced(letter: str) -> bool:
    return letter >= "\u0e00" and any(low <= ord(letter) <= high for low, high in _UNSPACED)


def _tokens(text: str) -> list[str]:
    return text.encode("utf-8", "replace").translate(_SPACES).decode().split()


def _token_terms(token: str) -> str:
    terms = _remembered[token] = " ".join(map(stem, _words(token, singles=True)))
    return terms


def _words(token: str, *, singles: bool) -> list[str]:
    if token.isascii():
        return _spaced_words(token)
    words = []
    for run in _runs(token):
        if is_unspaced(run[0]):
            # No dictionary says where a word ends, so each pair of letters is a term.
            words += [run[at : at + 2] for at in range(len(run) - 1)]
            words += list(run) if singles or len(run) == 1 else []
        else:
            words += _spaced_words(run)
    return words


def _runs(token: str) -> list[str]:
    """A token without accents, split at punctuation and wherever an unspaced script begins or ends."""
    import unicodedata

    letters, was_unspaced = [], False
    for letter in without_accents(token):
        if (unspaced := is_unspaced(letter)) != was_unspaced:
            letters.append(" ")
            was_unspaced = unspaced
        is_mark = unicodedata.category(letter)[0] == "M" and not "\ufe00" <= letter <= "\ufe0f"
        letters.append(letter if letter.isalnum() or is_mark or letter in "_+#" else " ")
    return "".join(letters).split()


def _spaced_words(token: str) -> list[str]:
    """An identifier gives its parts and then the whole, so `POOL_SIZE` finds `poolSize` and "pool size"."""
    if token.isalnum() and token[1:] == token[1:].lower():
        return [token[:_MAX_WORD].casefold()]
    if "+" in token or "#" in token:
        for name, word in _LANGUAGES.items():
            if token.lower().lstrip("_").startswith(name):
                return [word, *_spaced_words(token.lstrip("_")[len(name) :].replace("+", " ").replace("#", " "))]
    words = []
    for name in token.replace("+", " ").replace("#", " ").split():
        parts = [part[:_MAX_WORD].casefold() for piece in name.split("_") if piece for part in _humps(piece)]
        words += [*parts, "".join(parts)[:_MAX_WORD]] if len(parts) > 1 else parts
    return words


def _humps(word: str) -> list[str]:
    if len(word) > _MAX_WORD or word.removesuffix("s").isupper():  # URLs is a plural, not UR and Ls
        return [word]
    # Capitals split only after three or more: HTTPServer is two words, and SQLite and OAuth are one.
    starts = [
        at
        for at in range(1, len(word))
        if word[at].isupper() and (not word[at - 1].isupper() or (at > 2 and word[at + 1 : at + 2].islower()))
    ]
    return [word[start:end] for start, end in zip([0, *starts], [*starts, len(word)], strict=True)]
