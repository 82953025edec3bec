"""Facts as plain values, the same for every front end."""

from aios_hooks.formats.fact import Fact
from aios_hooks.recall.show.labels import check_facts
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.people import People
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OPTIONAL = ("quote", "author", "under", "before", "forbid_command", "forbid_text")


def list_facts(vault: Vault, project: Project, *, everything: bool, problems: list[str]) -> "list[dict[str, Any]]":
    """A project's facts as records, each checked against the code now, where this machine has the code."""
    facts = read_facts(vault, project, everything=everything, problems=problems)
    checks = check_each(vault, project, facts)
    return [fact_record(fact, checks.get(fact.id, "none"), vault.people) for fact in facts]


def check_each(vault: Vault, project: Project, facts: list[Fact]) -> dict[str, str]:
    """The check of each anchored fact, by id. In a whole scope, each is checked against its own project's code."""
    checks: dict[str, str] = {}
    for each in [project] if project.name else vault.projects(project.scope):
        checks.update(check_facts(vault, each, [fact for fact in facts if fact.path == each.note]))
    return checks


def fact_record(fact: Fact, check: str, people: People | None = None) -> "dict[str, Any]":
    """The keys of `_OPTIONAL` are there only for a fact that has them, and `said_by` only for a teammate's."""
    record: dict[str, Any] = {
        "id": fact.id,
        "text": fact.text,
        "kind": fact.kind,
        "source": fact.source,
        "status": fact.status,
        "check": check,
        "date": fact.date,
        "anchors": [anchor.label for anchor in fact.anchors],
        "path": fact.path,
    }
    record.update({name: value for name in _OPTIONAL if (value := getattr(fact, name))})
    if fact.has_check:
        record["enforced"] = not fact.check_is_proposed
    if people and (name := people.other_author(fact)):
        record["said_by"] = name
    return record
