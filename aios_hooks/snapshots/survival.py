"""Whether a file's unsaved work survived a change. An edit or a formatter keeps its words; a replacement does not."""

COMPARED_BYTES = 256 << 10

_SPACE = ord(" ")
# Letters are folded, and punctuation is dropped, because formatters change quotes, commas and the case of keywords.
_WORDS_ONLY = bytes(byte if byte > 127 or chr(byte).isalnum() else _SPACE for byte in range(256)).lower()
_LAYOUT = b" \t\r\n'\",;()"
_MAX_SHARE_GONE = 1 / 2
_MAX_SHARE_CUT = 1 / 4
_MIN_WORDS_CUT = 3


def is_work_gone(before: bytes, after: bytes, committed: bytes) -> bool:
    """The work is what `before` has and `committed` lacks. It is gone if most is replaced, or much is cut."""
    if after == committed or not after.strip():
        return _without_layout(before) not in (_without_layout(after), _without_layout(committed))
    in_commit = _counted(committed)
    work = _without(_counted(before), in_commit)
    work_after = _without(_counted(after), in_commit)
    total = sum(work.values())
    gone = sum(_without(work, work_after).values())
    cut = total - sum(work_after.values())
    return gone > total * _MAX_SHARE_GONE or (cut >= _MIN_WORDS_CUT and cut > total * _MAX_SHARE_CUT)


def _without_layout(content: bytes) -> bytes:
    return content.translate(None, _LAYOUT)


def _counted(content: bytes) -> dict[bytes, int]:
    counts: dict[bytes, int] = {}
    for word in content.translate(_WORDS_ONLY).split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def _without(words: dict[bytes, int], others: dict[bytes, int]) -> dict[bytes, int]:
    return {word: count - others.get(word, 0) for word, count in words.items() if count > others.get(word, 0)}
