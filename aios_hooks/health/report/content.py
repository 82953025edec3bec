"""What a scope's page shows, as plain values. All of its text has passed the redactor and the wall."""

import shlex
from collections import Counter
from collections.abc import Callable
from typing import Any

from aios_hooks.background import ingest_runs
from aios_hooks.formats.clock import today
from aios_hooks.formats.text import one_line, shorten
from aios_hooks.health.audit.run import audit, first_advice
from aios_hooks.health.report.week import Week
from aios_hooks.health.sessions import days_ago, local_day, recent_work
from aios_hooks.lint import link_graph
from aios_hooks.policy.screen import Screen
from aios_hooks.recall.show.listing import list_facts
from aios_hooks.recall.why import to_review
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.log import events_of, log_events
from aios_hooks.vault.vault import Vault

_DAYS = 56
_ORIGINS = ("append", "correct", "propose")
# The flags of `aios review` that settle each kind of waiting fact.
_VERDICTS = {
    "proposed": ("--accept", "--reject"),
    "disputed": ("--accept", "--reject"),
    "check": ("--accept", "--reject"),
    "stale": ("--confirm",),
}


def page_content(vault: Vault, scope: str, problems: list[str]) -> dict[str, Any]:
    screen = Screen(vault, scope)

    def clean(text: str) -> str:
        return one_line(screen.mask(text))  # a note edited by hand has passed neither

    graph = link_graph(vault, scope)
    numbers = {path: number for number, path in enumerate(graph)}
    graded = audit(vault, scope)
    advice = first_advice(graded["findings"])
    week = Week(vault, scope, clean)
    return {
        "scope": scope,
        "date": today(),
        "notes": [
            {"area": path.split("/")[1], "name": clean(_name(path)), "links": [numbers[x] for x in links]}
            for path, links in graph.items()
        ],
        "facts": _facts(vault, scope, clean, problems),
        "given": week.given(),
        "stops": week.stops(),
        "losses": week.losses(),
        "days": _days(vault, scope, problems),
        "queued": sum(len(digests.queued(vault, project)) for project in vault.projects(scope)),
        "audit": {
            **{key: graded[key] for key in ("score", "areas", "trend")},
            "findings": [{**x, "message": clean(x["message"]), "fix": clean(x["fix"])} for x in advice],
        },
        "problems": [clean(problem) for problem in dict.fromkeys(problems)],
    }


def _name(path: str) -> str:
    return path.split("/", 3)[3][:-3]


def _facts(vault: Vault, scope: str, clean: Callable[[str], str], problems: list[str]) -> list[dict[str, Any]]:
    """The latest first. `waits` says why a fact needs the user's verdict, and `forbids` is its enforced check."""
    records = list_facts(vault, Project(scope), everything=True, problems=problems)
    events = events_of(vault, scope, {record["id"] for record in records})
    reviews = {review["id"]: review for review in to_review(vault, Project(scope), [])}
    projects = {project.note: project for project in vault.projects(scope)}
    facts = []
    for record in sorted(records, key=lambda record: record["date"])[::-1]:
        origins = [event["detail"] for event in events[record["id"]] if event["action"] in _ORIGINS]
        review = reviews.get(record["id"], {})
        commands = _commands(record, review.get("review", ""), projects.get(record["path"], Project(scope)))
        facts.append(
            {
                **{key: record[key] for key in ("id", "kind", "source", "status", "check", "date")},
                "text": clean(record["text"]),
                "note": clean(record["path"].rpartition("/")[2][:-3]),
                "anchors": [clean(anchor) for anchor in record["anchors"]],
                "evidence": shorten(clean(origins[-1]), 300) if origins else "",
                "waits": clean(_why_waiting(review)),
                "forbids": clean(_patterns(record)) if _is_enforced(review) else "",
                "commands": [clean(command) for command in commands],
            }
        )
    return facts


def _patterns(record: dict[str, Any]) -> str:
    return " and ".join(record[key] for key in ("forbid_command", "forbid_text") if key in record)


def _is_enforced(review: dict[str, Any]) -> bool:
    """Whether a fact's check, if it has one, stops calls. One that nobody need review does."""
    return review.get("review") != "proposed" and review.get("forbids", {}).get("enforced", True)


def _why_waiting(review: dict[str, Any]) -> str:
    if not review:
        return ""
    if review["review"] == "check":
        return f"A model proposes to forbid {_patterns(review)}. Until you accept that, the rule only reminds."
    if review["review"] == "stale":
        return f"Stale: {review['reason']} ({', '.join(review['anchors'])})."
    return f"{review['review'].title()}: {review['reason']}."


def _commands(record: dict[str, Any], review: str, place: Project) -> list[str]:
    """What the user can do about a fact, from any folder. The one that corrects it is last, and lacks the new words."""
    if record["status"] not in ("current", "proposed"):
        return []
    verbs = [["review", flag] for flag in _VERDICTS.get(review, ())]
    if record["status"] == "current":
        verbs.append(["correct"])
    where = ("--project", place.key) if place.name else ("--scope", place.scope)
    return [shlex.join(["aios", *verb, record["id"], *where]) for verb in verbs]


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
