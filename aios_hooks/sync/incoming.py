"""What a remote must be, before anything of it reaches this vault."""

import os
import posixpath
import unicodedata

from aios_hooks.errors import AiosError
from aios_hooks.formats.settings import parse_settings
from aios_hooks.formats.table import read_rows
from aios_hooks.formats.text import decode
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.policy.wall import compile_tokens
from aios_hooks.sync.trees import Tree, differing, read_blobs
from aios_hooks.vault import layout
from aios_hooks.vault.manifests import read_repos, read_scopes, require_sound_walls
from aios_hooks.vault.people import People

# What a hosting service offers to put in a new repo.
_STARTERS = ("readme", "license", ".gitignore", ".gitattributes")
_MANIFESTS = (layout.SCOPES, layout.REPOS, layout.GRANTS, layout.PEOPLE)


class NotAVaultError(AiosError):
    pass


def require_vault(git: VaultGit, tree: Tree, *, related: bool) -> None:
    if layout.SETTINGS not in tree and (related or not all(path.lower().startswith(_STARTERS) for path in tree)):
        raise NotAVaultError(
            f"The remote is not a vault: it has no {layout.SETTINGS}. Nothing was merged or pushed. "
            "Name an empty repo, or one that holds a vault."
        )
    require_readable(git, tree, "The remote's")


def require_readable(git: VaultGit, tree: Tree, whose: str) -> None:
    """Every hook reads the settings and manifests, so a broken or newer one would switch AIOS off wherever it went."""
    present = {path: tree[path].id for path in (layout.SETTINGS, *_MANIFESTS) if path in tree and tree[path].is_file}
    blobs = read_blobs(git, present.values())
    for path, blob in present.items():
        try:
            _parse(path, decode(blobs[blob], path))
        except AiosError as error:
            raise AiosError(
                f"{whose} {posixpath.basename(path)} cannot be used, so nothing was synced. {error}"
            ) from None


def require_safe_paths(ours: Tree, tree: Tree) -> None:
    """`tree` is to take the place of `ours`. A remote can hold any path at all, whatever git itself would allow."""
    for path in differing(ours, tree):
        if not (entry := tree.get(path)):
            continue
        if any(_as_compared(part) in ("", ".git", "git~1") for part in path.split("/")):
            raise AiosError(f"The remote has a file at {path!r}, which is no place for a note. Nothing was merged.")
        if not entry.is_file:
            raise AiosError(
                f"The remote has a symlink or a submodule at {path!r}, which could lead outside the vault. "
                "Nothing was merged. Remove it where it was added, and sync there first."
            )
    for folder in {path[:at] for path in tree for at, letter in enumerate(path) if letter == "/"} & tree.keys():
        raise AiosError(f"{folder} is a file on one machine and a folder on another. Rename it here, and sync again.")


def require_room(root: str, path: str) -> None:
    """That writing `path` goes through no symlink, and finds neither a file for a folder nor a folder for a file."""
    parts = path.split("/")
    for depth in range(1, len(parts) + 1):
        place = "/".join(parts[:depth])
        there = f"{root}/{place}"
        if os.path.islink(there) or (os.path.exists(there) and os.path.isdir(there) == (depth == len(parts))):
            kind = "symlink" if os.path.islink(there) else "folder" if os.path.isdir(there) else "file"
            raise AiosError(
                f"The remote changes {path}, and here {place} is a {kind}. "
                "Nothing was merged. Move it out of the vault, and sync again."
            )


def _parse(path: str, text: str) -> None:
    if path == layout.SETTINGS:
        parse_settings(text, path)
    elif path == layout.SCOPES:
        require_sound_walls(scopes := read_scopes(text, path), text, path)
        for tokens in filter(None, (scope.tokens for scope in scopes)):
            compile_tokens(tokens)
    elif path == layout.REPOS:
        read_repos(text, path)
    elif path == layout.PEOPLE:
        People(text)
    else:
        read_rows(text, path, ("client", "target", "rights"), 2)


def _as_compared(name: str) -> str:
    """As the file systems of macOS and Windows may read it. `.` and `..` come out empty."""
    visible = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
    return visible.lower().partition("\\")[0].partition("::")[0].rstrip(". ")
