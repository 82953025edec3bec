"""Any text as one word that is safe inside an HTML comment, and back."""

_HEX = b"0123456789abcdefABCDEF"


def encode(text: str, reserved: str) -> str:
    """Percent-encode what is unprintable, `%` itself, `--`, and the `reserved` characters."""
    letters = []
    for letter in text:
        if letter.isprintable() and letter != "%" and letter not in reserved:
            letters.append(letter)
        else:
            letters += [f"%{byte:02X}" for byte in letter.encode("utf-8", "surrogateescape")]
    return "".join(letters).replace("--", "%2D%2D")


def decode(word: str) -> str:
    if "%" not in word:
        return word
    decoded, *parts = word.encode("utf-8", "surrogateescape").split(b"%")
    for part in parts:
        is_escape = len(part) >= 2 and not part[:2].strip(_HEX)
        if is_escape:
            decoded += bytes([int(part[:2], 16)]) + part[2:]
        else:
            decoded += b"%" + part
    return decoded.decode("utf-8", "surrogateescape")
