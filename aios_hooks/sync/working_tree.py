"""The two moments at which a sync touches the working tree. Both need the vault's lock."""

import os
from pathlib import Path

from aios_hooks.errors import AiosError
from aios_hooks.formats.digest import parse_turns
from aios_hooks.formats.text import composed
from aios_hooks.gateway.store.hand_edits import faults_in
from aios_hooks.gateway.store.journal import Journal, bytes_at
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.sync.incoming import require_room
from aios_hooks.sync.trees import PROGRAM, Tree, differing, read_blobs, read_tree
from aios_hooks.vault import layout
from aios_hooks.vault.vault import Vault, open_vault


def commit_edits(vault: Vault, git: VaultGit) -> list[str]:
    """Commit what people and hooks wrote. Returns the symlinks and nested repos, which are left out."""
    git.require_no_merge()
    changed = git.changed()
    left_out = [path for path in changed if path.endswith("/") or os.path.islink(vault.path(path))]
    paths = sorted(set(changed) - set(left_out))
    by_hand = [path for path in paths if not _is_queued(path)]
    if found := _faults(open_vault(vault.root), git, by_hand):
        more = [f"And {len(found) - 10} more."] if len(found) > 10 else []
        raise AiosError("\n  ".join(["Nothing was synced, because of edits made by hand:", *found[:10], *more]))
    if paths:
        git.commit(paths, "Record edits made by hand" if by_hand else "Queue digests")
    return left_out


def move_to(git: VaultGit, head: str, ours: Tree, commit: str, tree: Tree) -> bool:
    """Make the files and HEAD those of `commit`, as one. False if a file was edited meanwhile: then merge again."""
    paths = differing(ours, tree)
    for path in paths:
        require_room(git.root, path)
    blobs = read_blobs(git, (side[x].id for side in (ours, tree) for x in paths if x in side and side[x].is_file))
    removed = {composed(path).casefold() for path in paths if path not in tree}
    files: dict[str, tuple[bytes | None, bytes | None]] = {}
    consumed: dict[str, list[str]] = {}
    for path in sorted(paths, key=tree.__contains__):  # removals first, for a rename that changes only letter case
        old, new = (blobs.get(side[path].id) if path in side else None for side in (ours, tree))
        if _is_queued(path) and old is not None and (new is None or _turn_ids(new) < _turn_ids(old)):
            consumed[path] = sorted(_turn_ids(old) - _turn_ids(new or b""))  # a hook may be adding to this file
        elif old is None and composed(path).casefold() in removed:
            files[path] = (None, new)
        else:
            files[path] = (bytes_at(Path(git.root, path)), new)
    # Asked after the reading: from here on, the journal notices an edit by itself.
    if not set(git.changed()).isdisjoint(files):
        return False
    for path, (before, after) in files.items():
        if path not in ours and before not in (None, after):
            raise AiosError(
                f"The remote has {path}, and here git ignores a file of that name. Move it, and sync again."
            )
    journal = Journal(git)
    pending = {"paths": paths, "message": "Record part of a sync", "undoable": False, "advance": [head, commit]}
    journal.stage(files, consumed, pending, {path: tree[path].mode == PROGRAM for path in files if path in tree})
    if not journal.finish() or journal.commit_pending() != commit:
        return False
    if any(path in tree for path in consumed):  # the turns that are left have moved to a file of another name
        git.commit(filter(_is_queued, git.changed()), "Queue digests")
    return True


def _is_queued(path: str) -> bool:
    return layout.area_and_scope(path)[0] == "Queue" and path.endswith(".md")


def _turn_ids(data: bytes) -> set[str]:
    return {turn.id for turn in parse_turns(data.decode("utf-8", "replace"))}


def _faults(vault: Vault, git: VaultGit, paths: list[str]) -> list[str]:
    """With two git calls, however many files there are."""
    head = read_tree(git, git.head()) if paths else {}
    blobs = read_blobs(git, (head[path].id for path in paths if path in head and head[path].is_file))
    found = []
    for path in paths:
        file = Path(vault.path(path))
        before, after = blobs.get(head[path].id) if path in head else None, bytes_at(file) if file.is_file() else None
        found += faults_in(vault, path, before, after)
        if _has_markers(after) and not _has_markers(before):
            found.append(f"{path} holds git's conflict markers. Keep the lines you want, and remove the markers.")
    return found


def _has_markers(data: bytes | None) -> bool:
    """As left by a `git stash pop` that was never finished. Those in a code block are only shown."""
    outside = b"".join((b"\n" + (data or b"")).split(b"\n```")[::2])
    return b"\n<<<<<<< " in outside and b"\n>>>>>>> " in outside
