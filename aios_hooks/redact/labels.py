"""Secrets that are known by what stands before them: a key's name, a header or a URL's user."""

from aios_hooks.redact.text import ALNUM, BASE64, DIGITS, LOWER, REDACTED, TOKEN, UPPER, Span, Text, is_wordy, stands_in
from aios_hooks.redact.values import is_code, is_generated, is_name, is_noise, is_secret_in_prose, is_secret_value

_REACH = 256
_NAME = ALNUM + "_-."
_QUOTES = "\"'`"
_BARE = TOKEN + "!#$*?@^:()[]{}<>|,;&"
_LEADS = (
    "pass",
    "pw",
    "secret",
    "token",
    "key",
    "auth",
    "cred",
    "sig",
    "session",
    "_pat",
    "_sk",
    "psk",
    "_tok",
    "_tkn",
    "pepper",
)
_PASSWORDS = ("password", "passwd", "passphrase", "passcode")
_TOKENS = ("secret", "token", "apikey", "secretkey", "accesskey", "privatekey", "authkey", "credential", "credentials")
_SHORT_FORMS = ("sk", "psk", "tok", "tkn", "pepper")
_KEY_KINDS = (
    "api secret access private master encryption signing license auth account client app admin service subscription "
    "shared session jwt hmac aes crypto deploy write"
)
_PUBLIC_KINDS = "public pub publishable cache primary foreign sort partition idempotency object s3 host page next max"
_QUALIFIERS = "prod production dev staging test live local old new base value data b64 base64 hex string"
NOT_VALUES = (
    "true false none null nil undefined yes no on off string str text bytes int number boolean bool any unknown "
    "required optional empty unset hidden masked missing invalid incorrect expired include omit same-origin "
    "password pass passwd secret token key value varchar inherit prompt enabled disabled default auto"
)


def url_passwords(text: Text) -> list[Span]:
    spans = []
    for place in text.places("://"):
        start = place + 3
        ahead = text.source[start : start + 4 * _REACH].partition("://")[0]
        if "@" not in ahead:
            continue
        url = ahead[: len(ahead) - len(ahead.lstrip(_BARE))]
        first = url.find("@")
        if first < 0:
            continue
        user, _, password = url[: first + url[first:].partition("/")[0].rindex("@")].partition(":")
        port = password.partition("/")[0]
        if "/" in user or "[" in user or (port != password and (port.isdigit() or stands_in(port))):
            continue
        if len(user) >= 20 and user.isalnum() and not is_wordy(user) and not stands_in(user):
            spans.append((start, start + len(user), "URL password"))
        if not stands_in(password) and password.lower() not in ("password", "pass", "passwd", "pwd", "token"):
            spans.append((start + len(user) + 1, start + len(user) + 1 + len(password), "URL password"))
    return spans


def authorizations(text: Text) -> list[Span]:
    spans = []
    for scheme in ("bearer ", "basic ", "token ", "bot ", "apikey "):
        for place in text.places(scheme):
            in_header = "authorization" in text.before(place, 24).lower()
            if in_header or scheme == "bearer ":
                start = text.skip(place + len(scheme), " ")
                value = text.source[start : text.skip(start, TOKEN + ":|")].rstrip(".:")
                if len(value) >= (6 if in_header else 12) and not stands_in(value) and not is_name(value):
                    spans.append((start, start + len(value), "authorization"))
    return spans


def labelled_values(text: Text) -> list[Span]:
    """`KEY=value` in all its spellings, and generated text soon after a word such as "token"."""
    spans = []
    done = 0
    for place in sorted(place for lead in _LEADS for place in text.places(lead)):
        if place < done:
            continue
        done = text.skip(place, _NAME)
        before = text.before(place, 64)
        name = before[len(before.rstrip(_NAME)) :] + text.source[place:done]
        kind = _kind(name) if len(name) <= 128 else None
        if kind and (span := _assigned(text, name, done, kind) or _nearby(text, done, kind)):
            spans.append(span)
            done = span[1]
    return spans


def _kind(name: str) -> str | None:
    """What a key of this name holds. A "key" may as well be no secret, so its value must prove it."""
    spaced = "".join(
        " " + letter if letter in UPPER and name[at - 1] in LOWER else letter for at, letter in enumerate(name)
    )
    words = spaced.lower().replace("_", " ").replace("-", " ").replace(".", " ").split()
    while len(words) > 1 and (words[-1].isdigit() or words[-1] in _QUALIFIERS.split()):
        words.pop()
    last, previous = words[-1].rstrip(DIGITS), words[-2] if len(words) > 1 else ""
    if last.endswith(_PASSWORDS) or (previous and last in ("pass", "pwd", "pw")):
        return "password"
    if previous in _PUBLIC_KINDS.split():
        return None
    if last.endswith(_TOKENS) or (last == "key" and previous in _KEY_KINDS.split()):
        return "secret"
    if last in _SHORT_FORMS and previous:
        return "key" if name.islower() else "secret"
    if last in ("pass", "pwd", "pw", "auth", "authorization", "creds", "pat", "jsessionid"):
        return "secret" if name not in ("PASS", "PWD") else "key"
    return "key" if last in ("key", "sig", "session", "sessionid") or name.endswith("-Signature") else None


def _assigned(text: Text, name: str, end: int, kind: str) -> Span | None:
    ahead = text.source[end : end + 64]
    between, has_value, _ = ahead.partition(" value:")
    if has_value and not between.strip(_QUOTES + " ,\r\n") and "name:" in text.before(end - len(name), 8):
        # Kubernetes and its like put the name and the value on a line each.
        end += len(between) + len(" value")
        ahead = text.source[end : end + 64]
    rest = ahead.lstrip(_QUOTES + "\\]*").lstrip(" \t")
    for annotation in (": str ", ": string ", ": String ", ": &str ", "string "):
        if rest.startswith(annotation + "="):
            rest = rest.removeprefix(annotation)
    sign = next((sign for sign in (":=", "=>", "==", "::", "=", ":", "is ", "to ") if rest.startswith(sign)), "")
    if ahead.startswith(">") and text.before(end - len(name), 1) == "<":
        sign = ">"
    elif ahead.startswith(('",', "',")) and text.before(end - len(name), 2) in ('("', "('"):
        sign = ","
    if sign in ("==", "::") or name.endswith(".") or not (sign or ahead.startswith(" ")):
        return None
    rest = rest[len(sign) :].removeprefix("** ").lstrip(" \t")
    gap = ahead[: len(ahead) - len(rest)]
    if sign == "=" and gap.startswith("= "):
        return None  # An empty variable, and then the next word.
    start, stop, quoted = value_at(text, end + len(gap) + rest.startswith(('b"', "b'")))
    value = text.source[start : min(stop, start + _REACH)]
    if sign == "," and not quoted:
        return None
    if sign and kind != "key" and is_noise(value):
        return start, stop, kind
    if stands_in(value) or value.lower() in NOT_VALUES.split() or text.source.startswith(REDACTED, stop):
        return None

    in_env = gap == "=" and (name.isupper() or name.startswith("--"))
    in_netrc = (
        name == "password" and not sign and " login " in text.before(end, 80) and "machine " in text.before(end, 160)
    )
    if in_netrc:
        secret = True
    elif sign in ("is ", "to ") or not (sign or name.startswith("--")):
        secret = is_secret_in_prose(value, kind, bool(sign), quoted)
    elif kind == "key":
        secret = is_generated(value, hex_counts=name.isupper() and "_" in name)
    elif name.lower() == "auth" and len(value) < 12:
        secret = False  # The name of a scheme or a provider.
    elif not quoted and is_code(value, in_env=in_env):
        secret = False
    else:
        alone = sign == ":" and _fills_line(text, end - len(name), stop)
        secret = is_secret_value(value, kind, literal=quoted or in_env or alone or sign == ">", tight=gap == "=")
    return (start, stop, kind) if secret else None


def value_at(text: Text, start: int) -> tuple[int, int, bool]:
    """Where the value begins and ends, and whether it is in quotes."""
    source = text.source
    quote = next((mark for mark in ('\\"', '"', "'", "`") if source.startswith(mark, start)), "")
    if quote:
        start += len(quote)
        end = source.find(quote, start)
        while end > start and quote == '"' and source[end - 1] == "\\" and end - start < _REACH:
            end = source.find(quote, end + 1)
        if end >= 0 and source.find("\n", start, end) < 0:
            return start, end, True
    words = source[start : start + _REACH].split(None, 1)
    value = words[0] if words and source.startswith(words[0], start) else ""
    for stop in (*_QUOTES, "\\n", "</", "&&"):
        value = value.partition(stop)[0]
    for separator in "&;,":
        head, _, tail = value.partition(separator)
        name, equals, _ = tail.partition("=")
        if name.isidentifier() and (equals or name.istitle()):
            value = head
    if len(value) == _REACH:
        value = source[start : text.skip(start + _REACH, TOKEN)]
    closers = "".join(closer for opener, closer in ("()", "[]", "{}") if opener not in value)
    return start, start + len(value.rstrip(".,;:\\" + closers)), False


def _fills_line(text: Text, start: int, end: int) -> bool:
    before = text.before(start, 40).rpartition("\n")[2]
    return not before.strip(" \t-") and not text.source[end : end + 8].partition("\n")[0].strip()


def _nearby(text: Text, end: int, kind: str) -> Span | None:
    """As in "here is the token for staging: …". Hashes and UUIDs have one case, so they never pass."""
    ahead = text.source[end : end + 120].lstrip(" :\n`").partition("\n")[0]
    for word in ahead.split()[:6]:
        value = word.strip(_QUOTES + ".,;()")
        if len(value) >= 24 and not value.strip(BASE64 + "_-") and is_generated(value, hex_counts=False):
            start = text.source.index(value, end)
            return start, text.skip(start, BASE64 + "_-"), kind
    return None
