"""Making one listed call of a connection. No text leaves this module with a key in it."""

import base64
import http.client
import json
import ssl
import time
import urllib.request
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, urlencode

import truststore

from aios_hooks import __version__
from aios_hooks.connections.references import Reference, allowed_keys
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.connection import PLACEHOLDER, Call, Connection, Key, climbs
from aios_hooks.formats.text import encoding_of, one_line
from aios_hooks.redact.key_echo import without_keys
from aios_hooks.vault.vault import Vault

_SECONDS = 30.0
_MAX_RESPONSE = 1 << 20
_WITH_BODY = ("POST", "PUT", "PATCH")
_MEANINGS = {
    401: "The key was refused: check its value in .env, and `auth` in the reference.",
    403: "The account lacks the right to this call.",
    404: "The path or an id in it is wrong, or hidden from this account.",
    429: "Too many calls. Wait, then try again.",
}


@dataclass(frozen=True)
class Response:
    status: int
    body: str
    truncated: bool
    fault: str  # empty for a success


def make_call(
    vault: Vault, reference: Reference, name: str, arguments: dict[str, str], body: bytes | None = None
) -> Response:
    """Arguments fill the call's placeholders. The rest go in the query, or for a POST, PUT or PATCH in a JSON body."""
    if not (connection := reference.connection):
        raise AiosError(reference.fault)
    if name not in connection.calls:
        raise UsageError(f"{reference.name} lists no call {name!r}. Choose from {', '.join(connection.calls)}.")
    request = _request(connection, connection.calls[name], arguments, body)
    keys = allowed_keys(vault, connection)
    secrets = [secret for key, value in keys.items() for secret in _sign(request, key, value)]
    try:
        status, location, text, truncated = _exchange(request)
    except Exception as error:  # its message or its traceback could hold the address, and so a key
        reason = one_line(without_keys(str(getattr(error, "reason", error)), secrets))[:200] or type(error).__name__
        doubt = "" if request.method == "GET" else " It may have taken effect: look before you repeat it."
        raise AiosError(f"The call to {connection.base_url} failed: {reason}.{doubt}") from None
    fault = "" if 200 <= status < 300 else f"The server answered {status}. {_MEANINGS.get(status, '')}".rstrip()
    if 300 <= status < 400:
        fault += f" Redirects are never followed; this one leads to {one_line(without_keys(location, secrets))[:300]}"
    return Response(status, without_keys(text, secrets), truncated, fault)


def _request(
    connection: Connection, call: Call, arguments: dict[str, str], body: bytes | None
) -> urllib.request.Request:
    needed = PLACEHOLDER.findall(call.path)
    if missing := [name for name in needed if not arguments.get(name)]:
        raise UsageError(f"{call.method} {call.path} needs {' '.join(f'{name}=…' for name in missing)}")
    filled = PLACEHOLDER.sub(lambda match: quote(arguments[match[1]], safe=""), call.path)
    path, _, query = filled.partition("?")
    if climbs(path):
        raise UsageError("A value cannot lead out of the listed path.")
    rest = {name: value for name, value in arguments.items() if name not in needed}
    fixed = {"_method", *dict(parse_qsl(query)), *(x.way.split()[1] for x in connection.keys if x.way[:5] == "query")}
    if clash := sorted(fixed.intersection(rest)):
        raise UsageError(f"{clash[0]} is fixed by the reference, and cannot be given.")
    if body is not None and call.method == "GET":
        raise UsageError("A GET call takes no body.")
    if body is None and call.method in _WITH_BODY:
        body, rest = json.dumps(rest).encode(), {}
    query = "&".join(filter(None, (query, urlencode(rest))))
    headers = {"Accept": "application/json", "User-Agent": f"aios/{__version__}"}
    if body is not None:
        headers["Content-Type"] = "application/json"
    url = connection.base_url + path + (f"?{query}" if query else "")
    return urllib.request.Request(url, body, {**headers, **connection.headers}, method=call.method)


def _sign(request: urllib.request.Request, key: Key, value: str) -> list[str]:
    """Returns what must not be shown."""
    way, *words = key.way.split()
    if way == "query":
        request.full_url += ("&" if "?" in request.full_url else "?") + urlencode({words[0]: value})
    elif way == "header":
        prefix = "".join(word if word.endswith("=") else f"{word} " for word in words[1:])
        request.add_header(words[0], prefix + value)
    elif way == "bearer":
        request.add_header("Authorization", f"Bearer {value}")
    else:
        user, _, password = value.partition(":")
        encoded = base64.b64encode(f"{user}:{password}".encode()).decode()
        request.add_header("Authorization", f"Basic {encoded}")
        # Some services take the key as the user's name. An e-mail address is none, and responses are full of it.
        return [encoded, *(x for x in (password, "" if "@" in user or len(user) < 16 else user) if len(x) > 1)]
    return [value]


def _exchange(request: urllib.request.Request) -> tuple[int, str, str, bool]:
    """The opener has no handler for redirects. A proxy is used only for https, where it cannot read the key."""
    opener = urllib.request.OpenerDirector()
    proxies = {scheme: url for scheme, url in urllib.request.getproxies().items() if scheme == "https"}
    # The system's root certificates, since python.org's Python for the Mac comes with none.
    https = urllib.request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    for handler in (urllib.request.ProxyHandler(proxies), urllib.request.HTTPHandler(), https):
        opener.add_handler(handler)
    deadline, data = time.monotonic() + _SECONDS, bytearray()
    response: http.client.HTTPResponse
    with opener.open(request, timeout=_SECONDS) as response:
        while len(data) <= _MAX_RESPONSE and (chunk := response.read1(1 << 16)):
            data += chunk
            if time.monotonic() > deadline:
                raise TimeoutError("timed out")
        if response.length and len(data) <= _MAX_RESPONSE:
            raise ConnectionError("the response was cut off")
        text = _text(bytes(data[:_MAX_RESPONSE]), response.headers)
        return response.status, response.headers.get("Location", ""), text, len(data) > _MAX_RESPONSE


def _text(data: bytes, headers: http.client.HTTPMessage) -> str:
    """Only text is shown, since a key cannot be found inside anything else."""
    try:
        text = data.decode(headers.get_content_charset() or encoding_of(data), "replace")
    except (LookupError, UnicodeError):
        text = data.decode(errors="replace")
    if "\0" in text or headers.get("Content-Encoding", "identity").lower() != "identity":
        return f"({len(data):,} bytes that are not text)"
    return text
