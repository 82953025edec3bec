"""Which of some texts bear on a prompt, by their own words.

Evidence is counted in words: one specific word that no other text holds is worth 1. The weights are rounded from a fit
to real prompts (benchmarks/routing_real.py), on which one shared word is most often an accident.
"""

from aios_hooks.recall.router.scan import Places, Scan
from aios_hooks.recall.router.topics import EVERYDAY, SPECIFIC, Prompt, Topic

# What a shared word is worth.
_FRAGMENT = 0.5  # for a piece of an identifier or a path
_REPEATED = 1.5  # a text that says a word twice is about it
_RARITY = -0.1  # the power of the number of texts that hold the word
_PHRASE, _MAX_PHRASES = 0.3, 2  # for two words that stand together in the prompt and in the text
_PHRASE_GAP = 9  # characters, which leaves room for an ending and a stop word

# The evidence that a text needs.
_USUAL = 1.2
_USUAL_VOCABULARY, _CROWDING = 500, 0.25  # each word of the texts is one more chance to match; 40 facts hold about 500
_LEAST_VOCABULARY = 100
_GENERAL, _DETACHED, _SMALL_EDIT, _FAR_REACHING = 0.6, 0.25, 0.3, -0.15

_MOST = 0.7  # the share of a prompt that a text must hold, to be given on less evidence


class Match:
    """A relevant text. `strength` is 1 for just enough evidence. If `named`, the prompt says little else."""

    __slots__ = ("evidence", "named", "place", "strength")

    def __init__(self, place: int, evidence: float, needed: float, *, named: bool) -> None:
        self.place = place
        self.evidence = evidence
        self.strength = evidence / needed
        self.named = named


def relevant(prompt: Prompt, texts: list[str]) -> list[Match]:
    """The texts that are relevant enough, best first."""
    if not texts:
        return []
    scan = Scan(texts)
    holders = _holders(scan, prompt)
    needed = _evidence_needed(prompt, scan.vocabulary())
    said = sum(map(_weight, holders))
    matches = []
    for place, shared in _shared_topics(holders).items():
        telling = [topic for topic in shared if topic.weight > EVERYDAY]
        if not telling:
            continue
        evidence = _evidence(prompt, place, shared, holders)
        named = sum(map(_weight, shared)) >= _MOST * said and _names_a_subject(prompt, telling)
        if named or evidence >= needed:
            matches.append(Match(place, evidence, needed, named=named))
    return sorted(matches, key=lambda match: (-match.strength, -match.place))


def doubt(prompt: Prompt) -> float:
    """The further evidence that this kind of prompt calls for."""
    return _GENERAL * prompt.general + _DETACHED * prompt.detached + _SMALL_EDIT * prompt.small_edit


def _holders(scan: Scan, prompt: Prompt) -> dict[Topic, Places]:
    """Where each topic of the prompt stands in the texts. One that stands everywhere is left out."""
    holders = {}
    for topic in prompt.topics:
        places = scan.places_of(topic.term)
        if places is None:
            continue
        for other_form in filter(None, [topic.spelled_out, *topic.synonyms]):
            places = {**(scan.places_of(other_form) or {}), **places}
        holders[topic] = places
    return holders


def _shared_topics(holders: dict[Topic, Places]) -> dict[int, list[Topic]]:
    """The topics that each text shares with the prompt, by the text's place."""
    shared: dict[int, list[Topic]] = {}
    for topic, places in holders.items():
        for place in places:
            shared.setdefault(place, []).append(topic)
    return shared


def _evidence(prompt: Prompt, place: int, shared: list[Topic], holders: dict[Topic, Places]) -> float:
    evidence = 0.0
    offsets = {}
    for topic in shared:
        offsets[topic.term] = holders[topic][place]
        worth = _weight(topic) * len(holders[topic]) ** _RARITY
        if len(offsets[topic.term]) > 1:
            worth *= _REPEATED
        evidence += worth
    if len(shared) > 1:
        evidence += _PHRASE * min(_shared_phrases(prompt, offsets), _MAX_PHRASES)
    return evidence


def _shared_phrases(prompt: Prompt, offsets: dict[str, list[int]]) -> int:
    """How many pairs of neighbours in the prompt are neighbours in a text, which holds each term at its `offsets`."""
    phrases = 0
    for first, starts in offsets.items():
        reach = len(first) + _PHRASE_GAP
        for second in offsets.keys() & prompt.followers.get(first, ()):
            phrases += any(0 < following - start <= reach for start in starts for following in offsets[second])
    return phrases


def _evidence_needed(prompt: Prompt, vocabulary: int) -> float:
    crowding: float = (max(vocabulary, _LEAST_VOCABULARY) / _USUAL_VOCABULARY) ** _CROWDING
    return _USUAL * crowding + doubt(prompt) + _FAR_REACHING * prompt.far_reaching


def _names_a_subject(prompt: Prompt, matched: list[Topic]) -> bool:
    """Whether these words name a subject. "How do we deploy to staging?" does, and "run the tests" does not."""
    if prompt.general or (prompt.small_edit and not prompt.asks):
        return False
    return prompt.asks or len(matched) > 1 or _weight(matched[0]) == SPECIFIC


def _weight(topic: Topic) -> float:
    if topic.fragment:
        return topic.weight * _FRAGMENT
    return topic.weight
