"""Which facts come first when not all of them fit."""

from aios_hooks.formats.fact import Fact

_KIND = {"rule": 6.0, "gotcha": 3.0, "decision": 2.0, "todo": 1.5, "fact": 1.5}
_SOURCE = {"user": 2.0, "agent": 1.0}
_NEWEST = 3


def by_importance(facts: list[Fact]) -> list[Fact]:
    """Rules, then what bites. The user's own words, corrections and newer facts rank higher.

    The newest few of each kind rank with the rules, so that what was just logged is there at the next start.
    A fact typed by hand has no date: it counts as new, but cannot push out the newest that were logged.
    """
    newer: dict[tuple[str, bool], int] = {}
    scored = []
    for rank, fact in enumerate(sorted(facts, key=lambda fact: fact.date or "9")[::-1]):
        group = (fact.kind, bool(fact.date))
        place = newer[group] = newer.get(group, 0) + 1
        score = _KIND[fact.kind] + _SOURCE.get(fact.source, 0.0) + 1.5 * (1 - rank / len(facts))
        score += 8.0 * (place <= _NEWEST) + 1.0 * ("replaces" in fact.attrs)
        scored.append((-score, rank, fact))
    return [fact for _, _, fact in sorted(scored)]
