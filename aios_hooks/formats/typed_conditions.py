"""A fact's conditions as people type them in its comment: in quotes, or with plain spaces."""

_CONDITIONS = ("forbid-command=", "forbid-text=", "before=", "under=")
_CLOSING_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’"}


def as_word(text: str) -> str:
    """Any text as the value of a `key=value`. A quote that opens it is encoded, so as not to be read as typed."""
    from aios_hooks.formats import percent

    opening_quote = text[:1] if text[:1] in _CLOSING_QUOTES else ""
    return percent.encode(text, reserved=f"+<>`{opening_quote}").replace(" ", "+")


def typed_conditions(comment: str) -> dict[str, str]:
    """The conditions in a comment that begins with one, and so has neither date nor source, by key."""
    words = comment.removeprefix("<!--").removesuffix("-->").split()
    if not (words and words[0].startswith(_CONDITIONS)):
        return {}
    return dict(word.split("=", 1) for word in with_conditions_joined(words) if word.startswith(_CONDITIONS))


def with_conditions_joined(words: list[str]) -> list[str]:
    """A comment's words, with each condition made one word, as AIOS writes it."""
    joined = []
    at = 0
    while at < len(words):
        word, taken = words[at], 1
        if word.startswith(_CONDITIONS):
            key, _, start = word.partition("=")
            value, taken = _read_value([start, *words[at + 1 :]])
            word = f"{key}={value}"
        joined.append(word)
        at += taken
    return joined


def _read_value(words: list[str]) -> tuple[str, int]:
    """The value with which `words` begin, and how many of them it takes."""
    if closing := _CLOSING_QUOTES.get(words[0][:1]):
        for taken in range(1, len(words) + 1):
            quoted = " ".join(words[:taken])[1:]
            if quoted.endswith(closing):
                return as_word(quoted[:-1]), taken
    taken = 1
    while taken < len(words) and not _is_key_or_anchor(words[taken]):
        taken += 1
    return "+".join(filter(None, words[:taken])), taken


def _is_key_or_anchor(word: str) -> bool:
    return word[0] != "-" and ("=" in word or "@" in word)
