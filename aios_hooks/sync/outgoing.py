"""The secret scan of every commit that a push would publish."""

from collections.abc import Iterator
from typing import NamedTuple

from aios_hooks.formats.text import decode_loosely
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.redact.redactor import find_secrets, redact
from aios_hooks.sync.trees import read_blobs

_FILES_AT_ONCE = 50


class _Version(NamedTuple):
    commit: str
    path: str
    blob: str
    earlier: list[str]  # the file's blobs in the commit's parents


def secrets_in(git: VaultGit, head: str, published: str) -> list[str]:
    """Where each secret came in, even if a later commit took it out. Never its value."""
    commits = [head, *([f"^{published}"] if published else []), "--"]
    found = []
    for record in git.run("log", "-z", "--format=%h %B", *commits).split("\0"):
        commit, _, message = record.partition(" ")
        found += [f"the message of commit {commit} ({kind})" for _, kind in find_secrets(message)]
    versions = list(_versions(git, commits))
    for start in range(0, len(versions), _FILES_AT_ONCE):
        some = versions[start : start + _FILES_AT_ONCE]
        blobs = read_blobs(git, (blob for version in some for blob in (version.blob, *version.earlier)))
        for version in some:
            place = f"{redact(version.path)} in commit {version.commit}"
            if not version.earlier:
                found += [f"the name of {place} ({kind})" for _, kind in find_secrets(version.path)]
            new = _new_secrets(_text(blobs[version.blob]), [_text(blobs[blob]) for blob in version.earlier])
            found += [f"line {number} of {place} ({kind})" for number, kind in new]
    return found


def _versions(git: VaultGit, commits: list[str]) -> Iterator[_Version]:
    """For a merge, -c lists only the files that are in none of its parents as they are."""
    options = ("--reverse", "--raw", "-c", "--root", "--no-abbrev", "--no-renames", "--no-color", "-z", "--format=%h")
    fields = iter(git.run("log", *options, *commits).split("\0"))
    commit = ""
    for field in fields:
        if not (field := field.strip()).startswith(":"):
            commit = field or commit
            continue
        words, path = field.lstrip(":").split()[:-1], next(fields)
        *before, (mode, blob) = zip(words[: len(words) // 2], words[len(words) // 2 :], strict=True)
        if mode.startswith(("100", "120")):
            yield _Version(commit, path, blob, [each for its_mode, each in before if its_mode.startswith("100")])


def _new_secrets(text: str, earlier: list[str]) -> list[tuple[int, str]]:
    if not (found := find_secrets(text)):
        return []
    lines, known = text.split("\n"), {line for each in earlier for line in each.split("\n")}
    return [(number, kind) for number, kind in found if lines[number - 1] not in known]


def _text(data: bytes) -> str:
    """Empty for an image or another binary file."""
    text = decode_loosely(data)
    return "" if "\0" in text[:8000] else text
