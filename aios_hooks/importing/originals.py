"""Reading the folder that an import is given."""

import os
from pathlib import Path

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.text import decode
from aios_hooks.vault import layout
from aios_hooks.vault.vault import MAX_NOTE_BYTES, Vault


def source_folder(vault: Vault, folder: str) -> Path:
    root = Path(folder).expanduser().resolve()
    if not root.is_dir():
        raise UsageError(f"{folder} is not a folder.")
    if root.is_relative_to(vault.root) or Path(vault.root).is_relative_to(root):
        raise UsageError(f"{folder} overlaps the vault. Name a folder outside it.")
    if (root / layout.SETTINGS).exists():
        raise UsageError(
            f"{folder} is a vault of this AIOS. Use it with `aios init DIR`, or join the two with `aios sync`."
        )
    return root


def files_below(root: Path) -> list[Path]:
    """Sorted, outside hidden folders. A link to a folder is listed as itself, and not followed."""
    found = []
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name == ".memory" or (name[0] != "." and name != "node_modules")]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        found += [Path(folder, name) for name in (*names, *links) if name[0] != "."]
    return sorted(found)


def markdown_at(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        raise AiosError("It is a link or a special file.")
    if path.suffix.lower() not in (".md", ".markdown"):
        raise AiosError("It is not Markdown.")
    if path.stat().st_size > MAX_NOTE_BYTES:
        raise AiosError("It is over the limit of 10 MB.")
    if not (text := decode(path.read_bytes(), path.name)).strip():
        raise AiosError("It is empty.")
    return text
