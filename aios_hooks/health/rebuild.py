"""Making all derived state anew from the Markdown, and proving that a clone gives the same answers."""

import os
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from aios_hooks import machine
from aios_hooks.drift.refresh import refresh_outdated
from aios_hooks.formats.text import count, one_line, shorten
from aios_hooks.gateway.store.transaction import locked
from aios_hooks.recall.context.start import build_context
from aios_hooks.recall.places.index import PlaceIndex
from aios_hooks.recall.precedents.building import refresh_precedents
from aios_hooks.recall.search.index import index_fingerprint, rebuild_index
from aios_hooks.recall.search.passages import search
from aios_hooks.recall.show.listing import list_facts
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault, open_vault

# Where earlier releases kept their caches. They may still hold words that have been purged since.
_FORMER_CACHES = ("settings", "checks", "anchored", "cues", "sources", "clean", "index")
_QUERIES_PER_SCOPE = 25
_Answers = dict[str, object]


@dataclass
class Rebuilt:
    notes: int = 0
    facts: int = 0
    problems: list[str] = field(default_factory=list)  # notes that could not be read
    verified: bool | None = None
    compared: int = 0
    differences: list[str] = field(default_factory=list)
    repaired: list[str] = field(default_factory=list)  # what was wrong here until the rebuild
    uncommitted: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        lines = [f"Rebuilt from {count(self.notes, 'note')}, with {count(self.facts, 'current fact')}."]
        lines += [f"The rebuild repaired {what}." for what in self.repaired[:10]]
        lines += [f"A clone differs in {what}." for what in self.differences[:10]]
        if self.verified:
            lines.append(
                f"Verified: a clone gives the same facts, contexts and search results ({self.compared} checks)."
            )
        elif self.differences:
            lines.append("Look for notes that git ignores or that are symlinks: `git status --ignored` in the vault.")
        if self.uncommitted:
            lines.append(f"Not committed yet, and so copied into the clone: {count(len(self.uncommitted), 'file')}.")
        return lines


def rebuild(vault: Vault) -> Rebuilt:
    with locked(vault):
        pass  # what a writer left half done is finished first
    _clear_caches(vault)
    vault = open_vault(vault.root)
    for checkout in filter(None, (project.checkout for project in vault.projects())):
        refresh_outdated(vault, checkout)
    return _build(vault)


def rebuild_and_verify(vault: Vault) -> Rebuilt:
    with tempfile.TemporaryDirectory(prefix="aios-verify-") as scratch, locked(vault) as git:
        git.run("clone", "--quiet", "--template=", "--", vault.root, f"{scratch}/vault")
        clone = Vault(f"{scratch}/vault")
        clone.state = f"{scratch}/state"
        uncommitted = [path for path in git.changed() if not path.endswith("/")]
        for path in uncommitted:
            _copy(vault.path(path), clone.path(path))
        _build(clone)
        queries = {scope.name: _queries(vault, scope.name) for scope in vault.scopes}
        expected = _answers(clone, queries)
        for project in vault.projects():
            refresh_precedents(vault, project)  # an index that is only behind needs no repair
        before = _differing(_answers(vault, queries), expected)
        rebuilt = rebuild(vault)
        rebuilt.differences = _differing(_answers(Vault(vault.root), queries), expected)
    rebuilt.repaired = [what for what in before if what not in rebuilt.differences]
    rebuilt.verified, rebuilt.compared, rebuilt.uncommitted = not rebuilt.differences, len(expected), uncommitted
    return rebuilt


def _clear_caches(vault: Vault) -> None:
    """Delete every cache. The search index is left to `rebuild_index`, which waits for anyone who is building it."""
    caches = [Path(vault.cache_folder, name) for name in machine.names_in(vault.cache_folder) if name != "index"]
    caches += [Path(vault.state, name) for name in _FORMER_CACHES]
    for cache in caches:
        if cache.is_dir():
            shutil.rmtree(cache, ignore_errors=True)
        else:
            cache.unlink(missing_ok=True)


def _build(vault: Vault) -> Rebuilt:
    problems: list[str] = []
    notes, facts = rebuild_index(vault, problems), 0
    for scope in vault.scopes:
        facts += len(list_facts(vault, Project(scope.name), everything=False, problems=problems))
    for project in vault.projects():
        if not any(problem.startswith(project.note) for problem in problems):
            PlaceIndex(vault, project).build()
        refresh_precedents(vault, project)
    return Rebuilt(notes, facts, list(dict.fromkeys(problems)))


def _copy(source: str, target: str) -> None:
    Path(target).unlink(missing_ok=True)
    if os.path.isfile(source) and not os.path.islink(source):
        os.makedirs(os.path.dirname(target), exist_ok=True)
        shutil.copy2(source, target)


def _queries(vault: Vault, scope: str) -> list[str]:
    """The vault's own words, spread over its facts, retired ones too."""
    facts = read_facts(vault, Project(scope), everything=True, problems=[])
    texts = [fact.text for fact in facts[:: len(facts) // _QUERIES_PER_SCOPE + 1]]
    return [shorten(one_line(text), 60) for text in texts] + [project.name for project in vault.projects(scope)[:10]]


def _answers(vault: Vault, queries: dict[str, list[str]]) -> _Answers:
    answers: _Answers = {}
    for name, asked in queries.items():
        scope = Project(name)
        answers[f"the facts of {name}"] = list_facts(vault, scope, everything=True, problems=[])
        for project in vault.projects(name):
            answers[f"the context of {project.key}"] = build_context(vault, project).text
        answers[f"the index of {name}"] = index_fingerprint(vault, name)
        answers.update((f"a search of {name} for {query!r}", search(vault, scope, query)) for query in asked)
    return answers


def _differing(one: _Answers, other: _Answers) -> list[str]:
    return [what for what in {**one, **other} if one.get(what) != other.get(what)]
