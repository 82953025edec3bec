"""Does a text repeat a fact that was corrected or forgotten? Hooks, search, lint and the gateway all ask here.

Hooks wait on this module, so it does without `re`.
"""

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact, parse_fact
from aios_hooks.formats.note import Note
from aios_hooks.formats.text import composed
from aios_hooks.vault import layout
from aios_hooks.vault.fact_texts import fact_notes, lines_with, read_fact_notes
from aios_hooks.vault.facts import parse_archive, read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_Words = tuple[str, ...]

_FEWEST_WORDS = 3  # a word or two turn up anywhere by chance
_REWORDED_SHARE = 0.7
_LATEST_CHARACTERS = 60_000  # of each archive, for a hook
_PUNCTUATION = ".,;:!?()[]{}\"'`*_~=<>"
_INLINE_TAGS = ("b", "i", "u", "em", "strong", "code", "mark")


class RetiredFacts:
    """Finds retired facts in text, whatever its case, spacing and markup.

    `current` holds facts that stand, and at least those that replaced the retired ones. Their words are never a find,
    even where they begin with the words of a retired fact.
    """

    def __init__(self, retired: list[Fact], current: list[Fact]) -> None:
        self._by_id = {fact.id: fact for fact in retired}
        self._current_texts = {fact.id: fact.text for fact in current}
        self._claims = [_Claim(fact, text) for fact in retired for text in _wordings(fact)]
        self._by_words: dict[_Words, Fact | None] = {claim.words: claim.fact for claim in self._claims}
        for fact in current:
            self._by_words[_words(fact.text)] = None
        self._lengths: dict[str, set[int]] = {}  # of the facts that begin with each word
        for words in filter(None, self._by_words):
            self._lengths.setdefault(words[0], set()).add(len(words))

    def __bool__(self) -> bool:
        return bool(self._by_id)

    @property
    def facts(self) -> list[Fact]:
        return list(self._by_id.values())

    def may_be_in(self, text: str) -> bool:
        """A cheap test that rules out most texts that neither quote nor cite any of a few facts."""
        folded = composed(text).casefold()
        quotes = (claim for claim in self._claims if all(word in folded for word in claim.words))
        return "#^" in text or any(quotes)

    def by_id(self, fact_id: str) -> Fact | None:
        return self._by_id.get(fact_id)

    def found_in(self, text: str, *, record: bool = False) -> Fact | None:
        """The first retired fact that `text` cites by block id, or quotes.

        Facts are made from a `record` of past work, such as a digest. So there a close rewording counts too, and so
        does a fact of a word or two.
        """
        if not self._by_id:
            return None
        words = _words(text)
        found = self._cited(text) or self._quoted(words, record)
        if not found and record:
            return self._reworded(text, words)
        return found

    def _cited(self, text: str) -> Fact | None:
        for after_mark in text.split("#^")[1:]:
            block_id = "".join(x if x.isalnum() or x == "-" else " " for x in after_mark[:80]).partition(" ")[0]
            if block_id in self._by_id:
                return self._by_id[block_id]
        return None

    def _quoted(self, words: _Words, record: bool) -> Fact | None:
        start = 0
        while start < len(words):
            quote = self._longest_fact_at(words, start)
            fact = self._by_words.get(quote) if quote else None
            is_nearly_all = len(words) <= len(quote) + 1
            if fact and (record or is_nearly_all or len(quote) >= _FEWEST_WORDS):
                return fact
            start += len(quote) or 1
        return None

    def _longest_fact_at(self, words: _Words, start: int) -> _Words:
        for length in sorted(self._lengths.get(words[start], ()), reverse=True):
            if words[start : start + length] in self._by_words:
                return words[start : start + length]
        return ()

    def _reworded(self, text: str, words: _Words) -> Fact | None:
        openings = _openings(words)
        near = [claim for claim in self._claims if claim.may_be_in(openings)]
        terms = _content_terms(text) if near else set()
        for claim in near:
            claimed = _content_terms(claim.text)
            # What its correction also says is still true, so that alone is no repeat.
            outdated = claimed - _content_terms(self._current_texts.get(claim.fact.successor, ""))
            if len(claimed) >= _FEWEST_WORDS and _mostly_in(claimed, terms) and _mostly_in(outdated, terms):
                return claim.fact
        return None


class _Claim:
    """One wording of a retired fact."""

    __slots__ = ("_openings", "fact", "text", "words")

    def __init__(self, fact: Fact, text: str) -> None:
        self.fact = fact
        self.text = text
        self.words = _words(text)
        self._openings = _openings(self.words)

    def may_be_in(self, openings: set[str]) -> bool:
        """A cheap test that rules out most texts, since stemming every claim would cost a hook too much."""
        return 3 * len(self._openings & openings) >= len(self._openings)


def retired_facts(vault: Vault, scope: str) -> RetiredFacts:
    """Every retired fact of a scope."""
    from aios_hooks.vault.files import files_below

    retired = []
    for path in files_below(vault, f"AIOS/Archive/{scope}/facts"):
        try:
            retired += parse_archive(vault.read(path), path)
        except AiosError:
            continue
    current = read_facts(vault, Project(scope), problems=[]) if retired else []
    return RetiredFacts(retired, current)


def latest_retired_facts(vault: Vault, project: Project) -> RetiredFacts:
    """The last few hundred facts of a project and its scope that were found wrong: as many as a hook can afford."""
    retired = []
    for path in fact_notes(vault, project):
        try:
            latest = vault.read(layout.retired_note(path))[-_LATEST_CHARACTERS:]
        except AiosError:
            continue
        if latest:
            retired += [fact for fact in Note(latest).facts if not fact.is_aged]
    notes = read_fact_notes(vault, project) if retired else {}
    lines = [line for text in notes.values() for line in lines_with(text, " replaces=")]
    corrections = [parse_fact(line.lstrip("-*+ \t"), "fact", "") for line in lines]
    return RetiredFacts(retired, [fact for fact in corrections if fact.is_current])


def _wordings(fact: Fact) -> list[str]:
    """A fact lifted from a commit joins its subject and a sentence of its body, which a digest keeps apart."""
    body = fact.text.partition(": ")[2]
    if fact.source == "git" and body:
        return [fact.text, body]
    return [fact.text]


def _mostly_in(wanted: set[str], terms: set[str]) -> bool:
    return bool(wanted) and len(wanted & terms) >= _REWORDED_SHARE * len(wanted)


def _content_terms(text: str) -> set[str]:
    from aios_hooks.words.terms import content_terms

    return content_terms(text)


def _openings(words: _Words) -> set[str]:
    return {word[:3] for word in words}


def _words(text: str) -> _Words:
    words = []
    for token in _without_markup(composed(text).casefold()).split():
        bare = token.strip(_PUNCTUATION)
        if bare.isascii() and (bare.isalpha() or bare.isdigit()):
            words.append(bare)
        else:
            words += _words_in_token(bare)
    return tuple(words)


def _without_markup(text: str) -> str:
    """Text without the markup that holds words of its own: inline tags, and the destinations of links."""
    if "</" in text:
        for tag in _INLINE_TAGS:
            text = text.replace(f"<{tag}>", " ").replace(f"</{tag}>", " ")
    first, *after_links = text.split("](")
    return " ".join([first, *(part.partition(")")[2] if ")" in part else part for part in after_links)])


def _words_in_token(token: str) -> list[str]:
    """A number is one word, so that 2 is not found in 2.5. Scripts written without spaces go by the character."""
    pieces = []
    previous = " "
    for at, character in enumerate(token):
        if "\u3040" <= character <= "\u9fff":
            pieces.append(f" {character} ")
            character = " "
        elif character.isalnum():
            starts_word = character.isdigit() != previous.isdigit()
            pieces.append(f" {character}" if starts_word else character)
        elif character in ".," and previous.isdigit() and token[at + 1 : at + 2].isdigit():
            pieces.append(character)
            continue
        elif character in "+#" and previous.isalpha():  # C++ and C# are not C
            pieces.append(character if not token[at + 1 : at + 2].isalpha() else f"{character} ")
            continue
        else:
            pieces.append(" ")
        previous = character
    return "".join(pieces).split()
