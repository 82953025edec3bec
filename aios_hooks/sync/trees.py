"""Reading and writing git's objects, away from the working tree."""

import os
import tempfile
from collections.abc import Iterable
from typing import NamedTuple

from aios_hooks.gateway.store.vault_git import GitError, VaultGit

FILE, PROGRAM = "100644", "100755"


class Entry(NamedTuple):
    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        """Neither a symlink nor a submodule."""
        return self.mode.startswith("100")


Tree = dict[str, Entry]


def read_tree(git: VaultGit, commit: str) -> Tree:
    rows = git.run("ls-tree", "-r", "-z", "--full-tree", commit).split("\0")[:-1] if commit else []
    split = (row.partition("\t") for row in rows)
    return {path: Entry(about.partition(" ")[0], about.rpartition(" ")[2]) for about, _, path in split}


def differing(one: Tree, other: Tree) -> list[str]:
    return sorted(path for path in one.keys() | other.keys() if one.get(path) != other.get(path))


def read_blobs(git: VaultGit, ids: Iterable[str]) -> dict[str, bytes]:
    if not (wanted := list(dict.fromkeys(ids))):
        return {}
    status, output, error = git.call("cat-file", "--batch", stdin="\n".join([*wanted, ""]).encode())
    blobs, at = {}, 0
    for each in wanted:
        start = output.find(b"\n", at) + 1
        size = output[at:start].split()[2:]
        if status or not size:
            raise GitError(f"git cannot read object {each[:12]} of the vault. Run `git fsck` there. {error}".strip())
        blobs[each] = output[start : start + int(size[0])]
        at = start + int(size[0]) + 1
    return blobs


def write_blob(git: VaultGit, data: bytes) -> str:
    return git.run("hash-object", "-w", "--no-filters", "--stdin", stdin=data).strip()


def write_tree(git: VaultGit, tree: Tree) -> str:
    listing = "".join(f"{entry.mode} {entry.id}\t{path}\0" for path, entry in sorted(tree.items()))
    with tempfile.TemporaryDirectory(prefix="aios-merge-") as scratch:
        env = {"GIT_INDEX_FILE": f"{scratch}/index"}
        git.run("update-index", "-z", "--index-info", stdin=os.fsencode(listing), env=env)
        return git.run("write-tree", env=env).strip()


def contains(git: VaultGit, commit: str, ancestor: str) -> bool:
    return git.call("merge-base", "--is-ancestor", ancestor, commit)[0] == 0


def merge_base(git: VaultGit, one: str, other: str) -> str:
    """Empty for two vaults that were made apart."""
    return git.call("merge-base", one, other)[1].decode().strip()
