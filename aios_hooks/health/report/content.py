"""What a scope's page shows, as plain values. All of its text has passed the redactor and the wall."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from aios_hooks.background import ingest_runs
from aios_hooks.formats.clock import today
from aios_hooks.formats.text import one_line, shorten
from aios_hooks.health.audit.run import audit
from aios_hooks.health.sessions import days_ago, local_day, recent_work
from aios_hooks.lint import link_graph
from aios_hooks.policy.screen import Screen
from aios_hooks.recall.show.listing import list_facts
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.log import events_of, log_events
from aios_hooks.vault.vault import Vault

_DAYS = 56
_ORIGINS = ("append", "correct", "propose")


def page_content(vault: Vault, scope: str, problems: list[str]) -> dict[str, Any]:
    screen = Screen(vault, scope)

    def clean(text: str) -> str:
        return one_line(screen.mask(text))  # a note edited by hand has passed neither

    graph = link_graph(vault, scope)
    numbers = {path: number for number, path in enumerate(graph)}
    graded = audit(vault, scope)
    return {
        "scope": scope,
        "date": today(),
        "notes": [
            {"area": path.split("/")[1], "name": clean(_name(path)), "links": [numbers[x] for x in links]}
            for path, links in graph.items()
        ],
        "facts": _facts(vault, scope, clean, problems),
        "days": _days(vault, scope, problems),
        "queued": sum(len(digests.queued(vault, project)) for project in vault.projects(scope)),
        "audit": {
            **{key: graded[key] for key in ("score", "areas", "trend")},
            "findings": [{**x, "message": clean(x["message"]), "fix": clean(x["fix"])} for x in graded["findings"][:3]],
        },
        "problems": [clean(problem) for problem in dict.fromkeys(problems)],
    }


def _name(path: str) -> str:
    return path.split("/", 3)[3][:-3]


def _facts(vault: Vault, scope: str, clean: Callable[[str], str], problems: list[str]) -> list[dict[str, Any]]:
    """The latest first."""
    records = list_facts(vault, Project(scope), everything=True, problems=problems)
    events = events_of(vault, scope, {record["id"] for record in records})
    facts = []
    for record in sorted(records, key=lambda record: record["date"])[::-1]:
        origins = [event["detail"] for event in events[record["id"]] if event["action"] in _ORIGINS]
        facts.append(
            {
                **{key: record[key] for key in ("id", "kind", "source", "status", "check", "date")},
                "text": clean(record["text"]),
                "note": clean(record["path"].rpartition("/")[2][:-3]),
                "anchors": [clean(anchor) for anchor in record["anchors"]],
                "evidence": shorten(clean(origins[-1]), 300) if origins else "",
            }
        )
    return facts


def _days(vault: Vault, scope: str, problems: list[str]) -> list[dict[str, Any]]:
    sessions = Counter(work.day for work in recent_work(vault, scope, _DAYS, problems))
    changes = Counter(event.day for event in log_events(vault, scope) if event.action not in ("audit", "archive"))
    days: dict[str, dict[str, Any]] = {
        day: {"day": day, "sessions": sessions[day], "changes": changes[day]}
        | {"runs": 0, "failed": 0, "tokens": 0, "cost": 0.0}
        for day in map(days_ago, reversed(range(_DAYS)))
    }
    for run in ingest_runs.read_runs(vault):
        own = [key for key in run.projects if key.partition("/")[0] == scope]
        if own and (day := days.get(local_day(run.time))):
            share = len(own) / len(run.projects)  # a run over several scopes has one bill
            day["runs"] += 1
            day["failed"] += run.result == "FAILED"
            day["tokens"] += round(run.tokens * share)
            day["cost"] += run.cost * share
    return list(days.values())
