"""Holding a tool call to the checks that the user's rules carry."""

from aios_hooks.clients.event import Event
from aios_hooks.guard.forbidden.from_vault import vault_checks
from aios_hooks.hooks.guarding.shared_checks import shared_checks
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.forbidden.check import Check
    from aios_hooks.guard.forbidden.edits import Edit
    from aios_hooks.guard.shell.call import Call
    from aios_hooks.guard.verdict import Verdict


class RuleOutcome:
    """A stop for the call or a question about it, reminders for the agent, and the checks that could not be run."""

    def __init__(self) -> None:
        self.verdict: Verdict | None = None
        self.question: Verdict | None = None
        self.reminders: list[str] = []
        self.problems: list[str] = []


def hold_to_rules(event: Event, vault: Vault, project: Project, steps: "list[Call]") -> RuleOutcome:
    """A failure here is reported, and leaves the guard's own verdict standing."""
    try:
        return _inspect(event, vault, project, steps)
    except Exception as error:
        from aios_hooks.hooks.failure import after_failure

        after_failure("pre-tool", error)
        return RuleOutcome()


def _inspect(event: Event, vault: Vault, project: Project, steps: "list[Call]") -> RuleOutcome:
    """Each rule that stops the call gets a receipt."""
    outcome = RuleOutcome()
    checks = _checks_for(vault, project) if steps or event.writes_file else []
    if not checks:
        return outcome
    from aios_hooks.guard.forbidden.violations import Inspection, question_before_ending

    edits = _edits(event, steps) if any(check.text for check in checks) else []
    inspection = Inspection(checks, project.checkout, steps, edits)
    outcome.problems = inspection.problems
    stopping = [violation for violation in inspection.violations if violation.check.enforced]
    if stopping:
        from aios_hooks.capture.receipts import STOP, add_receipt

        outcome.verdict = stopping[0].verdict()
        rule_ids = [violation.check.rule_id for violation in stopping]
        add_receipt(vault, project, event.session, rule_ids, STOP, event.command or " ".join(event.paths))
    elif inspection.violations:
        from aios_hooks.redact.redactor import redact

        outcome.reminders = [redact(violation.reminder()) for violation in inspection.violations]
    outcome.question = question_before_ending(checks, steps)
    return outcome


def _checks_for(vault: Vault, project: Project) -> "list[Check]":
    """The checks from every source. Those that can stop a call come first, in case time runs out."""
    own = vault_checks(vault, project)
    own_ids = {check.rule_id for check in own}
    shared = [check for check in shared_checks(vault, project) if check.rule_id not in own_ids]
    return sorted(own + shared, key=lambda check: not check.enforced)


def _edits(event: Event, steps: "list[Call]") -> "list[Edit]":
    parts = [part for part in event.each_part if part.writes_file]
    writing = [step for step in steps if step.writes_a_file or step.name in ("tee", "sed", "gsed", "perl")]
    if not (parts or writing):
        return []
    from aios_hooks.guard.forbidden.edits import edits_by, overwriting, replacing

    edits = [edit for step in writing for edit in edits_by(step)]
    moved_text = "\n".join(part.old_text for part in parts)
    for part in parts:
        for path in part.paths:
            if part.tool == "write":
                edits.append(overwriting(path, part.new_text, moved_text))
            else:
                edits.append(replacing(path, part.old_text, part.new_text))
    return edits
