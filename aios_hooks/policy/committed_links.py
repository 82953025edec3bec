"""Symlinks that came with a clone, and so must not choose where AIOS writes. The user's own, untracked ones may."""

import os
from collections.abc import Iterator
from pathlib import Path

from aios_hooks.errors import AiosError
from aios_hooks.repo.git import git


def refuse_committed_link(root: Path, path: Path) -> None:
    """Raise if a write to `path` would follow a committed link out of the checkout's own files."""
    if link := committed_link_out(root, path):
        raise AiosError(
            f"{link} is a link that the repo itself holds, and it leads outside the repo's files, "
            "so AIOS will not write through it. Replace it with a plain file or folder."
        )


def committed_link_out(root: Path, path: Path) -> Path | None:
    """The first tracked link on the way to `path`, if that way ends outside the checkout at `root`, or in its .git."""
    real_root = Path(os.path.realpath(root))
    target = Path(os.path.realpath(path))
    if target.is_relative_to(real_root) and ".git" not in map(str.lower, target.relative_to(real_root).parts):
        return None
    if not os.path.lexists(root / ".git"):
        return None
    for link in _links_on_the_way(path, set()):
        if link.is_relative_to(real_root) and _is_tracked(link):
            return link
    return None


def _links_on_the_way(path: Path, seen: set[Path]) -> Iterator[Path]:
    for step in [*reversed(path.parents), path]:
        link = Path(os.path.realpath(step.parent), step.name)
        if link.is_symlink() and link not in seen:
            seen.add(link)
            yield link
            yield from _links_on_the_way(link.parent / link.readlink(), seen)


def _is_tracked(link: Path) -> bool:
    """Git is asked in the link's own folder, which may be a submodule's. If it gives no answer, that counts as yes."""
    return git(str(link.parent), "ls-files", "--", f":(literal,icase){link.name}") != ""
