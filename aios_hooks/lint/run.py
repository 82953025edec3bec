"""Running every rule, and the link graph that they work from."""

from contextlib import suppress

from aios_hooks.errors import AiosError
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.link_targets import LinkTargets
from aios_hooks.lint.contradictions import contradicted_facts
from aios_hooks.lint.duplicates import duplicate_facts, duplicate_notes
from aios_hooks.lint.links import LinkRules
from aios_hooks.lint.schema import misplaced
from aios_hooks.lint.stale import stale_facts
from aios_hooks.lint.survey import Survey
from aios_hooks.redact.redactor import redact
from aios_hooks.vault.files import LEFT_OUT, files_below, is_note
from aios_hooks.vault.vault import Vault


def lint(vault: Vault, scope: str = "") -> list[Finding]:
    """The findings of one scope, or of the whole vault, by path and line."""
    files = files_below(vault)
    targets, scopes = LinkTargets(files + _left_out(vault, files)), [each.name for each in vault.scopes]
    findings = misplaced(files, set(scopes)) if not scope or scopes == [scope] else []
    for name in [scope] if scope else scopes:
        survey = Survey(vault, name, files, targets)
        findings += [*survey.findings, *LinkRules(survey).findings(), *stale_facts(vault, name)]
        findings += [*duplicate_notes(survey), *duplicate_facts(survey), *contradicted_facts(vault, name)]
    findings.sort(key=lambda finding: (finding.path, finding.line, finding.rule))
    redacted = {message: redact(message) for message in {finding.message for finding in findings}}
    return [Finding(x.rule, x.path, x.line, redacted[x.message]) for x in dict.fromkeys(findings)]


def _left_out(vault: Vault, files: list[str]) -> list[str]:
    """The paths that files would have if their import had copied them. A link to one is sound."""
    paths = []
    for listing in (path for path in files if path.endswith(f"/{LEFT_OUT}")):
        with suppress(AiosError):
            paths += [listing.removesuffix(LEFT_OUT) + name for name in vault.read(listing).splitlines()]
    return paths


def link_graph(vault: Vault, scope: str) -> dict[str, list[str]]:
    """Each note and source of the scope, by path, with those that it links to.

    The Knowledge Map and hot.md are left out, since they link to everything.
    """
    files = files_below(vault)
    survey = Survey(vault, scope, files, LinkTargets(files))
    sources = [path for path, area in survey.files.items() if area == "Sources" and is_note(path)]
    graph: dict[str, list[str]] = {
        x: [] for x in sorted([*survey.notes, *sources]) if x not in (survey.map, survey.hot)
    }
    for path, note in survey.notes.items():
        if path in graph:
            linked = {survey.targets.resolve(target, path) for target, *_ in note.links}
            graph[path] = sorted(each for each in linked if each in graph and each != path)
    return graph
