"""Whether an HTTP request deletes something. Trying out one's own server on this machine does not count."""

from aios_hooks.guard.remote_words import holds_data, is_destroying, is_small, words_in
from aios_hooks.guard.shell.call import UNKNOWN, Call

_THIS_MACHINE = ("localhost", "127.0.0.1", "0.0.0.0", "[::1]", "")
_BODY_OPTIONS = ("-d", "--data", "--data-raw", "--data-binary", "--json", "--post-data", "--raw", "-f", "-F")
_VALUED = (*_BODY_OPTIONS, "-H", "--header", "-u", "--user", "-o", "--output", "-w", "-A", "-b", "-e", "-x", "--jq")
_DELETING_BODIES = ("<delete>", '{"delete":')


def is_deletion(call: Call) -> bool:
    pairs = list(zip(["", *call.args], call.args, strict=False))
    bodies = ["".join(arg.split()) for before, arg in pairs if before in _BODY_OPTIONS]
    others = [arg for before, arg in pairs if before not in _VALUED]
    methods = {arg.removeprefix("-X").rpartition("=")[2].upper() for arg in others}
    urls = [arg for arg in others if ("/" in arg or UNKNOWN in arg) and not arg.startswith("-")]
    host, port, segments = _split(urls[0] if urls else "")
    # A relative URL, as in `gh api repos/…`, is on the vendor's own host.
    is_here = host in _THIS_MACHINE and bool(host or port)
    if any(map(_is_deleting_body, bodies)):
        return not (is_here and _is_development_port(port)) or any("*:*" in body for body in bodies)
    is_sent = bool(bodies) or not methods.isdisjoint(("POST", "PUT"))
    if "DELETE" not in methods and not (is_sent and is_destroying(segments[-1:])):
        return False
    if any(is_small(words_in(segment)) for segment in segments[-2:]) and (is_here or "item" not in "".join(segments)):
        return False
    return _is_local_data(port, segments) if is_here else True


def _is_deleting_body(body: str) -> bool:
    """A GraphQL mutation names its action first, as in `mutation { projectDelete(…) }`."""
    mutation = body.partition("mutation")[2].partition("{")[2].partition("(")[0]
    return is_destroying([mutation]) or any(form in body for form in _DELETING_BODIES)


def _split(url: str) -> tuple[str, str, list[str]]:
    """The host, the port and the segments of the path."""
    address, _, path = url.split("://")[-1].partition("?")[0].partition("/")
    host, _, port = address.rpartition("@")[2].replace("[::1]", "localhost").partition(":")
    return host, port, [segment for segment in path.split("/") if segment]


def _is_local_data(port: str, segments: list[str]) -> bool:
    """Whether the request empties a data store that runs on this machine, and not one record or a test of an app."""
    is_one_record = bool(segments) and (segments[-1].isdecimal() or "_doc" in segments)
    if is_one_record:
        return False
    return not _is_development_port(port) or holds_data([word for each in segments for word in words_in(each)])


def _is_development_port(port: str) -> bool:
    """Web frameworks listen on or just above a round thousand. Data stores have odd ports of their own."""
    return (
        not port.isdecimal() or int(port) % 1000 < 100 or port in ("80", "443", "4200", "4321", "5173", "8787", "8888")
    )
