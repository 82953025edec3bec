"""Where anchored code has gone, when it is no longer at its path."""

import os

from aios_hooks.anchors.symbols.document import FOLDER, kind_of
from aios_hooks.anchors.versions import Versions
from aios_hooks.formats.anchor import Anchor

_MAX_PARSED = 40


def find_move(versions: Versions, anchor: Anchor) -> tuple[str, bool] | None:
    """The new path, and whether the code there is still the same."""
    renames, fresh = _changes_since(versions, anchor.commit)
    if anchor.fingerprint == FOLDER:
        return _folder_move(versions, anchor.path, renames, fresh)
    renamed = renames.get(anchor.path)
    name, kind = os.path.basename(anchor.path), kind_of(anchor.path)
    others = [path for path in fresh if path != anchor.path and (path == renamed or kind_of(path) == kind)]
    others.sort(key=lambda path: (path != renamed, os.path.basename(path) != name))
    word = (
        anchor.symbol.removesuffix("()").replace(":", ".").replace("#", ".").rpartition(".")[2].encode(errors="ignore")
    )
    edited = []
    parsed = 0
    for path in others:
        if word and word not in (versions.read(path) or b""):
            continue
        parsed += 1
        if parsed > _MAX_PARSED:
            break
        document = versions.on_disk(path)
        if document is None or not document.has(anchor.symbol, anchor.fingerprint):
            continue
        is_same = document.holds(anchor.symbol, anchor.fingerprint)
        if not (is_same or path == renamed or anchor.symbol in document.definitions(anchor.symbol)):
            continue
        # A twin that was there all along is no move.
        before = versions.at(anchor.commit, path) if anchor.commit else None
        if before is None or not before.has(anchor.symbol, anchor.fingerprint):
            if is_same or path == renamed:
                return path, is_same
            edited.append(path)
    return (edited[0], False) if len(edited) == 1 else None


def _changes_since(versions: Versions, commit: str) -> tuple[dict[str, str], list[str]]:
    """The renames that git sees, and the files that are new or edited. With no commit to go by, all files."""
    untracked = versions.paths("ls-files", "-z", "--others", "--exclude-standard")
    diff = ("diff-index", "-z", "--name-status", "--relative", "-M", commit, "--")
    if not commit or versions.ask(*diff) is None:
        return {}, list(dict.fromkeys(versions.tracked() + untracked))
    renames, fresh = {}, []
    fields = iter(versions.paths(*diff))
    for status in fields:
        path = next(fields)
        if status[0] == "R":
            renames[path] = next(fields)
        if status != "D":
            fresh.append(renames.get(path, path))
    return renames, fresh + untracked


def _folder_move(versions: Versions, folder: str, renames: dict[str, str], fresh: list[str]) -> tuple[str, bool] | None:
    """The folder to which most of its files went, under the names that they had."""
    inside = [path for path in {*renames, *versions.tracked()} if path.startswith(folder + "/")]
    votes: dict[str, int] = {}
    for old in sorted(inside)[:_MAX_PARSED]:
        ending = old[len(folder) :]
        for new in [renames[old]] if old in renames else fresh:
            if new.endswith(ending) and new != old:
                votes[new.removesuffix(ending)] = votes.get(new.removesuffix(ending), 0) + 1
    return (max(votes, key=votes.__getitem__), True) if votes else None
