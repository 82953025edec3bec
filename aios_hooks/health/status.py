"""How the vault and the project at hand stand."""

from typing import Any

from aios_hooks.background import ingest_runs, problems
from aios_hooks.formats.clock import days_since
from aios_hooks.formats.text import count
from aios_hooks.health.hook_account import last_runs, last_session
from aios_hooks.recall.context.start import starting_context
from aios_hooks.recall.show.receipts import RECENT_DAYS, receipt_line, recent_use
from aios_hooks.recall.uncued import without_cues
from aios_hooks.vault import digests, layout
from aios_hooks.vault.facts import disputed_ids, read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_SUBAGENTS = {"LAUNCH": "running", "COMPLETE": "complete", "FAILED": "failed"}


def status(vault: Vault, here: Project | None, projects: list[Project], *, short: bool = False) -> dict[str, Any]:
    """The report on these projects. With `short`, it has only what `short_line` needs: a client asks for that often."""
    wrong = [f"{layout.SETTINGS} has an unknown setting: {key}." for key in vault.settings()["unknown"]]
    rows = [_project(vault, project, wrong) for project in projects]
    if not short:
        for row, project in zip(rows, projects, strict=True):
            bare = {fact.id for fact in without_cues(vault, project)}
            row["without_cues"] = len(bare)
            if project is here:
                row["hard_to_recall"] = len(bare.difference(starting_context(vault, project).fact_ids))
    return {
        "vault": vault.root,
        "project": here.key if here else None,
        "projects": rows,
        "hooks": last_runs(vault, here) if here else [],
        "last_session": last_session(vault, here) if here else None,
        "receipts": recent_use(vault, here) if here and not short else None,
        "problems": list(dict.fromkeys(wrong + problems.untold())),
    }


def status_lines(report: dict[str, Any]) -> list[str]:
    lines = [f"Vault: {report['vault']}", *map(_project_line, report["projects"])]
    if report["project"] and (bare := report["projects"][0].get("hard_to_recall")):
        lines.append(f"Not loaded at a start, and without cues for a prompt: {count(bare, 'fact')}. Use /aios-ingest.")
    if not report["project"]:
        lines.append("This folder is not a wired repo. `aios wire REPO` connects one.")
    if report["receipts"]:
        lines += _receipt_lines(report["receipts"])
    if report["last_session"]:
        lines += _session_lines(report["last_session"])
    lines += [f"  {run['hook']:<15} {run['time']}  {run['did']}" for run in report["hooks"]]
    return lines + [f"Problem: {problem}" for problem in report["problems"]]


def short_line(report: dict[str, Any]) -> str:
    """The report in one line, for a client's status line."""
    parts = [f"AIOS {_project_line(report['projects'][0])}"]
    if report["last_session"]:
        parts.append(f"~{report['last_session']['tokens']:,} tokens")
    if report["problems"]:
        parts.append(f"{count(len(report['problems']), 'problem')} (aios status)")
    return ", ".join(parts)


def _receipt_lines(use: dict[str, Any]) -> list[str]:
    if not (use["starts"] or use["latest"]):
        return []
    summary = (
        f"In the last {RECENT_DAYS} days, memory was given at {count(use['starts'], 'start')}, "
        f"and {count(use['called_for'], 'time')} when the work called for it."
    )
    if use["stops"]:
        summary += f" Your rules stopped {count(use['stops'], 'call')}."
    return [summary, *(f"  {receipt_line(receipt)} ({', '.join(receipt['ids'])})" for receipt in use["latest"])]


def _session_lines(session: dict[str, Any]) -> list[str]:
    summary = (
        f"Last session: about {count(session['tokens'], 'token')} added, "
        f"{count(session['files_changed'], 'file')} changed"
    )
    if session["subagents"]:
        states = [f"{number} {_SUBAGENTS[state]}" for state, number in session["subagents"].items()]
        summary += f"; subagents: {', '.join(states)}"
    return [summary, f"  {'trail':<15} {session['trail']}"]


def _project_line(row: dict[str, Any]) -> str:
    parts = [count(row["facts"], "fact")]
    if row["needs_ingest"]:
        oldest = f" (the oldest for {count(row['queue_days'], 'day')})" if row["queue_days"] else ""
        parts.append(f"{count(row['queued'], 'digest')} waiting{oldest}")
    if waiting := row["to_review"]:
        parts.append(f"{waiting} to review")
    return f"{row['project']}: {', '.join(parts)}"


def _project(vault: Vault, project: Project, wrong: list[str]) -> dict[str, Any]:
    facts = read_facts(vault, project, everything=True, problems=wrong)
    statuses = [fact.status for fact in facts]
    disputed = disputed_ids(facts)
    queue = ingest_runs.waiting(vault, project)
    return {
        "project": project.key,
        "facts": statuses.count("current"),
        "proposed": statuses.count("proposed"),
        "disputed": len(disputed),
        "to_review": len(disputed | {fact.id for fact in facts if fact.awaits_verdict}),
        "queued": len(queue),
        "needs_ingest": bool(ingest_runs.waiting_for_user(vault, project)),
        "queue_days": days_since(digests.session_name(queue[0])) if queue else 0,
    }
