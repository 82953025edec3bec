"""Backslash escapes, as `$'…'`, `printf` and `echo -e` read them."""

_LETTERS = dict(zip("abefnrtv\\'\"", "\a\b\x1b\f\n\r\t\v\\'\"", strict=True))
_HEX_WIDTHS = {"x": 2, "u": 4, "U": 8}


def unescape(text: str) -> str:
    pieces, at = [], 0
    while (slash := text.find("\\", at)) >= 0:
        pieces.append(text[at:slash])
        letter = text[slash + 1 : slash + 2]
        if letter in _HEX_WIDTHS:
            start, width, base = slash + 2, _HEX_WIDTHS[letter], 16
        else:
            start, width, base = slash + 1, 3, 8
        window = text[start : start + width]
        digits = window[: len(window) - len(window.lstrip("0123456789abcdefABCDEF" if base == 16 else "01234567"))]
        if digits:
            # No argument can hold a NUL: it only ever separates items, as a line end does.
            pieces.append(chr(min(int(digits, base), 0x10FFFF) or 10))
            at = start + len(digits)
        else:
            pieces.append(_LETTERS.get(letter, "\\" + letter))
            at = slash + 2
    return "".join(pieces) + text[at:]
