"""Telling an agent, at a start, which lines of its instruction files are out of date.

A start cannot wait for `aios check`. So it reads what the last check left, and looks again only at whether the paths
that were named are there. That catches most of what a pull or a change of branch has broken since.
"""

import os

from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.text import lines_of, shorten
from aios_hooks.instructions.files import NAMES, readable_texts
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.vault.cache import NO_FILE, Cache, stamp_of
from aios_hooks.vault.vault import Vault

_MAX_NAMED = 5
# An instruction file, the key of one of its lines, what is wrong with it, and the path on whose absence that rests.
Watch = tuple[str, str, str, str]


class Outdated:
    def __init__(self, vault: Vault, checkout: str) -> None:
        self._checkout = checkout
        self._cache: Cache = vault.cache("outdated", checkout)
        self._saved = self._cache.load()
        self._keys: dict[str, list[str]] = {}

    @property
    def files(self) -> list[str]:
        """The checkout's instruction files, as of the last check."""
        return list(self._saved.get("files", ()))

    @property
    def cache_path(self) -> str:
        return self._cache.path

    @property
    def is_fresh(self) -> bool:
        return self._saved.get("stamp") == self.stamp(self.files)

    def stamp(self, files: list[str]) -> list[int]:
        """A stamp that changes with each commit, pull or change of branch, and with the files themselves."""
        checkout = checkout_at(self._checkout)
        paths = [os.path.join(self._checkout, name) for name in (*NAMES, *files)]
        paths += [f"{checkout.git_dir}/HEAD", f"{checkout.git_dir}/logs/HEAD"] if checkout else []
        return [stamp_of(os.stat(path)) if os.path.exists(path) else NO_FILE for path in paths]

    def save(self, files: list[str], stamp: list[int], watches: list[Watch]) -> None:
        self._saved = {"files": files, "stamp": stamp, "watches": watches}
        self._cache.save(self._saved)

    def lines(self) -> list[str]:
        """Each line that is out of date, as `FILE:LINE: what is wrong`. Not yet redacted."""
        is_fresh = self.is_fresh
        found: dict[str, str] = {}
        for file, key, message, path in self._saved.get("watches", ()):
            is_wrong = not os.path.lexists(f"{self._checkout}/{path}") if path else is_fresh
            if is_wrong and (number := self._number_of(file, key)):
                found.setdefault(f"{file}:{number}", message)
        return [f"{place}: {message}" for place, message in found.items()]

    def _number_of(self, file: str, key: str) -> int:
        """Where the line stands now; 0 if it has been mended."""
        if file not in self._keys:
            text = readable_texts(self._checkout, [file]).get(file, "")
            self._keys[file] = [line_key(line) for line in lines_of(text)]
        return self._keys[file].index(key) + 1 if key in self._keys[file] else 0


def line_key(line: str) -> str:
    """What a line is known by, so that the cache holds none of its words."""
    return short_hash(line.strip())


def summary(lines: list[str]) -> str:
    """Lines of `Outdated.lines`, in one."""
    named = " ".join(shorten(line, 160) for line in lines[:_MAX_NAMED])
    more = f" {len(lines) - _MAX_NAMED} more: see `aios check`." if len(lines) > _MAX_NAMED else ""
    return f"Out of date in the repo's instruction files: {named}{more}"
