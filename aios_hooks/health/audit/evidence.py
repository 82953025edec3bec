"""Counting what a scope really holds. Stubs and copies count for nothing, and one day's burst for little."""

from collections import Counter
from dataclasses import dataclass

from aios_hooks.anchors.stale import STALE
from aios_hooks.background.chosen_engine import is_automatic
from aios_hooks.connections.references import references
from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import days_since
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.note import Note
from aios_hooks.health.audit.skills import SkillRating, rate_skills
from aios_hooks.health.reviews import reviews
from aios_hooks.health.sessions import recent_work
from aios_hooks.lint import link_graph, lint
from aios_hooks.lint.survey import area_of
from aios_hooks.recall.show.listing import check_each
from aios_hooks.repo.git import git
from aios_hooks.vault import digests
from aios_hooks.vault.facts import disputed_ids, read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from aios_hooks.words.likeness import content_words, group_alike

PROFILES = ("identity", "style", "priorities", "domain")
FACTS_A_DAY = 5
# How many different words of content a text needs before it says something.
_FACT_WORDS, _PROFILE_WORDS, _NOTE_WORDS = 3, 6, 15
_SAME = 0.5
_MAX_NOTES = 200
# The other rules go by this machine's checkouts and file times, which a clone does not share.
_LINT_RULES = ("broken-link", "cross-scope-link", "duplicate", "gap", "orphan", "schema-drift")


@dataclass(frozen=True)
class Evidence:
    """`stale_facts` and `learns_by_itself` are true of this machine alone, so they shape the advice and no score."""

    profiles: list[str]
    paced_facts: int
    kinds: Counter[str]
    anchored_facts: int
    enforced_rules: int
    awaiting_verdict: int
    stale_facts: int
    learns_by_itself: bool
    linked_notes: int
    lint_findings: int
    projects: int
    known_projects: int
    cited_sources: int
    connections: int
    skills: list[SkillRating]
    active_days: int
    has_ingested: bool
    queue_days: int
    reviewed_weeks: int
    priorities_days: int | None


def gather(vault: Vault, scope: str) -> Evidence:
    standing = [fact for fact in read_facts(vault, Project(scope), everything=True, problems=[]) if not fact.retired]
    facts = [fact for fact in standing if fact.is_current]
    profile_paths = {vault.scope_note(scope, name): name for name in PROFILES}
    profiles = [profile_paths[path] for path in _substantial(vault, list(profile_paths), _PROFILE_WORDS)]
    distinct = _distinct([fact for fact in facts if fact.kind != "todo" and fact.path not in profile_paths])
    graph, written = link_graph(vault, scope), reviews(vault, scope)
    linked = [
        path for path, links in graph.items() if links and area_of(path) == "Wiki" and path not in written.values()
    ]
    notes = _substantial(vault, linked, _NOTE_WORDS)
    cited = sorted({target for path in notes for target in graph[path] if area_of(target) == "Sources"})
    wired = {Project(scope, row.name).note for row in vault.repos if row.scope == scope}
    per_note = Counter(fact.path for fact in distinct)
    projects = vault.projects(scope)
    oldest = [digests.session_name(path) for project in projects for path in digests.queued(vault, project)[:1]]
    latest = [digests.session_name(path) for project in projects for path in digests.archived(vault, project, 1)]
    recent = _substantial(vault, [path for day, path in written.items() if days_since(day) < 28], _NOTE_WORDS)
    return Evidence(
        profiles=profiles,
        paced_facts=_paced_count(distinct),
        kinds=Counter(fact.kind for fact in distinct),
        anchored_facts=sum(bool(fact.anchor_tokens) for fact in facts),
        enforced_rules=sum(fact.has_check and not fact.check_is_proposed for fact in facts),
        awaiting_verdict=_awaiting_verdict(standing),
        stale_facts=sum(check in STALE for check in check_each(vault, Project(scope), facts).values()),
        learns_by_itself=any(is_automatic(vault, project) for project in projects),
        linked_notes=len(notes),
        lint_findings=sum(finding.rule in _LINT_RULES for finding in lint(vault, scope)),
        projects=len(wired),
        known_projects=sum(per_note[note] >= 3 for note in wired),
        cited_sources=len(_substantial(vault, cited, _NOTE_WORDS)),
        connections=len(_services(vault, scope)),
        skills=rate_skills(vault),
        active_days=len({work.day for work in recent_work(vault, scope, 28, [])}),
        has_ingested=any(days_since(name) < 28 for name in latest),
        queue_days=max(map(days_since, oldest), default=0),
        reviewed_weeks=len({days_since(day) // 7 for day, path in written.items() if path in recent}),
        priorities_days=_days_unchanged(vault, vault.scope_note(scope, "priorities")),
    )


def _distinct(facts: list[Fact]) -> list[Fact]:
    worded = [(fact, content_words(fact.text)) for fact in sorted(facts, key=lambda fact: (fact.date, fact.id))]
    groups = group_alike([pair for pair in worded if len(pair[1]) >= _FACT_WORDS], lambda pair: pair[1], _SAME)
    return [group[0][0] for group in groups]


def _paced_count(facts: list[Fact]) -> int:
    """How many facts there are, counting a few from each day. Facts typed by hand have no date, and are one day."""
    return sum(min(number, FACTS_A_DAY) for number in Counter(fact.date for fact in facts).values())


def _awaiting_verdict(facts: list[Fact]) -> int:
    disputed = disputed_ids(facts)
    return sum(fact.is_proposed or fact.check_is_proposed or fact.id in disputed for fact in facts)


def _substantial(vault: Vault, paths: list[str], words: int) -> list[str]:
    """Those that say something, and not what an earlier one says."""
    worded = [(path, content_words(_body(vault, path))) for path in paths[:_MAX_NOTES]]
    groups = group_alike([pair for pair in worded if len(pair[1]) >= words], lambda pair: pair[1], _SAME)
    return [group[0][0] for group in groups]


def _body(vault: Vault, path: str) -> str:
    """Without the header, the headings and the provenance, which a template or AIOS wrote."""
    try:
        note = Note(vault.read_start(path, 20_000), path)
    except AiosError:
        return ""
    return " ".join([text for _, text in note.prose] + [fact.text for fact in note.facts if not fact.retired])


def _services(vault: Vault, scope: str) -> set[str]:
    """Two references to one address are one connection."""
    try:
        return {each.connection.base_url for each in references(vault, scope) if each.connection}
    except AiosError:
        return set()


def _days_unchanged(vault: Vault, path: str) -> int | None:
    day = (git(vault.root, "log", "-1", "--format=%as", "--", path, timeout=30) or "").strip()
    return days_since(day) if day else None
