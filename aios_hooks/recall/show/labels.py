"""A fact as a model sees it: its words, its id, and any reason to doubt it."""

from aios_hooks.anchors.stale import note_checks
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import comparable, shorten
from aios_hooks.recall.show.fence import inert
from aios_hooks.vault.facts import disputed_ids
from aios_hooks.vault.layout import Project
from aios_hooks.vault.people import People
from aios_hooks.vault.vault import Vault

DOUBTS = {
    "changed": "stale? its code has changed since",
    "missing": "stale? its code is gone",
    "moved": "its code has moved",
    "unmerged": "learned on a branch that has not landed here",
}
_LONGEST_QUOTE = 240
_LONGEST_NAME = 60


def fact_line(fact: Fact, check: str = "none", rivalry: str = "", people: People | None = None) -> str:
    """A fact's bullet for a model. `rivalry` is what `rivalries` says of it."""
    remarks = [fact.id, _speaker(fact, people)]
    if fact.under:
        remarks.append(f"only for {fact.under.strip('/')}/")
    if fact.before:
        remarks.append(f"before `{fact.before}`")
    if check in DOUBTS:
        remarks.append(DOUBTS[check])
    if rivalry:
        remarks.append(rivalry)
    quote = fact.quote
    if quote and comparable(quote) != comparable(fact.text):
        remarks.append(f'from their words: "{shorten(quote, _LONGEST_QUOTE)}"')
    return f"- {inert(fact.text)} [{inert(', '.join(remarks))}]"


def _speaker(fact: Fact, people: People | None) -> str:
    """Who stands behind a fact. A teammate's words must not pass for this user's."""
    name = shorten(people.other_author(fact), _LONGEST_NAME) if people else ""
    if not name:
        return fact.source
    return f"said by {name}" if fact.source == "user" else f"{fact.source}, from {name}"


def rivalries(facts: list[Fact]) -> dict[str, str]:
    """A remark for each fact that another stands against, by id. `facts` are those of a note, proposed ones too."""
    remarks = {}
    for fact in facts:
        if fact.is_current and fact.contradicts:
            remarks[fact.contradicts] = f"outdated? the later {fact.id} says otherwise"
        # What is proposed has not been reviewed, so the model is told of it but not given its words.
        if fact.is_proposed and fact.replaces:
            remarks[fact.replaces] = "contested: a correction awaits the user's review"
    for fact_id in disputed_ids(facts):
        remarks[fact_id] = "disputed: another correction disagrees"
    return remarks


def check_facts(vault: Vault, project: Project, facts: list[Fact], budget: float | None = None) -> dict[str, str]:
    """Each anchored fact's check, by id. Left out are those not reached in `budget` seconds, and all with no code."""
    anchored = {fact.id: fact.anchors for fact in facts if fact.anchor_tokens} if project.checkout else {}
    if not anchored:
        return {}
    from aios_hooks.anchors.checks import check_anchors, worst

    anchors = [anchor for each in anchored.values() for anchor in each]
    checks = check_anchors(project.checkout, anchors, vault.cache("checks", project.checkout).path, budget)
    reached = {fact_id: [checks[x] for x in each if x in checks] for fact_id, each in anchored.items()}
    states = {fact_id: worst(each) for fact_id, each in reached.items() if each}
    note_checks(vault, project, facts, states)
    return states
