"""Making the index of places from a project's notes of facts."""

from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import one_line
from aios_hooks.recall.context.redaction_cache import CleanReader
from aios_hooks.recall.places.mentions import acts_preceded, error_names_in, errors_in, paths_in
from aios_hooks.recall.show.importance import by_importance, is_binding
from aios_hooks.recall.show.labels import rivalries
from aios_hooks.vault.fact_texts import read_fact_notes
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_Ids = dict[str, list[str]]


def build_parts(vault: Vault, project: Project) -> "dict[str, dict[str, Any]]":
    """Every part of the index, by name. It is made of redacted notes, so it holds no secret."""
    reader = CleanReader(vault)
    notes = [reader.note(text, path) for path, text in read_fact_notes(vault, project).items()]
    facts = by_importance([fact for note in notes for fact in note.facts if fact.is_current])
    return {
        "paths": _paths([fact for fact in facts if fact.path == project.note]),
        "before": {"patterns": [(fact.before, fact.id) for fact in facts if fact.before]},
        "words": {
            "lines": "".join(f"{fact.id}\t{one_line(fact.text).lower()}\n" for fact in facts),
            "preceding": _preceding(facts),
        },
        "errors": _errors(facts),
        "facts": {
            "bullets": {fact.id: (fact.path, fact.bullet()) for fact in facts},
            "binding": [fact.id for fact in facts if is_binding(fact)],
            "rivalries": rivalries([fact for note in notes for fact in note.facts]),
        },
    }


def _paths(facts: list[Fact]) -> dict[str, _Ids]:
    tied: _Ids = {}
    named: _Ids = {}
    for fact in facts:
        anchored = [anchor.path.rstrip("/") for anchor in fact.anchors]
        for path in filter(None, {*anchored, fact.under.strip("/")}):
            tied.setdefault(path, []).append(fact.id)
        for name in paths_in(fact.text):
            # An anchor says which `index.ts` is meant, so the name must not bring the fact to the others.
            if not any(f"/{path.lower()}".endswith(f"/{name}") for path in anchored):
                named.setdefault(name, []).append(fact.id)
    return {"tied": tied, "named": named}


def _preceding(facts: list[Fact]) -> _Ids:
    by_act: _Ids = {}
    for fact in facts:
        for act in acts_preceded(fact.text):
            by_act.setdefault(act, []).append(fact.id)
    return by_act


def _errors(facts: list[Fact]) -> dict[str, _Ids]:
    part: dict[str, _Ids] = {"names": {}, "errors": {}, "quotes": {}}
    for fact in facts:
        for name in error_names_in(fact.text):
            part["names"].setdefault(name, []).append(fact.id)
        for message, is_error in errors_in(fact.text).items():
            part["errors" if is_error else "quotes"].setdefault(message, []).append(fact.id)
    return part
