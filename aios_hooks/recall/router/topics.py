"""What a prompt is about, and how much memory it calls for."""

from aios_hooks.recall.router import lexicon
from aios_hooks.words.stems import stem
from aios_hooks.words.synonyms import SYNONYMS
from aios_hooks.words.terms import STOP_WORDS, is_unspaced, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Item = TypeVar("Item")

TRANSACTIONAL, PARTIAL, DEEP = "transactional", "partial", "deep"
EVERYDAY, COMMON, SPECIFIC = 0.25, 0.6, 1.0

_EDGE = 600  # a long prompt is mostly pasted matter, and the request stands at one of its ends
_MAX_WORDS = 48
_MAX_TOPICS = 14
_MAX_EVERYDAY = 6
_QUESTION_WORDS = frozenset(("what", "why", "how", "where", "when", "who", "which", "explain"))
_OURS = frozenset(("we", "our", "us"))
_AT_HAND = _OURS | {"the", "this", "that", "these", "it", "my", "here"}
_IN_GENERAL = (
    " what is a ", " what s a ", " what is an ", " what s an ", " what are some ", " difference between ", " vs ",
    " versus ", " in general ", " pros and cons ",
)  # fmt: skip
_SWEEPING = "all every each everything everyone always"
_CALENDAR = "today tonight tomorrow yesterday morning night hour hours day days week weeks month months year years"
_PIECES_OF_CODE = """
    argument class comment constant docstring field file function helper import lambda line loop method namespace
    parameter sentence snippet typo variable"""
_FAR_REACHING = _OURS.union(_SWEEPING.split(), _CALENDAR.split())
_SMALL_EDIT = frozenset((*_PIECES_OF_CODE.split(), "rename", "inline", "extract", "unused", "indentation"))


class Topic:
    """One word of a prompt. `weight` is how much it tells, before the vault is consulted.

    An identifier is a topic whose `spelled_out` has its words apart. Each of those is a topic too, and a `fragment`.
    """

    __slots__ = ("fragment", "spelled_out", "synonyms", "term", "weight")

    def __init__(self, term: str) -> None:
        self.term = term
        if lexicon.is_everyday(term) or (term.isascii() and len(term) < 2):
            self.weight = EVERYDAY
        else:
            # Two letters may abbreviate anything. In an unspaced script they may be halves of two words.
            self.weight = COMMON if len(term) < 3 or is_unspaced(term[0]) or lexicon.is_common(term) else SPECIFIC
        self.fragment = False
        self.spelled_out = ""
        self.synonyms: list[str] = []


class Prompt:
    """A prompt's topics, the `followers` that come next after each term, and the signs of what kind of prompt it is.

    asks          It opens with a question word.
    general       It asks about the world: "what is a mutex?"
    detached      It asks, and points at nothing at hand: "how do generators work?"
    small_edit    It speaks of a piece of code: "rename this variable".
    far_reaching  It speaks of the team, of every case or of a time, as rules and decisions do.
    """

    __slots__ = ("asks", "depth", "detached", "far_reaching", "followers", "general", "small_edit", "text", "topics")

    def __init__(self, text: str) -> None:
        self.text = text
        if len(text) > 2 * _EDGE:
            self.text = f"{text[:_EDGE]} {text[-_EDGE:]}"
        words, loose = _words(lexicon.abbreviated(self.text))
        terms = {word: stem(word) for word in _ends(_without_stop_words(list(dict.fromkeys(words))), _MAX_WORDS)}
        self.topics = _topics(terms, words, loose)
        self.followers = _followers([terms.get(word, "") for word in _without_stop_words(words)])
        self.asks = not _QUESTION_WORDS.isdisjoint(words[:2])
        phrase = f" {' '.join(words)} "
        self.general = any(mark in phrase for mark in _IN_GENERAL) and loose.isdisjoint((*_OURS, "my", "here"))
        self.detached = self.asks and _AT_HAND.isdisjoint(loose)
        self.small_edit = any(word.removesuffix("s") in _SMALL_EDIT or word in _SMALL_EDIT for word in loose)
        self.far_reaching = not _FAR_REACHING.isdisjoint(loose)
        self.depth = self._depth(is_question="?" in text[-_EDGE:])

    def _depth(self, *, is_question: bool) -> str:
        telling = [topic.weight for topic in self.topics if topic.weight > EVERYDAY]
        if len(telling) > 1 or (telling and self.asks):
            return DEEP
        if SPECIFIC not in telling:
            return TRANSACTIONAL
        return DEEP if is_question else PARTIAL


def _words(text: str) -> tuple[list[str], set[str]]:
    """All the words in order, and the loose ones, which are not within an identifier or a path."""
    words: list[str] = []
    loose: set[str] = set()
    for run in text.replace("-", " ").replace("'", " ").split():
        words += (found := words_of(run))
        if len(found) == 1 or not run.isascii():
            loose.update(found)
    return words, loose


def _without_stop_words(words: list[str]) -> list[str]:
    return [word for word in words if word not in STOP_WORDS]


def _followers(terms: list[str]) -> dict[str, set[str]]:
    followers: dict[str, set[str]] = {}
    for at in range(1, len(terms)):
        followers.setdefault(terms[at - 1], set()).add(terms[at])
    return followers


def _topics(terms: dict[str, str], words: list[str], loose: set[str]) -> list[Topic]:
    found: dict[str, Topic] = {}
    for word, term in terms.items():
        if term not in found:
            topic = found[term] = Topic(term)
            if topic.weight > EVERYDAY and word in SYNONYMS:
                topic.synonyms = [other for other in map(stem, SYNONYMS[word]) if other not in terms.values()]
            if word not in loose:
                topic.spelled_out = _spelled_out(word, words[: words.index(word)])
                topic.fragment = not topic.spelled_out
    telling = [topic for topic in found.values() if topic.weight > EVERYDAY]
    telling = _ends(telling, _MAX_TOPICS if "".join(found).isascii() else 2 * _MAX_TOPICS)
    return telling + [topic for topic in found.values() if topic.weight == EVERYDAY][:_MAX_EVERYDAY]


def _spelled_out(word: str, before: list[str]) -> str:
    """An identifier as words apart, or nothing for another word. `words_of` gives them just before the whole."""
    return next((" ".join(before[-count:]) for count in range(2, 9) if "".join(before[-count:]) == word), "")


def _ends(items: "list[Item]", number: int) -> "list[Item]":
    return items if len(items) <= number else items[: number // 2] + items[-number // 2 :]
