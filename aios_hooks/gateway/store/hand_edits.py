"""What must not enter the vault's history, even by hand: secrets, walled words, and changes to a source."""

from collections.abc import Iterable
from pathlib import Path

from aios_hooks.errors import AiosError
from aios_hooks.formats.text import decode_loosely
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.policy.screen import Screen
from aios_hooks.vault import layout
from aios_hooks.vault.vault import Vault


def faults(vault: Vault, git: VaultGit, paths: Iterable[str]) -> list[str]:
    """Of these files as they stand in the working tree, against HEAD."""
    found = []
    for path in paths:
        file = Path(vault.path(path))
        now = file.read_bytes() if file.is_file() and not file.is_symlink() else None
        found += faults_in(vault, path, git.file_at("HEAD", path), now)
    return found


def refuse_faults(vault: Vault, git: VaultGit, paths: Iterable[str]) -> None:
    """Git never forgets, so a fault typed by hand must not ride along with a commit of ours."""
    if found := faults(vault, git, paths):
        raise AiosError(found[0])


def staged_faults(vault: Vault, git: VaultGit, index: str) -> list[str]:
    """Of the commit that git is about to make. `index` is its own when the user gave -a or paths."""
    env = {"GIT_INDEX_FILE": index} if index else {}
    found = []
    for path in filter(None, git.run("diff", "--cached", "--name-only", "--no-renames", "-z", env=env).split("\0")):
        status, staged, _ = git.call("cat-file", "blob", f":0:{path}", env=env)
        found += faults_in(vault, path, git.file_at("HEAD", path), None if status else staged)
    return found


def faults_in(vault: Vault, path: str, before: bytes | None, after: bytes | None) -> list[str]:
    """Only new lines count, so that an old fault does not block its own repair. No message repeats a secret."""
    area, scope = layout.area_and_scope(path)
    if area == "Sources" and before is not None and before != after:
        return [f"{path} is a source, which never changes. Restore it with git, and record a correction instead."]
    text = _text(after)
    known, lines = set(_text(before).split("\n")), text.split("\n")
    screen = Screen(vault, scope)
    new = [(number, what) for number, what in screen.findings(text) if lines[number - 1] not in known]
    found = [f"{path}, line {number}, holds {what}. Take it out." for number, what in new]
    if scope and before is None and after is not None:
        found += [f"The name of {path} holds {what}. Rename it." for _, what in screen.findings(path.split("/", 3)[3])]
    return found


def _text(data: bytes | None) -> str:
    """Empty for an image or another binary file."""
    text = decode_loosely(data or b"")
    return "" if "\0" in text[:8000] else text
