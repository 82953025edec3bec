"""Walking a vault's folders."""

import os

from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

LEFT_OUT = "left-out.tsv"  # in an imported folder: the files that were not copied, one a line


def walk(vault: Vault, folder: str = "") -> "Iterator[tuple[str, os.DirEntry[str]]]":
    """Each file below `folder` with its path, lazily and in no order. Like Obsidian, it passes over hidden names."""
    waiting = [f"{folder}/" if folder else ""]
    while waiting:
        prefix = waiting.pop()
        try:
            entries = os.scandir(vault.path(prefix))
        except OSError:
            continue
        with entries:
            for entry in entries:
                if entry.name[0] == ".":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{prefix}{entry.name}/")
                elif entry.is_file():
                    yield prefix + entry.name, entry


def files_below(vault: Vault, folder: str = "") -> list[str]:
    return sorted(path for path, _ in walk(vault, folder))


def by_folder(paths: list[str]) -> dict[str, list[str]]:
    """The names of these files, by the path of their folder."""
    names: dict[str, list[str]] = {}
    for path in paths:
        folder, _, name = path.rpartition("/")
        names.setdefault(folder, []).append(name)
    return names


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"
