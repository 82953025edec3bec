"""The address that a repo was cloned from, in one spelling."""

import os
import re

from aios_hooks.repo.checkout import Checkout
from aios_hooks.repo.git import git

_HOST = r"(?P<host>\[[^]/]*\]|[^/:]+)"
_URL = re.compile(rf"[^/]+://(?:[^/]*@)?{_HOST}(?::\d*)?(?:/(?P<path>.*))?")
_SCP_ADDRESS = re.compile(rf"(?:[^/@]*@)?{_HOST}:(?!//)(?P<path>.*)")


def origin_of(checkout: Checkout) -> str:
    """The checkout's normal origin; empty if it has none."""
    url = git(checkout.root, "config", "--get", "remote.origin.url") or ""
    return normal_origin(url.strip(), checkout.main)


def normal_origin(url: str, repo: str) -> str:
    """An address that is the same for a repo's https and ssh URLs, and holds no password."""
    remote = _URL.fullmatch(url) or _SCP_ADDRESS.fullmatch(url)
    if not remote or url.startswith("file://"):
        return url and os.path.realpath(os.path.join(repo, url.removeprefix("file://")))
    host, path = remote["host"], remote["path"] or ""
    return f"{host}/{path.partition('?')[0].strip('/').removesuffix('.git')}".lower()
