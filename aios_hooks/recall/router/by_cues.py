"""Which facts' cues a prompt matches.

The weights are rounded from a fit to benchmarks/routing_cases/development_*.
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
_USUAL = 3.0
_USUAL_FACTS, _LEAST_FACTS, _CROWDING = 40, 5, 0.08  # each further fact is one more chance to match by accident
_PER_DOUBT, _FAR_REACHING = 2.2, -0.4
_RUNNER_UP = 0.75  # once a prompt is known to need memory, one more fact costs little

_CANDIDATES = 16


def cued(prompt: Prompt, indexes: dict[str, CueIndex]) -> dict[tuple[str, str], float]:
    """By note and id, the strength of each fact whose cues match. If there are any, the best is 1 or more."""
    matches: dict[tuple[str, int], list[tuple[float, list[int]]]] = {}
    for topic in prompt.topics:
        holders = {(note, row): x for note, index in indexes.items() for row, x in index.holders(topic.term).items()}
        worth = _WEIGHTS[topic.weight] * (_FRAGMENT if topic.fragment else 1) * max(len(holders), 1) ** _RARITY
        for place, numbers in holders.items():
            matches.setdefault(place, []).append((worth, numbers))
    needed = _needed(prompt, sum(len(index.ids) for index in indexes.values()))
    strengths = {
        (note, indexes[note].ids[row]): _evidence(matches[note, row], indexes[note].lengths[row]) / needed
        for note, row in sorted(matches, key=lambda place: -sum([worth for worth, _ in matches[place]]))[:_CANDIDATES]
    }
    if max(strengths.values(), default=0) < 1:
        return {}
    return {fact: strength for fact, strength in strengths.items() if strength >= _RUNNER_UP}


def _needed(prompt: Prompt, facts: int) -> float:
    usual = _USUAL * float((max(facts, _LEAST_FACTS) / _USUAL_FACTS) ** _CROWDING)
    return usual + _PER_DOUBT * doubt(prompt) + _FAR_REACHING * prompt.far_reaching


def _evidence(matches: list[tuple[float, list[int]]], lengths: bytes) -> float:
    """`matches` has, for each word, its worth and the numbers of the cues that hold it."""
    evidence, held = 0.0, [0] * len(lengths)
    for worth, numbers in matches:
        evidence += worth * (1 + _FIRST * (1 - numbers[0] / len(lengths)) + _REPEATED * (len(numbers) - 1) ** 0.5)
        for number in numbers:
            held[number] += 1
    evidence += _WHOLE_CUE * max(words / max(length, words, 1) for words, length in zip(held, lengths, strict=True))
    return evidence * float((_USUAL_CUES / len(lengths)) ** _FEWNESS)
