"""Recognising corrected and forgotten facts in other text."""

import re

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import composed
from aios_hooks.vault.facts import parse_archive, read_facts
from aios_hooks.vault.files import files_below
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

# A number is one word, so that 2 is not found in 2.5. Scripts written without spaces go by the character.
_WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d_\u3040-\u9fff]+[+#]{0,2}")
_CITED = re.compile(r"#\^([\w-]+)")
_KEY_WORDS = 3


class _Node:
    """In a tree of words. Where a fact ends, `ends` is set, and `retired` unless the fact is current."""

    __slots__ = ("ends", "following", "retired")

    def __init__(self) -> None:
        self.following: dict[str, _Node] = {}
        self.ends = False
        self.retired: Fact | None = None


class RetiredFacts:
    """Finds a fact's words whatever their case, spacing and markup, in time linear in the text."""

    def __init__(self, retired: list[Fact], current: list[Fact]) -> None:
        self._by_id = {fact.id: fact for fact in retired}
        self._tree = _Node()
        for fact in retired + current:
            node = self._tree
            for word in _words(fact.text):
                node = node.following.setdefault(word, _Node())
            node.ends, node.retired = True, self._by_id.get(fact.id)

    def __bool__(self) -> bool:
        return bool(self._by_id)

    def by_id(self, fact_id: str) -> Fact | None:
        return self._by_id.get(fact_id)

    def found_in(self, text: str) -> Fact | None:
        """The first that `text` cites by block id, or quotes. A current fact that extends an old one is no quote."""
        if not self._by_id:
            return None
        if cited := next((x for x in _CITED.findall(text) if x in self._by_id), None):
            return self._by_id[cited]
        words, start = _words(text), 0
        while start < len(words):
            length, fact = self._longest(words, start)
            # A word or two turn up anywhere by chance.
            if fact and (length >= _KEY_WORDS or len(words) <= length + 1):
                return fact
            start += length or 1
        return None

    def _longest(self, words: list[str], start: int) -> tuple[int, Fact | None]:
        node, length, retired = self._tree, 0, None
        for at in range(start, len(words)):
            if words[at] not in node.following:
                break
            node = node.following[words[at]]
            if node.ends:
                length, retired = at + 1 - start, node.retired
        return length, retired


def retired_facts(vault: Vault, scope: str) -> RetiredFacts:
    retired = []
    for path in files_below(vault, f"AIOS/Archive/{scope}/facts"):
        try:
            retired += parse_archive(vault.read(path), path)
        except AiosError:
            continue
    return RetiredFacts(retired, read_facts(vault, Project(scope), problems=[]) if retired else [])


def _words(text: str) -> list[str]:
    return _WORD.findall(composed(text).casefold())
