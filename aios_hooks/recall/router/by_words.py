"""Which of some texts bear on a prompt.

Evidence is counted in words: one specific word that no other text holds is worth 1. The weights are rounded from a
fit to benchmarks/routing_cases/development_*, in which a needless match costs more than a missed one.
"""

from aios_hooks.recall.router.scan import Scan
from aios_hooks.recall.router.topics import EVERYDAY, SPECIFIC, Prompt, Topic

# What a match is worth, as a share of its word's weight.
_SYNONYM, _LONGER_WORD, _FRAGMENT = 0.7, 0.5, 0.5
_RARITY = -0.15  # the power of the number of texts that hold the word

# The evidence that a text needs.
_USUAL = 0.75
_USUAL_TOPICS, _PER_TOPIC_FEWER = 8, 0.02  # a terse prompt is most often a chore
_MANY_TELLING, _PER_TELLING_MORE = 7, 0.1  # each further word is one more chance to match by accident
_USUAL_VOCABULARY, _CROWDING = 500, 0.25  # and so is each word of the texts; 40 facts hold about 500
_LEAST_VOCABULARY = 100
_GENERAL, _DETACHED, _SMALL_EDIT, _FAR_REACHING = 0.6, 0.25, 0.3, -0.3

_MOST = 0.7  # the share of a prompt that a text must hold, to be given on less evidence


class Match:
    """`strength` is 1 for the evidence that is usually needed. If `named`, the prompt says little but this."""

    __slots__ = ("evidence", "named", "place", "strength")

    def __init__(self, place: int, evidence: float, needed: float, *, named: bool) -> None:
        self.place, self.evidence, self.strength, self.named = place, evidence, evidence / needed, named


def relevant(prompt: Prompt, texts: list[str]) -> list[Match]:
    """The texts that are relevant enough, best first."""
    if not texts:
        return []
    scan = Scan(texts)
    topics = [topic for topic in prompt.topics if not scan.holders(topic.term).everywhere]
    needed = _needed(prompt, scan.vocabulary())
    said = sum(map(_weight, topics))
    scored = []
    for place, matches in _matches(scan, topics).items():
        score = sum(matches.values())
        telling = [topic for topic in matches if topic.weight > EVERYDAY]
        named = bool(telling) and sum(map(_weight, matches)) >= _MOST * said and _names(prompt, telling)
        if named or (telling and score >= needed):
            scored.append(Match(place, score, needed, named=named))
    return sorted(scored, key=lambda match: (-match.strength, -match.place))


def doubt(prompt: Prompt) -> float:
    """The further evidence that this kind of prompt calls for."""
    return _GENERAL * prompt.general + _DETACHED * prompt.detached + _SMALL_EDIT * prompt.small_edit


def _needed(prompt: Prompt, vocabulary: int) -> float:
    topics = [topic for topic in prompt.topics if not topic.fragment]
    telling = sum(topic.weight > EVERYDAY for topic in topics)
    return (
        _USUAL * float((max(vocabulary, _LEAST_VOCABULARY) / _USUAL_VOCABULARY) ** _CROWDING)
        + doubt(prompt)
        + _FAR_REACHING * prompt.far_reaching
        + _PER_TOPIC_FEWER * max(_USUAL_TOPICS - len(topics), 0)
        + _PER_TELLING_MORE * max(telling - _MANY_TELLING, 0)
    )


def _names(prompt: Prompt, matched: list[Topic]) -> bool:
    """Whether these words name a subject. "How do we deploy to staging?" does, and "run the tests" does not."""
    if prompt.general or (prompt.small_edit and not prompt.asks):
        return False
    return prompt.asks or len(matched) > 1 or _weight(matched[0]) == SPECIFIC


def _matches(scan: Scan, topics: list[Topic]) -> dict[int, dict[Topic, float]]:
    """By the place of a text, what each topic is worth there. No word counts twice, of the prompt or of the text."""
    matches: dict[int, dict[Topic, float]] = {}
    taken = {topic.term for topic in topics}
    for topic in topics:
        holders = scan.holders(topic.term)
        exact = holders.exact | scan.holders(topic.spelled_out).exact if topic.spelled_out else holders.exact
        ways = [(1.0, exact)]
        if topic.weight > EVERYDAY:
            ways += [(_SYNONYM, scan.holders(term).exact) for term in topic.alike if term not in taken]
            ways.append((_LONGER_WORD, holders.longer))
            taken.update(topic.alike)
        for share, places in ways:
            worth = share * _weight(topic) * max(len(places | exact), 1) ** _RARITY
            for place in places:
                matches.setdefault(place, {}).setdefault(topic, worth)
    return matches


def _weight(topic: Topic) -> float:
    return topic.weight * _FRAGMENT if topic.fragment else topic.weight
