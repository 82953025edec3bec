"""Where the cloud workflow installs AIOS from. That code gets the vault and the engine's key."""

import re
from urllib.parse import urlsplit

from aios_hooks.errors import UsageError
from aios_hooks.redact.redactor import find_secrets

_EXAMPLE = "as in `--from git+https://HOST/YOU/aios@TAG`"
_NAMED = re.compile(r"[\w.-]+(?:\[[\w, -]*\])?\s*@\s*(?=[\w+]+://)")  # the start of `aios-hooks[pdf] @ URL`
# In place of a token, as GitHub or a shell would write it.
_SECRET = re.compile(r"(?<=[/:])\$(?:\{\{\s*secrets\.(\w+)\s*\}\}|\{(\w+)\}|(\w+))(?=[:@])")


def checked_source(given: str) -> str:
    """The source as the workflow holds it, with any secret named as GitHub names one."""
    source = given.strip()
    if not source or not source.isprintable():
        raise UsageError(f"Say where the workflow installs AIOS from, {_EXAMPLE}.")
    _require_reachable(_SECRET.sub("", source))
    return _SECRET.sub(r"${{ secrets.\1\2\3 }}", source)


def _require_reachable(source: str) -> None:
    """`source` has had the names of secrets taken out."""
    named = _NAMED.match(source)
    try:
        url = urlsplit(source[named.end() :] if named else source)
    except ValueError:
        raise UsageError(f"--from is not a URL. Give one, {_EXAMPLE}.") from None
    if url.scheme not in ("https", "git+https") or url.hostname in (None, "localhost", "127.0.0.1", "::1"):
        raise UsageError(
            "GitHub's runner has neither your files nor your ssh key, and a package of that name may be a stranger's. "
            f"Give an https URL, {_EXAMPLE}."
        )
    if url.password or find_secrets(f"{url.username} {url.path}?{url.query}"):
        raise UsageError(
            "A password in --from would be committed. Name an Actions secret in its place, in single quotes: "
            "'git+https://YOU:${AIOS_TOKEN}@HOST/YOU/aios@TAG'."
        )
    if "${{" in source:
        raise UsageError("--from holds `${{`, which GitHub would run as an expression.")
