"""Where a model's fact applies. The model has not seen the code, so a wrong place costs only itself, never the fact."""

from typing import Any, Literal

from aios_hooks.anchors.pin import pin
from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.planning.plan import Step
from aios_hooks.vault.layout import Project


def place_of(view: Transaction, project: Project, step: Step, *, in_project: bool) -> dict[str, Any]:
    """The fields of the operation that say where it applies, without those that the gateway would refuse."""
    has_code = in_project and bool(project.checkout)
    anchors = (_usable_anchor(view, project, spec) for spec in step.anchors if has_code)
    return {"anchors": [anchor for anchor in anchors if anchor]}


def target_of(fact: Fact) -> Literal["project", "preferences", "learnings"]:
    """The `to` of a plan that would put a fact in this one's note."""
    if fact.path.startswith("AIOS/Projects/"):
        return "project"
    return "preferences" if fact.path.endswith("/preferences.md") else "learnings"


def _usable_anchor(view: Transaction, project: Project, spec: str) -> str:
    """A wrong symbol leaves its file."""
    for attempt in dict.fromkeys([spec, spec.partition(":")[0]]):
        try:
            if attempt.isprintable() and view.screen(project.scope).admit(attempt) == attempt:
                return pin(project.checkout, attempt).label
        except AiosError:
            continue
    return ""
