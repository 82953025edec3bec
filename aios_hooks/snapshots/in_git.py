"""Asking git, in whichever repo holds a file, about versions of that file."""

import os

from aios_hooks.repo.checkout import find_checkout
from aios_hooks.repo.git import GitUnavailableError, git

_SECONDS = 2.0
_UNKNOWN_SIZE = 1 << 62


def repo_of(path: str) -> str:
    """The root of the working tree that holds `path`; empty if there is none."""
    checkout = find_checkout(os.path.dirname(path))
    return checkout.root if checkout else ""


def ask(root: str, *args: str) -> str | None:
    """Git's answer, or None if there is no repo, or git fails or is slow."""
    try:
        return git(root, "-c", "core.fsmonitor=false", *args, timeout=_SECONDS) if root else None
    except GitUnavailableError:
        return None


def blob_size(path: str, blob: str) -> int:
    return int(ask(repo_of(path), "cat-file", "-s", blob) or _UNKNOWN_SIZE)


def blob_content(path: str, blob: str) -> bytes | None:
    answer = ask(repo_of(path), "cat-file", "blob", blob)
    return None if answer is None else answer.encode("utf-8", "surrogateescape")


def committed_content(path: str, max_bytes: int) -> bytes:
    """The file as HEAD has it. Empty if HEAD has none, or one that is too large to read."""
    blob = "HEAD:" + path.removeprefix(repo_of(path) + "/")
    return (blob_content(path, blob) or b"") if blob_size(path, blob) <= max_bytes else b""


def blobs_committed_since(root: str, since_ns: int) -> set[str]:
    """The file versions in the commits and the stash made since then."""
    since = f"--since=@{since_ns // 10**9 - 1} +0000"
    log = ask(root, "log", "--all", since, "-n200", "-m", "--root", "--raw", "--no-abbrev", "--format=") or ""
    return {line.split()[3] for line in log.splitlines() if line.startswith(":")}


def staged_blobs(path: str) -> set[str]:
    index = ask(repo_of(path), "--literal-pathspecs", "ls-files", "--stage", "-z", "--", path) or ""
    return {entry.split()[1] for entry in index.split("\0") if entry}


def is_among_blobs(path: str, blobs: set[str]) -> bool:
    """Whether git would give the content of the file at `path` one of these names."""
    if not blobs or not os.path.exists(path):
        return False
    import hashlib

    algorithm = "sha1" if len(next(iter(blobs))) == 40 else "sha256"
    with open(path, "rb") as file:
        content = file.read()
    # Git may have changed the line ends on the way in.
    is_binary = b"\0" in content[:8000]
    for version in (content,) if is_binary else (content, content.replace(b"\r\n", b"\n")):
        hasher = hashlib.new(algorithm, b"blob %d\0" % len(version), usedforsecurity=False)
        hasher.update(version)
        if hasher.hexdigest() in blobs:
            return True
    return False
