"""Search: the passages of one scope's notes that answer a query, best first."""

import sqlite3

from aios_hooks.errors import AiosError
from aios_hooks.recall.search.in_precedents import commit_hits, precedent_keys
from aios_hooks.recall.search.index import is_as_indexed, with_index, with_own_index, with_recent_index
from aios_hooks.recall.search.query import Query
from aios_hooks.recall.search.ranking import (
    Hit,
    candidates,
    knows_most_terms,
    rank,
    stored_fact,
    term_weights,
    weights_with,
)
from aios_hooks.recall.show.labels import check_facts
from aios_hooks.recall.show.listing import fact_record
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from aios_hooks.words.retired import RetiredFacts

_RECORDS = ("AIOS/Queue/", "AIOS/Archive/", "AIOS/Projects/")


def search(
    vault: Vault,
    project: Project,
    query: str,
    limit: int = 10,
    *,
    everything: bool = False,
    in_repo: bool = False,
    only: "Iterable[str] | None" = None,
    problems: list[str] | None = None,
) -> "list[dict[str, Any]]":
    """Each has `path`, `text` and `score`, and a fact has the keys of `fact_record` too. A source that has been
    corrected has `corrections`, a list of such records. A precedent has its id as `precedent`, `from`, and the ids of
    what came `later`.

    All of the project's scope is searched, or `only` the given notes and folders in it. `everything` takes in facts
    that are not current. Notes that cannot be read are passed over, and named in `problems`. `in_repo` takes in the
    checkout's instruction files and decision records.
    """
    asked = Query(query)
    allowed = None if only is None else _within(list(only))
    if not asked.terms or limit < 1:
        return []

    from_repo = commit_hits(vault, project, asked) if not allowed or allowed(project.note) else []
    if in_repo and project.checkout:
        from aios_hooks.recall.search.in_repo import repo_hits

        from_repo += repo_hits(project.checkout, asked)

    def ask(database: sqlite3.Connection) -> list[Hit]:
        weights = term_weights(database, asked)
        hits = candidates(database, list(weights), limit, everything=everything) if weights else []
        if from_repo:
            hits += from_repo
            weights = weights_with(from_repo, asked, weights)
        if not everything and not all(hit.fact for hit in hits) and (echoes := _echoes(database, hits)):
            return _without_echoes(rank(hits, asked, weights), echoes, asked, weights, limit)
        return rank(hits, asked, weights)[:limit]

    def ask_if_sure(database: sqlite3.Connection) -> list[Hit]:
        """No hits if a note that was just edited could hold the words that the index lacks, or is itself a hit."""
        hits = ask(database) if knows_most_terms(database, asked) else []
        in_vault = {hit.path for hit in hits if hit not in from_repo}
        return hits if all(is_as_indexed(vault, database, path) for path in in_vault) else []

    problems = [] if problems is None else problems
    if allowed:
        hits = with_own_index(vault, project.scope, allowed, ask, problems)
    else:
        hits = with_recent_index(vault, project.scope, ask_if_sure) or with_index(vault, project.scope, ask, problems)
    checks = _checks(vault, project, hits)
    records = []
    for hit in hits:
        own_keys = _keys_by_kind(vault, project, hit, checks)
        if own_keys is None:
            continue
        record = {"path": hit.path, "text": hit.text, "score": hit.score} | own_keys
        if hit.path.startswith("AIOS/Sources/"):
            record |= _corrections(vault, hit.path, allowed, problems)
        records.append(record)
    return records


def _keys_by_kind(vault: Vault, project: Project, hit: Hit, checks: dict[str, str]) -> "dict[str, Any] | None":
    """What a hit's record gains by being a fact or a precedent. None for a precedent that may not be quoted."""
    if hit.fact:
        return fact_record(hit.fact, checks.get(hit.fact.id, "none"), vault.people)
    return precedent_keys(vault, project, hit)


def _within(paths: list[str]) -> "Callable[[str], bool]":
    notes, folders = set(paths), tuple(path.rstrip("/") + "/" for path in paths)
    return lambda path: path in notes or path.startswith(folders)


def _corrections(
    vault: Vault, source: str, allowed: "Callable[[str], bool] | None", problems: list[str]
) -> "dict[str, Any]":
    from aios_hooks.redact.redactor import redact
    from aios_hooks.vault.corrections import corrections_of

    try:
        facts = [fact for fact in corrections_of(vault, source) if vault.is_direct(fact.path)]
    except AiosError as error:
        problems.append(f"{source} may have corrections that are not shown: {error}")
        return {}
    records = [fact_record(x, "none") | {"text": redact(x.text)} for x in facts if not allowed or allowed(x.path)]
    return {"corrections": records} if records else {}


def _echoes(database: sqlite3.Connection, hits: list[Hit]) -> "RetiredFacts | None":
    rows = database.execute(
        "SELECT terms, fact, text, path FROM parts CROSS JOIN words ON words.rowid = id WHERE status != 'current'"
    )
    held = set("".join(line for hit in hits if not hit.fact for line in hit.terms).split())
    # Most have too little in common with any hit to be worth a closer look.
    claims = ((set(terms.split()), row) for terms, *row in rows)
    retired = [stored_fact(*row) for terms, row in claims if 4 * len(terms & held) >= len(terms)]
    if not retired:
        return None
    from aios_hooks.words.retired import RetiredFacts
    from aios_hooks.words.terms import terms_of

    replacements = []
    for fact_id in filter(None, (fact.successor for fact in retired)):
        found = database.execute(
            "SELECT fact, text, path FROM parts JOIN words ON words.rowid = id "
            "WHERE words.label MATCH ? AND fact != '' AND status = 'current'",
            (f'"{terms_of(fact_id)}"',),
        )
        replacements += [stored_fact(*row) for row in found]
    return RetiredFacts(retired, replacements)


def _without_echoes(
    hits: list[Hit], echoes: "RetiredFacts", query: Query, weights: dict[str, float], limit: int
) -> list[Hit]:
    """Only what would be shown is examined. Once a block is taken out, another may be shown in its place."""
    examined: set[Hit] = set()
    while waiting := [hit for hit in hits[:limit] if not hit.fact and hit not in examined]:
        examined.update(waiting)
        for hit in waiting:
            record = hit.path.startswith(_RECORDS)
            kept = [at for at, block in enumerate(hit.blocks) if not echoes.found_in(block, record=record)]
            hit.blocks, hit.terms = [hit.blocks[at] for at in kept], [hit.terms[at] for at in kept]
        hits = rank([hit for hit in hits if hit.blocks], query, weights)
    return hits[:limit]


def _checks(vault: Vault, project: Project, hits: list[Hit]) -> dict[str, str]:
    """Each fact is checked against its own project's code."""
    facts = [hit.fact for hit in hits if hit.fact and hit.fact.anchor_tokens and hit.path.startswith("AIOS/Projects/")]
    checks: dict[str, str] = {}
    for path in {fact.path for fact in facts}:
        owner = project if path == project.note else vault.project(project.scope, path.rpartition("/")[2][:-3])
        checks.update(check_facts(vault, owner, [fact for fact in facts if fact.path == path]))
    return checks
