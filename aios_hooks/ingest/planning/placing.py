"""Where a model's fact applies. The model has not seen the code, so a wrong place costs only itself, never the fact."""

from typing import Any, Literal

from aios_hooks.anchors.pin import pin
from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact
from aios_hooks.gateway.facts.conditions import set_conditions
from aios_hooks.gateway.operations import Conditions, Provenance, validated
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.planning.plan import Step
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project


def place_of(
    view: Transaction, project: Project, step: Step, *, in_project: bool, is_users_rule: bool
) -> dict[str, Any]:
    """The fields of the operation that say where it applies and what it forbids, without those that cannot be used."""
    has_code = in_project and bool(project.checkout)
    anchors = (_usable_anchor(view, project, spec) for spec in step.anchors if has_code)
    wanted = {"before": step.before}
    if in_project:
        wanted["under"] = step.under
    conditions = {name: value for name, value in wanted.items() if _is_usable(view, project, name, value)}
    # Without its folder, a check would reach further than it was meant to.
    if is_users_rule and (not step.under or "under" in conditions):
        checks = {"forbid_command": step.forbid_command, "forbid_text": step.forbid_text}
        conditions |= {name: value for name, value in checks.items() if _is_usable(view, project, name, value)}
    return {"anchors": [anchor for anchor in anchors if anchor], **conditions}


def target_of(fact: Fact) -> Literal["project", "preferences", "learnings"]:
    """The `to` of a plan that would put a fact in this one's note."""
    if fact.path.startswith("AIOS/Projects/"):
        return "project"
    return "preferences" if layout.name_and_mark(fact.path)[0] == "preferences" else "learnings"


def _usable_anchor(view: Transaction, project: Project, spec: str) -> str:
    """A wrong symbol leaves its file."""
    for attempt in dict.fromkeys([spec, spec.partition(":")[0]]):
        try:
            if attempt.isprintable() and view.screen(project.scope).admit(attempt) == attempt:
                return pin(project.checkout, attempt).label
        except AiosError:
            continue
    return ""


def _is_usable(view: Transaction, project: Project, name: str, value: str) -> bool:
    """Whether the gateway would take this condition, as tried on a rule that is never stored."""
    if not value or not value.isprintable():
        return False
    try:
        set_conditions(view, project, Fact("", "", "rule"), validated(Conditions, {name: value}), Provenance())
    except AiosError:
        return False
    return True
