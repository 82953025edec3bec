"""Why a fact is in memory, what lies behind some code, and which facts need the user's verdict, as plain values."""

from typing import Any

from aios_hooks.anchors.checks import check_anchors, worst
from aios_hooks.anchors.stale import STALE
from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact
from aios_hooks.guard.forbidden.from_vault import check_of
from aios_hooks.recall.places.index import PlaceIndex
from aios_hooks.recall.precedents import explaining
from aios_hooks.recall.show.listing import check_each, fact_record
from aios_hooks.recall.show.receipts import uses_of
from aios_hooks.vault.facts import disputed_ids, read_facts
from aios_hooks.vault.layout import Project, retired_note
from aios_hooks.vault.log import events_of
from aios_hooks.vault.vault import Vault


def explain(vault: Vault, project: Project, fact_id: str) -> dict[str, Any]:
    """All that is known of a fact. `chain` holds it and all that it corrects or was corrected by, oldest first."""
    facts = {fact.id: fact for fact in read_facts(vault, project, everything=True, problems=[])[::-1]}
    if not (fact := facts.get(fact_id)):
        raise AiosError(f"No fact in {project.key} has the id {fact_id[:40]!r}. `aios facts --all` lists the ids.")
    events = events_of(vault, project.scope, {fact.id})[fact.id]
    at_hand = project.checkout and fact.path in (project.note, retired_note(project.note))
    checks = check_anchors(project.checkout, fact.anchors) if at_hand and fact.anchors else {}
    return {
        **fact_record(fact, worst(checks.values()), vault.people),
        "evidence": _evidence(fact, events),
        "checks": [
            {"anchor": x.label, "commit": x.commit, "check": "none", "detail": ""}
            | ({"check": checks[x].state, "detail": checks[x].detail} if x in checks else {})
            for x in fact.anchors
        ],
        "chain": [_brief_record(each) for each in _chain(fact, facts)],
        "history": events,
        **({"forbids": vars(check_of(fact))} if fact.has_check else {}),
        **uses_of(vault, Project(project.scope), fact.id),
    }


def explain_code(vault: Vault, project: Project, path: str, symbol: str) -> dict[str, Any]:
    """The facts and precedents behind a file, a folder or a symbol. `more` says that precedents were left out."""
    places = PlaceIndex(vault, project)
    ids = {*places.tied_to(path), *(each for named in places.naming_path(path).values() for each in named)}
    name = symbol.rpartition(".")[2]
    facts = [
        fact
        for fact in read_facts(vault, project, problems=[])
        if fact.id in ids or _is_anchored_within(fact, path) or (name and name in fact.text)
    ]
    facts.sort(key=lambda fact: not any(anchor.label == f"{path}:{symbol}" for anchor in fact.anchors))
    checks = check_each(vault, project, facts)
    precedents, more = explaining.behind(vault, project, path, name)
    records = [fact_record(fact, checks.get(fact.id, "none")) for fact in facts]
    return {"path": path, "symbol": symbol, "facts": records, "precedents": precedents, "more": more}


def _is_anchored_within(fact: Fact, folder: str) -> bool:
    return any(anchor.path.startswith(f"{folder}/".lstrip("/")) for anchor in fact.anchors)


def to_review(vault: Vault, project: Project, problems: list[str]) -> list[dict[str, Any]]:
    """`review` is proposed, disputed, check or stale; `against` has what accepting this one would supersede."""
    facts = [fact for fact in read_facts(vault, project, everything=True, problems=problems) if not fact.retired]
    current = [fact for fact in facts if fact.is_current]
    checks = check_each(vault, project, facts)
    disputed = disputed_ids(facts)
    waiting = [
        x for x in facts if x.is_proposed or x.id in disputed or x.check_is_proposed or checks.get(x.id) in STALE
    ]
    events = events_of(vault, project.scope, {fact.id for fact in waiting})
    records = []
    for fact in waiting:
        corrects = fact.replaces
        against = [x for x in current if corrects and x is not fact and corrects in (x.id, x.replaces)]
        if fact.is_proposed:
            review, reason = "proposed", _detail(events[fact.id], "hold") or "it was proposed"
        elif fact.id in disputed:
            review, reason = "disputed", f"another correction of {corrects} disagrees"
        elif fact.check_is_proposed:
            review, reason = "check", "a model proposed a check for it, which only reminds until it is accepted"
        else:
            review, reason = "stale", f"its code is {checks[fact.id]}"
        more: dict[str, Any] = {"review": review, "reason": reason, "evidence": _evidence(fact, events[fact.id])}
        if fact.has_check:
            more["forbids"] = vars(check_of(fact))
        records.append(
            {**fact_record(fact, checks.get(fact.id, "none")), **more, "against": [_brief_record(x) for x in against]}
        )
    return records


def _evidence(fact: Fact, events: list[dict[str, str]]) -> str:
    unlogged = "none is in the log" if fact.date else "typed into the note by hand"
    return _detail(events, "append", "correct", "propose") or unlogged


def _detail(events: list[dict[str, str]], *actions: str) -> str:
    return next((event["detail"] for event in reversed(events) if event["action"] in actions), "")


def _chain(fact: Fact, facts: dict[str, Fact]) -> list[Fact]:
    links = {(x.replaces, x.id) for x in facts.values() if x.replaces in facts}
    links |= {(x.id, x.successor) for x in facts.values() if x.successor in facts}
    places, frontier = {fact.id: 0}, [fact.id]
    while frontier:
        at = frontier.pop()
        for old, new in sorted(links):
            for here, there, step in ((old, new, 1), (new, old, -1)):
                if here == at and there not in places:
                    places[there] = places[at] + step
                    frontier.append(there)
    return [facts[each] for each in sorted(places, key=lambda each: (places[each], facts[each].date))]


def _brief_record(fact: Fact) -> dict[str, str]:
    return {"id": fact.id, "text": fact.text, "source": fact.source, "status": fact.status, "date": fact.date}
