"""What a routine starts from: a scope's priorities, recent work, open threads and repeated work."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from aios_hooks.background.ingest_runs import waiting, waiting_for_user
from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import days_since
from aios_hooks.formats.digest import Turn
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.note import Note
from aios_hooks.formats.text import both_ends, count, shorten
from aios_hooks.health.repeats import repeats
from aios_hooks.health.reviews import reviews
from aios_hooks.health.sessions import DaysWork, days_ago, local_day, recent_work
from aios_hooks.policy.screen import Screen
from aios_hooks.recall.context.left_off import Handoff, branches
from aios_hooks.recall.show.fence import fenced, inert
from aios_hooks.recall.show.labels import DOUBTS, check_facts
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from aios_hooks.words.retired import retired_facts

# Open threads and repeated work are looked for this far back, however short the period.
_LOOK_BACK_DAYS = 28
_MAX_WORK, _MAX_FACTS, _MAX_REPEATS = 30, 40, 10


def activity(vault: Vault, scope: str, days: int, problems: list[str]) -> dict[str, Any]:
    first, mask = days_ago(days - 1), Screen(vault, scope).mask
    work = _without_retired(vault, scope, recent_work(vault, scope, max(days, _LOOK_BACK_DAYS), problems))
    facts = read_facts(vault, Project(scope), everything=True, problems=problems)
    current = [fact for fact in facts if fact.is_current]
    priorities = vault.scope_note(scope, "priorities")
    written = reviews(vault, scope)
    recorded = [x for x in current if x.kind != "todo" and x.date >= first and x.path != priorities]
    todos = [fact for fact in current if fact.kind == "todo"]
    checks: dict[str, str] = {}
    for project in vault.projects(scope):
        checks.update(check_facts(vault, project, [fact for fact in recorded + todos if fact.path == project.note]))
    return {
        "scope": scope,
        "from": first,
        "to": days_ago(0),
        "priorities": [mask(x) for x in _prose(vault, priorities) + [x.text for x in current if x.path == priorities]],
        "work": _by_day([each for each in work if each.day >= first]),
        "recorded": [_fact(fact, mask, checks) for fact in recorded],
        "todos": [_fact(fact, mask, checks) for fact in todos],
        "left_off": _left_off(vault, scope, work),
        "repeated": repeats(work),
        "queued": sum(len(waiting(vault, project)) for project in vault.projects(scope)),
        "needs_ingest": any(waiting_for_user(vault, project) for project in vault.projects(scope)),
        "proposed": sum(fact.is_proposed for fact in facts),
        "last_review": written[max(written)] if written else None,
    }


def activity_text(report: dict[str, Any]) -> str:
    """Bounded, and fenced as data, since a model reads it."""
    todos = sorted(report["todos"], key=lambda fact: fact["date"])
    if len(todos) > _MAX_FACTS:  # the oldest are the likeliest to be dead, and the newest to be urgent
        todos = todos[: _MAX_FACTS // 4] + todos[-_MAX_FACTS * 3 // 4 :]
    recorded = sorted(report["recorded"], key=lambda fact: fact["date"])[-_MAX_FACTS:]
    sections = {
        "Priorities": [shorten(text, 400) for text in report["priorities"][:20]] or ["None are written."],
        "Work": [*_left_out(report, "work", _MAX_WORK), *map(_work_line, report["work"][-_MAX_WORK:])]
        or ["No agent session in this period."],
        "Recorded": [*_left_out(report, "recorded", _MAX_FACTS), *map(_fact_line, recorded)],
        "Open threads": [
            *map(_left_off_line, report["left_off"][-_MAX_WORK:]),
            *map(_fact_line, todos),
            *_left_out(report, "todos", _MAX_FACTS),
        ],
        "Repeated": [
            f"{x['times']} times, last {x['last']}, in {', '.join(x['projects'])}, {x['kind']}: "
            + shorten(x["text"], 200)
            for x in report["repeated"][:_MAX_REPEATS]
        ],
        "Waiting": list(_waiting(report)),
    }
    lines = []
    for title, rows in sections.items():
        lines += [f"## {title}", *(f"- {inert(row)}" for row in rows)] if rows else []
    return f"Scope {report['scope']}, {report['from']} to {report['to']}.\n{fenced(lines)}"


def _without_retired(vault: Vault, scope: str, work: list[DaysWork]) -> list[DaysWork]:
    """An excerpt must not bring back what has since been corrected or forgotten."""
    retired = retired_facts(vault, scope)

    def cleared(turn: Turn) -> Turn:
        # A commit did happen, even if its subject repeats the todo that it closed.
        entries = [(label, text) for label, text in turn.entries if label == "commit" or not retired.found_in(text)]
        return Turn(turn.id, turn.time, turn.branch, entries)

    return [replace(each, turns=[cleared(turn) for turn in each.turns]) for each in work]


def _prose(vault: Vault, path: str) -> list[str]:
    try:
        return [text for _, text in Note(vault.read(path), path).prose]
    except AiosError:
        return []  # reading its facts has reported it


def _by_day(work: list[DaysWork]) -> list[dict[str, Any]]:
    groups: dict[tuple[str, str], list[DaysWork]] = {}
    for each in work:
        groups.setdefault((each.day, each.project), []).append(each)
    return [
        {
            "day": day,
            "project": project,
            "sessions": len(group),
            "asked": list(dict.fromkeys(text for each in group for text in each.texts("user"))),
            "commits": list(dict.fromkeys(text for each in group for text in each.texts("commit"))),
        }
        for (day, project), group in sorted(groups.items())
    ]


def _left_off(vault: Vault, scope: str, work: list[DaysWork]) -> list[dict[str, str]]:
    """How each project's latest work ended, and the open work on its other branches. Oldest first."""
    ended = []
    for name in dict.fromkeys(each.project for each in work):
        by_branch: dict[str, list[Turn]] = {}
        for turn in (turn for each in work if each.project == name for turn in each.turns):
            by_branch.setdefault(turn.branch, []).append(turn)
        *others, latest = sorted(map(Handoff, by_branch.values()), key=lambda x: (x.has_work, x.last.time))
        _, existing = branches(vault.project(scope, name))
        still_open = [x for x in others if x.is_open and (x.last.branch in existing or not existing)]
        ended += [(name, handoff) for handoff in (*still_open, latest)]
    return [
        {
            "project": name,
            "day": local_day(handoff.last.time),
            "branch": handoff.last.branch,
            "uncommitted": "; ".join(handoff.uncommitted("changed") + handoff.uncommitted("new")),
            "closing": handoff.closing,
        }
        for name, handoff in sorted(ended, key=lambda pair: pair[1].last.time)
    ]


def _fact(fact: Fact, mask: Callable[[str], str], checks: dict[str, str]) -> dict[str, str]:
    note, check = fact.path.rpartition("/")[2].removesuffix(".md"), checks.get(fact.id, "none")
    return {"id": fact.id, "kind": fact.kind, "text": mask(fact.text), "date": fact.date, "note": note, "check": check}


def _fact_line(fact: dict[str, str]) -> str:
    age = f", {count(days_since(fact['date']), 'day')} old" if fact["date"] and fact["kind"] == "todo" else ""
    doubt = f", {DOUBTS[fact['check']]}" if fact["check"] in DOUBTS else ""
    return f"{fact['kind']} in {fact['note']}: {shorten(fact['text'], 240)} [{fact['id']}{age}{doubt}]"


def _work_line(row: dict[str, Any]) -> str:
    parts = [f"{row['day']} {row['project']}, {count(row['sessions'], 'session')}"]
    for word, texts, shown in (("asked", row["asked"], 3), ("committed", row["commits"], 6)):
        if texts:
            more = f" | and {len(texts) - shown} earlier" if len(texts) > shown else ""
            parts.append(f"{word}: {' | '.join(shorten(text, 100) for text in texts[-shown:])}{more}")
    return "; ".join(parts)


def _left_off_line(row: dict[str, str]) -> str:
    parts = [f"{row['project']} was left on {row['day']}" + (f", on branch {row['branch']}" if row["branch"] else "")]
    parts += [f"{key}: {both_ends(row[key], 300)}" for key in ("uncommitted", "closing") if row[key]]
    return "; ".join(parts)


def _left_out(report: dict[str, Any], key: str, shown: int) -> list[str]:
    return [f"({len(report[key]) - shown:,} more are left out; --json has all.)"] if len(report[key]) > shown else []


def _waiting(report: dict[str, Any]) -> Iterator[str]:
    if report["needs_ingest"]:
        yield f"{count(report['queued'], 'digest')} to ingest: /aios-ingest"
    if report["proposed"]:
        yield f"{count(report['proposed'], 'proposed fact')} to accept or reject: aios review"
    if path := report["last_review"]:
        yield f"The last weekly review was {count(days_since(path.rpartition('/')[2]), 'day')} ago: {path}"
