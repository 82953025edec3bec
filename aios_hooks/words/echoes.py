"""Text that repeats a fact which does not stand, and so must not be shown as if it did."""

from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import comparable
from aios_hooks.words.stems import stem
from aios_hooks.words.terms import STOP_WORDS, terms_of

_STOP_TERMS = frozenset(map(stem, STOP_WORDS))
_FEWEST_TERMS = 3
_SHARE = 0.7


class Echoes:
    """`retired` pairs each such fact with the words of the fact that replaced it, if one did."""

    def __init__(self, retired: list[tuple[Fact, str]]) -> None:
        self._claims = []
        for fact, successor in retired:
            # A fact lifted from a commit joins its subject and a sentence of its body, which a digest keeps apart.
            for text in {fact.text, fact.text.partition(": ")[2] if fact.source == "git" else ""} - {""}:
                terms = _content(text)
                self._claims.append((comparable(text), terms, terms - _content(successor)))

    def found_in(self, text: str, *, record: bool) -> bool:
        """A `record` of past work is what facts are made from, so there a close rewording counts too."""
        said, terms = comparable(text), _content(text)
        for words, claimed, outdated in self._claims:
            if len(claimed) < _FEWEST_TERMS:
                if record and words in said and claimed <= terms:
                    return True
            elif len(claimed & terms) >= _SHARE * len(claimed):
                if words in said and claimed <= terms:
                    return True
                if record and outdated and len(outdated & terms) >= _SHARE * len(outdated):
                    return True
        return False


def _content(text: str) -> set[str]:
    return set(terms_of(text).split()) - _STOP_TERMS
