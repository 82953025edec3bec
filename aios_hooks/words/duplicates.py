"""Judging a new statement against known facts. In doubt it is UNIQUE: one fact too many costs less than one lost."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import comparable
from aios_hooks.words.wording import elaborates, wording


@dataclass(frozen=True)
class Judgement:
    """The verdict on a statement, with the `fact` that it repeats or supersedes, or else the nearest one."""

    verdict: Literal["UNIQUE", "DUPLICATE", "SUPERSEDE"]
    fact: Fact | None = None


def judge(text: str, facts: list[Fact], overlap: float) -> Judgement:
    words = comparable(text)
    if same := next((fact for fact in facts if comparable(fact.text) == words), None):
        return Judgement("DUPLICATE", same)
    near = candidates(text, facts, overlap)
    alike = [fact for fact in near if wording(fact.text).marked_like(wording(text))]
    for fact in alike:
        if wording(fact.text).same_as(wording(text)) or elaborates(fact.text, text):
            return Judgement("DUPLICATE", fact)
    for fact in alike:
        if elaborates(text, fact.text):
            return Judgement("SUPERSEDE", fact)
    return Judgement("UNIQUE", next(iter(near), None))


def resembled(text: str, facts: Iterable[Fact], overlap: float) -> Fact | None:
    """A fact that this may be in other words: a candidate with the same numbers, negation, names and identifiers."""
    return next((x for x in candidates(text, facts, overlap) if wording(x.text).marked_like(wording(text))), None)


def candidates(text: str, facts: Iterable[Fact], overlap: float) -> list[Fact]:
    """The facts that share `overlap` of their words with `text`: the nearest first, and of equals the latest."""
    new = wording(text)
    scored = [(new.overlap(wording(fact.text)), place, fact) for place, fact in enumerate(facts)]
    return [fact for _, _, fact in sorted((x for x in scored if x[0] >= overlap and x[0]), reverse=True)]
