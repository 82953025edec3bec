"""Finding the checks that a call breaks."""

import time

from aios_hooks.guard.forbidden.check import Check
from aios_hooks.guard.steps import step_matches
from aios_hooks.guard.time_limit import OutOfTime, TimeLimit
from aios_hooks.guard.verdict import ASK, DENY, Verdict, clipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.forbidden.edits import Edit
    from aios_hooks.guard.shell.call import Call

RULE = "user-rule"
_SECONDS_EACH = 0.3
_SECONDS_IN_ALL = 2.0


class Violation:
    def __init__(self, check: Check, what: str) -> None:
        self.check = check
        self.what = what

    def verdict(self) -> Verdict:
        return Verdict(DENY, RULE, f"{self.what} breaks the user's rule {self.check.quoted()}.")

    def reminder(self) -> str:
        return f"AIOS: {self.what} may go against the rule {self.check.quoted()}."


def question_before_ending(checks: list[Check], steps: "list[Call]") -> Verdict | None:
    """An agent that a rule has stopped could simply forget the rule, so that is for the user to decide."""
    for step in steps:
        if step.name == "aios" and step.args[:1] in (["forget"], ["correct"]):
            for check in checks:
                if check.enforced and any(check.rule_id in arg.lower() for arg in step.args):
                    return Verdict(ASK, "aios", f"This would end the check of the user's rule {check.quoted()}.")
    return None


class Inspection:
    """One call against some checks. `problems` names each check that could not be run, and so stopped nothing."""

    def __init__(self, checks: list[Check], checkout: str, steps: "list[Call]", edits: "list[Edit]") -> None:
        self.violations: list[Violation] = []
        self.problems: list[str] = []
        self._checkout = checkout
        deadline = time.monotonic() + _SECONDS_IN_ALL
        for check in checks:
            if time.monotonic() > deadline:
                self._give_up(check, "the checks before it took too long")
            elif what := self._forbidden_step(check, steps) or self._forbidden_text(check, edits):
                self.violations.append(Violation(check, what))

    def _forbidden_step(self, check: Check, steps: "list[Call]") -> str:
        if not (check.command and steps):
            return ""
        try:
            with TimeLimit(_SECONDS_EACH):
                for step in steps:
                    if step_matches(check.command, step) and self._is_in_place(check, step):
                        return f"`{clipped(step.line())}`"
        except OutOfTime:
            self._give_up(check, "it is too slow")
        return ""

    def _is_in_place(self, check: Check, step: "Call") -> bool:
        """Whether the step runs in the check's folder, or names a path in it."""
        if not check.under:
            return True
        paths = [step.cwd, *(step.path(arg.rpartition("=")[2]) for arg in step.args)]
        return any(check.covers(path, self._checkout) for path in paths if not path.startswith("\0"))

    def _forbidden_text(self, check: Check, edits: "list[Edit]") -> str:
        edits = [edit for edit in edits if check.text and check.covers(edit.path, self._checkout)]
        if not edits:
            return ""
        from aios_hooks.guard.forbidden.patterns import UnusablePatternError, matches_in

        try:
            found = matches_in(
                check.text, [text for edit in edits for text in (edit.before, edit.after)], _SECONDS_EACH
            )
        except UnusablePatternError as error:
            self._give_up(check, str(error))
            return ""
        for edit, before, after in zip(edits, found[::2], found[1::2], strict=True):
            added = [text for text, count in after.items() if text and count > before.get(text, 0)]
            if added:
                return f"Adding `{clipped(added[0])}` to {edit.path.removeprefix(self._checkout + '/')}"
        return ""

    def _give_up(self, check: Check, why: str) -> None:
        self.problems.append(
            f"The check of rule {check.rule_id} was not run: {why}. `aios why {check.rule_id}` shows it."
        )
