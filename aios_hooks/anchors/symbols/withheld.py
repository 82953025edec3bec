"""What a fingerprint leaves out, because a short secret could be guessed back from its hash.

The redactor would know more, but it goes on learning, and a fingerprint must never change. Long random keys cannot be
guessed, so these few rules need only cover what people choose themselves.
"""

import re

_FLAGS = re.ASCII | re.IGNORECASE
_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|secret|token|credentials?|(?:api|secret|access|private|master|signing)[_-]?key"
    r"|(?<![a-z])(?:pass|pwd?|pin|salt|auth))(?:[_-]?(?:base|prod|dev|test|\d{1,3}))?"
)
_SECRET_NAME = re.compile(_NAME + r"\Z", _FLAGS)
_SECRET_VARIABLE = re.compile(
    r"pass|secret|token(?!s)|cred|private|auth|salt|(?<![a-z])(?:key|pwd?|pin)(?![a-z])", _FLAGS
)
_SECRET_FILE = re.compile(
    r"(?:^|/)(?:\.?secrets?/|[._](?:netrc|pgpass|htpasswd|git-credentials|envrc)$)"
    r"|(?:password|passwd|secret|credential|token)s?(?:\.txt)?$|\.(?:key|pass)$",
    _FLAGS,
)
_ASSIGNMENT = re.compile(rf"({_NAME}[\"']?[ \t]{{0,9}}[=:>])[^\n]*", _FLAGS)
_URL_PASSWORD = re.compile(r"(://[^\s:/@]{0,99}:)[^\s]{1,99}@|((?:password|pwd)=)[^\s&;]+", _FLAGS)


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name[-40:]))


def is_secret_variable(name: str) -> bool:
    """Whether a variable may hold a secret. The net is wide, for files such as .env, where secrets are the rule."""
    return is_secret_name(name) or bool(_SECRET_VARIABLE.search(name))


def is_secret_file(path: str) -> bool:
    return bool(_SECRET_FILE.search(path))


def without_url_passwords(text: str) -> str:
    return _URL_PASSWORD.sub(r"\1\2", text) if "://" in text or "=" in text else text


def without_assigned_secrets(text: str) -> str:
    return _ASSIGNMENT.sub(r"\1", without_url_passwords(text))
