"""An audit as plain values, and as text."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from aios_hooks.formats.clock import today
from aios_hooks.formats.text import one_line
from aios_hooks.health.audit.evidence import gather
from aios_hooks.health.audit.rubric import Item, grade
from aios_hooks.health.audit.skills import MAX_RATING
from aios_hooks.health.audit.trend import saved_scores
from aios_hooks.vault.vault import Vault


def audit(vault: Vault, scope: str) -> dict[str, Any]:
    """`findings` are the weaknesses: optional features last, and otherwise by `points`."""
    evidence = gather(vault, scope)
    graded = grade(evidence)
    items = [(area, item) for area, each in graded.items() for item in each]
    weak = [(area, item) for area, item in items if item.score < item.max]
    weak.sort(key=lambda pair: (pair[1].optional, pair[1].score - pair[1].max))
    findings = [_finding(area, item) for area, item in weak]
    if evidence.stale_facts:
        findings.insert(0, _stale_finding(evidence.stale_facts))
    return {
        "scope": scope,
        "score": sum(item.score for _, item in items),
        "areas": {
            area: {"score": sum(x.score for x in each), "max": sum(x.max for x in each)}
            for area, each in graded.items()
        },
        "rubric": [
            {"area": area, "name": x.name, "score": x.score, "max": x.max, "message": x.message} for area, x in items
        ],
        "skills": [asdict(skill) for skill in evidence.skills],
        "findings": findings,
        "trend": saved_scores(vault, scope),
    }


def _finding(area: str, item: Item) -> dict[str, Any]:
    return {"area": area, "name": item.name, "points": item.max - item.score, "message": item.message, "fix": item.fix}


def _stale_finding(number: int) -> dict[str, Any]:
    """A wrong fact does more harm than a missing one. It costs no points, since only this machine has the code."""
    said = f"Facts whose code has changed or gone since they were recorded: {number:,}."
    return _finding("connections", Item("stale", 0, 0, said, "Run `aios review` to confirm or correct them."))


def first_advice(findings: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The first three findings that call for different steps."""
    by_fix: dict[str, dict[str, Any]] = {}
    for finding in findings:
        by_fix.setdefault(finding["fix"], finding)
    return list(by_fix.values())[:3]


def audit_lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"Scope {report['scope']}: {report['score']}/100"
    if report["findings"]:
        yield "\nWhat would help most"
    for number, finding in enumerate(first_advice(report["findings"]), 1):
        yield f"  {number}. {one_line(finding['message'])}\n     {one_line(finding['fix'])}"
    for name, area in report["areas"].items():
        yield f"\n{name.title()} {area['score']}/{area['max']}"
        for item in report["rubric"]:
            if item["area"] == name:
                yield f"  {item['score']:>2}/{item['max']:<2}  {item['name']:<10}  {one_line(item['message'])}"
    if report["skills"]:
        yield "\nSkills"
    for skill in report["skills"]:
        faults = f": {' '.join(skill['faults'])}" if skill["faults"] else ""
        yield f"  {skill['rating']:>2}/{MAX_RATING:<2}  {one_line(skill['name'] + faults)}"
    earlier = [each for each in report["trend"] if each["date"] < today()][-6:]
    if earlier:
        scores = ", ".join(f"{each['score']} on {each['date']}" for each in earlier)
        yield f"\nTrend: {scores}, {report['score']} today ({report['score'] - earlier[-1]['score']:+})."
    else:
        yield "\nTrend: no earlier day's score is kept." + ("" if report["trend"] else " `--save` keeps today's.")
