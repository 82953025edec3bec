"""Whether the value beside a label such as "password" is a secret, or only code or English."""

from aios_hooks.redact.text import ALNUM, DIGITS, HEX, REDACTED, TOKEN, is_path, is_random, is_wordy

_SETTINGS = ("env", "environ", "settings", "config", "secrets", "self", "this", "args", "var")
_METHODS = ("argon2", "bcrypt", "sha1", "sha2", "sha5", "sha-", "pbkdf2", "base64", "utf", "aes-", "scram-", "oauth")
_TERMS = ("base64", "b64", "encode", "decode", "private", "public", "http", "oauth", "openssl", "ed25519", "sha256")


def is_name(value: str) -> bool:
    """Wordy, and not a word with a number stuck on, which is how people make passwords."""
    stem = value.rstrip(DIGITS)
    return is_wordy(value) and (stem == value or not stem[-2:].isalpha())


def is_code(value: str, *, in_env: bool = False) -> bool:
    """A call, a subscript, an attribute or a type. In an environment variable, dots alone do not make code."""
    head = value
    for bracket in "([<{":
        head = head.partition(bracket)[0]
    bare = head.lstrip("&*!@:$%").rstrip("!?")
    for access in ("?.", "&.", "->", "::"):
        bare = bare.replace(access, ".")
    names = bare.split(".")
    if head != value:
        inside = value[len(head) + 1 :].strip("(*&)]}>")
        if not bare:
            return not in_env and is_wordy(inside)
        if all(name.isidentifier() for name in names) and not is_random(names[-1]):
            return not in_env or not inside or value[-1] in ")]"
    if head != value or not all(name.isidentifier() and (is_wordy(name) or _is_term(name)) for name in names):
        return False
    if len(names) > 1:
        return not in_env or any(name in _SETTINGS for name in names)
    return _is_term(bare) if bare == value else is_name(bare)


def _is_method(value: str) -> bool:
    return len(value) <= 20 and value.lower().startswith(_METHODS)


def _is_term(name: str) -> bool:
    """A name built on a term of the trade, whose digits and capitals would otherwise pass for noise."""
    lower = name.lower()
    return any(term in lower for term in _TERMS) and not is_wordy(name) and not (name[-1] in DIGITS and "pass" in lower)


def is_secret_value(value: str, kind: str, *, literal: bool, tight: bool) -> bool:
    """`literal` says that the value cannot be a variable or the first word of a sentence."""
    if value.startswith(("./", "../", "~/")) or (value[0] == "/" and not is_random(value)):
        return False
    if _is_method(value) or "://" in value or value.startswith("--") or not any(letter.isalnum() for letter in value):
        return False
    if is_wordy(value) and any(word in value.lower() for word in ("password", "secret", "token", "key")):
        # It names a variable or a stored secret, unless it is the kind of thing that people type as one.
        typed = value[-1] in DIGITS or (literal and tight and not value.isupper())
        return typed and " " not in value
    if kind == "password":
        if " " in value:
            return value == value.strip() and (tight or (value.islower() and "password" not in value))
        if value.isdigit():
            return len(value) >= 4
        plain_word = tight and len(value) >= 6 and ("-" in value or (value.isalpha() and value.islower()))
        if value.isalpha() and not value.isascii():
            return tight  # Otherwise a label, translated.
        return len(value) >= 4 and (literal or plain_word or not is_name(value))
    if " " in value or not value.isascii():
        return False
    if value.isdigit():
        return len(value) >= 10
    if literal and tight and not value.isupper():
        return len(value) >= 8 or (len(value) >= 6 and not is_name(value))
    return len(value) >= 6 and not is_name(value) and (len(value) >= 8 or value.isalnum())


def is_secret_in_prose(value: str, kind: str, has_verb: bool, quoted: bool) -> bool:
    """As in "the password is …", a .netrc line or SQL's PASSWORD '…'."""
    if kind != "password":
        return is_generated(value, hex_counts=kind == "secret")
    if len(value) < 6 or " " in value or is_code(value) or not value.isascii() or "=" in value.rstrip("="):
        return False
    if _is_method(value) or "/" in value[:2]:
        return False
    if value[0] in DIGITS and is_wordy(value):
        return has_verb and value.isdigit()
    if has_verb and quoted and value.isalpha() and value.islower():
        return True
    return not is_name(value.strip("*!?()")) and any(letter in DIGITS + "@#$%^" for letter in value.rstrip("@"))


def is_noise(value: str) -> bool:
    """What a password manager makes. Its marks may look like code or a placeholder by chance."""
    if len(value) < 12 or " " in value or REDACTED in value or is_path(value):
        return False
    runs = "".join(letter if letter in ALNUM else " " for letter in value).split()
    return is_random("".join(runs)) and not all(len(run) > 2 and is_wordy(run) for run in runs)


def is_generated(value: str, *, hex_counts: bool) -> bool:
    if (
        len(value) < (16 if hex_counts else 20)
        or value.strip(TOKEN + ":")
        or value.startswith(("AAAA", "sha", "SHA", "pk_", "http"))
    ):
        return False
    return is_random(value) or (hex_counts and not value.strip(HEX + "-"))
