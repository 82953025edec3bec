"""The rubric: four areas of 25 points. Most go to a memory that works, and few to features that a user may not need."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from aios_hooks.formats.text import count
from aios_hooks.health.audit.evidence import FACTS_A_DAY, PROFILES, Evidence
from aios_hooks.health.audit.skills import MAX_RATING

_WIRE = "Run `aios wire REPO`, and work there as usual."


@dataclass(frozen=True)
class Item:
    """An `optional` item is advised only after all the others."""

    name: str
    score: int
    max: int
    message: str
    fix: str
    optional: bool = False


def grade(evidence: Evidence) -> dict[str, list[Item]]:
    return {
        "context": [_facts(evidence), *_optional(_written_context(evidence))],
        "connections": [*_ties_to_code(evidence), *_optional(_ties_to_outside(evidence))],
        "capabilities": [*_guidance(evidence), *_optional(_skill(evidence))],
        "cadence": [_sessions(evidence), _ingest(evidence), _verdicts(evidence), *_optional(_routines(evidence))],
    }


def _optional(items: Iterator[Item]) -> list[Item]:
    return [replace(item, optional=True) for item in items]


def _toward(name: str, points: int, found: int, target: int, what: str, fix: str) -> Item:
    """Points in proportion, rounded down."""
    return Item(name, points * min(found, target) // target, points, f"{what}: {found:,}; full marks at {target}.", fix)


def _way_to_learn(evidence: Evidence, otherwise: str) -> str:
    """Whatever keeps this memory from learning by itself comes before any other advice on what it lacks."""
    if not evidence.projects:
        return _WIRE
    if not evidence.learns_by_itself:
        return "Let a model keep facts after each session: `aios engine NAME --auto`. Or run /aios-ingest yourself."
    return otherwise


def _facts(evidence: Evidence) -> Item:
    what = f"Distinct facts, counting {FACTS_A_DAY} a day at most"
    fix = _way_to_learn(evidence, 'They will come as you work. To add one, tell an agent "remember that…".')
    return _toward("facts", 16, evidence.paced_facts, 20, what, fix)


def _written_context(evidence: Evidence) -> Iterator[Item]:
    missing = [name for name in PROFILES if name not in evidence.profiles]
    said = f"Profiles that are unwritten or too thin: {', '.join(missing)}." if missing else "Every profile is written."
    yield Item("profiles", len(evidence.profiles), 4, said, "Run /aios-bootstrap.")
    what, fix = "Distinct wiki notes that link to another note", "In the vault, run /wiki-ingest on a source."
    yield _toward("wiki", 2, evidence.linked_notes, 4, what, fix)
    yield _tidiness(evidence)


def _tidiness(evidence: Evidence) -> Item:
    """An empty vault is tidy too, but has earned nothing."""
    earned = min(3, (evidence.paced_facts + evidence.linked_notes) // 5)
    if faults := evidence.lint_findings:
        said = f"Faults in links, headers or duplicates: {faults:,}."
        return Item("tidiness", max(0, earned - (faults + 1) // 2), 3, said, "Run `aios lint`.")
    said = "Lint finds no fault." if earned == 3 else "Lint finds no fault, but has little to read."
    return Item("tidiness", earned, 3, said, "Go on working.")


def _ties_to_code(evidence: Evidence) -> Iterator[Item]:
    yield _toward("repos", 6, evidence.projects, 1, "Wired repos", _WIRE)
    said = f"Wired projects with three facts or more: {evidence.known_projects} of {evidence.projects}."
    fix = _way_to_learn(evidence, "Run /aios-ingest in those that have fewer, or `aios unwire` them if they are over.")
    yield Item("coverage", 8 * evidence.known_projects // max(evidence.projects, 1), 8, said, fix)
    fix = "Tie a fact to its file, so that it is checked against it: `aios correct ID TEXT --anchor FILE`."
    yield _toward("anchors", 8, evidence.anchored_facts, 5, "Facts anchored to code", fix)


def _ties_to_outside(evidence: Evidence) -> Iterator[Item]:
    what, fix = "Sources that a wiki note cites", "Run `aios source add FILE`, then /wiki-ingest in the vault."
    yield _toward("sources", 1, evidence.cited_sources, 1, what, fix)
    what, fix = "Connections with a valid reference", "In the vault, run /aios-connect for your calendar or tracker."
    yield _toward("services", 2, evidence.connections, 1, what, fix)


def _guidance(evidence: Evidence) -> Iterator[Item]:
    fix = _way_to_learn(evidence, 'When you correct an agent twice, tell it "from now on…".')
    yield _toward("rules", 10, evidence.kinds["rule"], 3, "Rules that agents are given", fix)
    fix = _way_to_learn(evidence, "Tell an agent why you chose as you did, or use /aios-decide.")
    yield _toward("decisions", 5, evidence.kinds["decision"], 3, "Recorded decisions", fix)
    fix = "Give a rule a check: `aios correct ID TEXT --forbid-command WORDS`, or `--forbid-text REGEX`."
    checks = _toward("checks", 5, evidence.enforced_rules, 1, "Rules that the guard enforces", fix)
    yield replace(checks, optional=not evidence.kinds["rule"])


def _skill(evidence: Evidence) -> Iterator[Item]:
    best = max(evidence.skills, key=lambda skill: skill.rating, default=None)
    if best is None:
        fix = "In the vault, run /levelup to find work that is worth a skill."
        yield Item("skills", 0, MAX_RATING, "There is no skill of your own.", fix)
    else:
        said = f"Your best skill, {best.name}, is rated {best.rating} of {MAX_RATING}."
        yield Item("skills", best.rating, MAX_RATING, said, " ".join(best.faults[:1]))


def _sessions(evidence: Evidence) -> Item:
    """Working on more days is no advice, but none at all suggests that the hooks do not run."""
    what, fix = "Days with an agent session in four weeks", "Work in a wired repo. If you do, run `aios doctor`."
    return replace(_toward("sessions", 8, evidence.active_days, 8, what, fix), optional=evidence.active_days > 0)


def _ingest(evidence: Evidence) -> Item:
    fix = _way_to_learn(evidence, "Run `aios ingest`. If it fails, `aios doctor` says why.")
    if not evidence.has_ingested:
        return Item("ingest", 0, 9, "No session of the last four weeks has been ingested.", fix)
    if evidence.queue_days <= 2:
        return Item("ingest", 9, 9, "Ingest is up to date.", fix)
    said = f"The oldest queued digest has waited {count(evidence.queue_days, 'day')}; full marks at 2 or fewer."
    return Item("ingest", 4 if evidence.queue_days <= 7 else 0, 9, said, fix)


def _verdicts(evidence: Evidence) -> Item:
    if waiting := evidence.awaiting_verdict:
        said = f"Facts and checks that wait for your verdict: {waiting:,}."
        return Item("verdicts", max(0, 5 - waiting), 5, said, "Run `aios review`.")
    if not evidence.paced_facts:
        return Item("verdicts", 0, 5, "There is no fact to keep up yet.", _way_to_learn(evidence, "Go on working."))
    return Item("verdicts", 5, 5, "Nothing waits for your verdict.", "")


def _routines(evidence: Evidence) -> Iterator[Item]:
    what, fix = "Weeks of the last four with a review", "In the vault, run /weekly-review."
    yield _toward("reviews", 2, evidence.reviewed_weeks, 2, what, fix)
    days = evidence.priorities_days
    if "priorities" not in evidence.profiles or days is None:
        yield Item("priorities", 0, 1, "No priorities are recorded.", "Run /aios-bootstrap.")
    else:
        said = f"The priorities last changed {count(days, 'day')} ago; full marks within 30."
        yield Item("priorities", int(days <= 30), 1, said, "Update them in /close-day.")
