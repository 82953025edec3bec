"""Which facts come first when not all of them fit."""

from aios_hooks.formats.fact import Fact

_KIND = {"rule": 6.0, "gotcha": 3.0, "decision": 2.0, "todo": 1.5, "fact": 1.5}
_SOURCE = {"user": 2.0, "agent": 1.0}
_RECENCY, _CORRECTION = 1.5, 1.0
_NEWEST, _AMONG_NEWEST = 3, 8.0


def is_binding(fact: Fact) -> bool:
    """Whether an agent must have this fact before it acts: a rule, or a fact to mind before some command."""
    return fact.kind == "rule" or bool(fact.before)


def by_importance(facts: list[Fact]) -> list[Fact]:
    """The facts in order: rules, then what bites. The user's own words, corrections and newer facts rank higher.

    The newest few of each kind rank with the rules, so that what was just logged is there at the next start.
    A fact typed by hand has no date: it counts as new, but cannot push out the newest that were logged.
    """
    newest_first = sorted(facts, key=lambda fact: fact.date or "9")[::-1]
    seen_in_group: dict[tuple[str, bool], int] = {}
    scored = []
    for rank, fact in enumerate(newest_first):
        group = (fact.kind, bool(fact.date))
        seen_in_group[group] = seen_in_group.get(group, 0) + 1
        score = _KIND[fact.kind] + _SOURCE.get(fact.source, 0.0) + _RECENCY * (1 - rank / len(facts))
        if seen_in_group[group] <= _NEWEST:
            score += _AMONG_NEWEST
        if fact.replaces:
            score += _CORRECTION
        scored.append((-score, rank, fact))
    return [fact for _, _, fact in sorted(scored)]
