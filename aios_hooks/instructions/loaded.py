"""What a client has loaded by itself when a session starts. In doubt, a file counts as not loaded."""

import os

from aios_hooks.formats.fact import Fact
from aios_hooks.formats.markup import unescape
from aios_hooks.formats.text import comparable
from aios_hooks.instructions.files import readable_texts
from aios_hooks.instructions.shared import with_folder
from aios_hooks.instructions.statements import statements_in

_SURELY_READ = 30_000  # characters in all: a client may cut off the rest
_IMPORTED = "AGENTS.md"


class Loaded:
    """`names` are the client's instruction files, of which it loads at least the first that a folder has."""

    def __init__(self, checkout: str, folder: str, names: tuple[str, ...]) -> None:
        self.texts: dict[str, str] = {}
        self.noted: set[str] = set()  # the ids of the facts that the client has in its own memory
        for each in _from_root_down_to(folder):
            paths = [os.path.join(each, name) for name in names]
            present = [path for path in paths if os.path.exists(os.path.join(checkout, path))]
            self._load(checkout, present[:1])
        self._said = set()
        room = _SURELY_READ
        for path, text in self.texts.items():
            self._said |= {_plain(each.text) for each in statements_in(text[: max(room, 0)], path)}
            room -= len(text)
        self._first_words = {said.partition(" ")[0] for said in self._said}

    def says(self, fact: Fact) -> bool:
        """Whether a bullet or a paragraph has the fact's very words."""
        if not self._said:
            return False
        return self._holds(fact.text) or bool(fact.under and self._holds(with_folder(fact)))

    def _holds(self, text: str) -> bool:
        first_word = text.partition(" ")[0]
        if first_word.isascii() and first_word.isalpha() and first_word.lower() not in self._first_words:
            return False  # a start asks this of every fact, and most are ruled out so
        return _plain(text) in self._said

    def _load(self, checkout: str, paths: list[str]) -> None:
        for path, text in readable_texts(checkout, paths).items():
            self.texts[path] = text
            imported = os.path.join(os.path.dirname(path), _IMPORTED)
            if imported not in self.texts and _IMPORTED in text and _has_import(text, path):
                self._load(checkout, [imported])


def _has_import(text: str, path: str) -> bool:
    words = {word for statement in statements_in(text, path) for word in statement.text.split()}
    return not words.isdisjoint((f"@{_IMPORTED}", f"@./{_IMPORTED}"))


def _from_root_down_to(folder: str) -> list[str]:
    parts = [] if os.path.isabs(folder) else [part for part in folder.split("/") if part not in ("", ".")]
    return ["/".join(parts[:depth]) for depth in range(len(parts) + 1)]


def _plain(text: str) -> str:
    return comparable(unescape(text).replace("\\@", "@").replace("**", "").replace("`", ""))
