"""Looking up a path as people write it: whole, or by its last parts."""

import os
from collections.abc import Iterable


class PathSet:
    """Files, and the folders that hold them. Matches come in the order in which the files were given."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = list(files)
        self._a_file_in: dict[str, str] = {}
        self._by_name: dict[str, list[str]] = {}
        for file in self.files:
            path = file
            while path and path not in self._a_file_in:
                self._a_file_in[path] = file
                folder, _, name = path.rpartition("/")
                self._by_name.setdefault(name, []).append(path)
                path = folder

    def __contains__(self, path: str) -> bool:
        return path in self._a_file_in

    def first_file(self, path: str) -> str:
        """The path itself if it is a file; else the first file below it."""
        return self._a_file_in[path]

    def ending_in(self, ending: str) -> list[str]:
        named = self._by_name.get(os.path.basename(ending), [])
        return [path for path in named if f"/{path}".endswith(f"/{ending}")]
