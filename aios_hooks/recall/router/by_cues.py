"""Which facts' cues a prompt matches.

The weights are rounded from a fit to model-written projects like those of benchmarks/routing.py. The evidence needed
is set higher than suits those, because real prompts are longer and match by accident far more often.
"""

from aios_hooks.recall.router.by_words import doubt
from aios_hooks.recall.router.cue_index import CueIndex
from aios_hooks.recall.router.topics import COMMON, EVERYDAY, SPECIFIC, Prompt

# Cues hold no idle words, so an everyday one tells more there than in a sentence.
_WEIGHTS = {EVERYDAY: 0.6, COMMON: 0.8, SPECIFIC: 1.0}
_FRAGMENT = 0.5
_RARITY = -0.15  # the power of the number of facts whose cues hold the word
_FIRST, _REPEATED = 0.8, 0.35  # a word counts for more in an early cue, and in several
_WHOLE_CUE = 1.2  # for holding all the words of one cue
_USUAL_CUES, _FEWNESS = 12, 0.22  # fewer cues match less by accident

# The evidence that a fact needs.
_USUAL = 3.1
_USUAL_TELLING, _PER_TELLING_MORE = 5, 0.3  # each further word of the prompt is one more chance to match by accident
_USUAL_FACTS, _LEAST_FACTS, _CROWDING = 40, 5, 0.08  # and so is each further fact
_PER_DOUBT, _FAR_REACHING = 2.2, -0.4
_RUNNER_UP = 0.75  # once a prompt is known to need memory, one more fact costs little

_CANDIDATES = 16


_Match = tuple[float, list[int]]  # a shared word's worth, and the numbers of the cues that hold it


def cued(prompt: Prompt, indexes: dict[str, CueIndex]) -> dict[tuple[str, str], float]:
    """The strength of each fact whose cues match, by its note and id. If there are any, the best is 1 or more."""
    matches = _matches(prompt, indexes)
    needed = _needed(prompt, sum(len(index.ids) for index in indexes.values()))
    likeliest = sorted(matches, key=lambda place: -sum(worth for worth, _ in matches[place]))
    strengths = {}
    for note, row in likeliest[:_CANDIDATES]:
        index = indexes[note]
        strengths[note, index.ids[row]] = _evidence(matches[note, row], index.lengths[row]) / needed
    if max(strengths.values(), default=0) < 1:
        return {}
    return {fact: strength for fact, strength in strengths.items() if strength >= _RUNNER_UP}


def _matches(prompt: Prompt, indexes: dict[str, CueIndex]) -> dict[tuple[str, int], list[_Match]]:
    """The words that each fact's cues share with the prompt, by the fact's note and its row there."""
    matches: dict[tuple[str, int], list[_Match]] = {}
    for topic in prompt.topics:
        holders = {}
        for note, index in indexes.items():
            for row, numbers in index.holders(topic.term).items():
                holders[note, row] = numbers
        worth = _WEIGHTS[topic.weight] * max(len(holders), 1) ** _RARITY
        if topic.fragment:
            worth *= _FRAGMENT
        for place, numbers in holders.items():
            matches.setdefault(place, []).append((worth, numbers))
    return matches


def _needed(prompt: Prompt, facts: int) -> float:
    usual = _USUAL * float((max(facts, _LEAST_FACTS) / _USUAL_FACTS) ** _CROWDING)
    telling = sum(topic.weight > EVERYDAY for topic in prompt.topics)
    for_length = _PER_TELLING_MORE * max(telling - _USUAL_TELLING, 0)
    return usual + for_length + _PER_DOUBT * doubt(prompt) + _FAR_REACHING * prompt.far_reaching


def _evidence(matches: list[_Match], lengths: bytes) -> float:
    """The evidence for one fact, whose cues have these `lengths` in words."""
    evidence, held = 0.0, [0] * len(lengths)
    for worth, numbers in matches:
        evidence += worth * (1 + _FIRST * (1 - numbers[0] / len(lengths)) + _REPEATED * (len(numbers) - 1) ** 0.5)
        for number in numbers:
            held[number] += 1
    evidence += _WHOLE_CUE * max(words / max(length, words, 1) for words, length in zip(held, lengths, strict=True))
    return evidence * float((_USUAL_CUES / len(lengths)) ** _FEWNESS)
