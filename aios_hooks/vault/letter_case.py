"""Finding a file whatever the letter case or Unicode form of its name, as macOS does."""

import os

from aios_hooks.formats.text import composed


class Spelling:
    """It lists a folder only when a name is not there as asked, and then only once."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._folders: dict[str, dict[str, str]] = {}

    def on_disk(self, relative: str) -> str:
        """The path as it is spelled on disk, for as far as it exists."""
        if not relative or os.path.lexists(f"{self._root}/{relative}"):
            return relative
        found = ""
        for name in relative.split("/"):
            if not os.path.lexists(f"{self._root}/{found}{name}"):
                name = self._names_in(found).get(composed(name).lower(), name)
            found += name + "/"
        return found[:-1]

    def _names_in(self, folder: str) -> dict[str, str]:
        if folder not in self._folders:
            try:
                names = sorted(os.listdir(f"{self._root}/{folder}"))
            except (OSError, ValueError):
                return {}
            self._folders[folder] = {composed(name).lower(): name for name in names}
        return self._folders[folder]
