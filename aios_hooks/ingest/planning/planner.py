"""Asking an engine for a batch's plan, through the gate and within the run's caps."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.engines.call import Answer, Call, Fault
from aios_hooks.ingest.planning.brief import SYSTEM, Brief, returned
from aios_hooks.ingest.planning.gate import ATTEMPTS, check_plan
from aios_hooks.ingest.planning.plan import NoPlanError, PlanError, parse_plan, plan_schema, read_documents
from aios_hooks.ingest.queue.proposals import Proposal
from aios_hooks.ingest.queue.report import Report
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


class EngineError(Exception):
    """The engine itself does not work, so no other batch is sent to it."""


class CapError(Exception):
    """Time, money or calls have run out."""


class TooLongError(Exception):
    """The model cannot take in a brief of this length, or answer it in full."""


@dataclass(frozen=True)
class Allowance:
    """What is left of the daily cap on automatic runs."""

    usd: float
    calls: float

    def is_used_up_by(self, report: Report) -> bool:
        return report.cost >= self.usd or report.calls >= self.calls


class Planner:
    """Holds one run's caps, and counts what it uses in `report`."""

    def __init__(
        self,
        vault: Vault,
        project: Project | None,
        report: Report,
        seconds: float | None = None,
        allowance: Allowance | None = None,
    ) -> None:
        """A run over one `project` has that project's caps."""
        self._report = report
        self._allowance = allowance
        self._calls = vault.setting("ingest.max_calls", project)
        self._usd = vault.setting("ingest.max_usd", project)
        self._turns = vault.setting("ingest.max_turns", project)
        allowed = vault.setting("ingest.max_seconds", project)
        self.seconds: float = min(allowed, allowed if seconds is None else seconds, 1e6)
        self._deadline = time.monotonic() + self.seconds

    def plan(self, ask: Callable[[Call], Answer], view: Transaction, brief: Brief) -> list[Proposal]:
        """Raises PlanError once the gate has refused the last attempt."""
        prompt, attempts = brief.text, 0
        while True:
            text = self._ask(ask, prompt, brief.batch.project)
            attempts += 1
            try:
                first, *more = read_documents(text)
                if more:
                    raise NoPlanError(["the answer must be one plan"])
                return check_plan(view, brief, parse_plan(first))
            except PlanError as error:
                if attempts == ATTEMPTS:
                    raise
                prompt = returned(brief, text, error.reasons)

    def check_caps_for_batch(self) -> None:
        """The daily cap is checked only between batches: to stop within one would waste what it has cost."""
        if self._allowance and self._allowance.is_used_up_by(self._report):
            raise CapError("the daily cap")
        self._check_caps()

    def _check_caps(self) -> None:
        if self._report.calls >= self._calls:
            raise CapError(f"its cap of {self._calls} model calls (ingest.max_calls)")
        if self._report.cost >= self._usd:
            raise CapError(f"its cap of ${self._usd:g} (ingest.max_usd)")
        if time.monotonic() >= self._deadline:
            raise CapError(f"its cap of {self.seconds:.0f} s (ingest.max_seconds)")

    def _ask(self, ask: Callable[[Call], Answer], prompt: str, project: Project) -> str:
        self._check_caps()
        report, left = self._report, self._deadline - time.monotonic()
        report.calls += 1
        usd = self._usd - report.cost
        answer = ask(Call(SYSTEM, prompt, plan_schema(), left, usd, self._turns, project.checkout))
        report.input_tokens += answer.input_tokens
        report.output_tokens += answer.output_tokens
        report.cost += answer.cost
        if not answer.failure:
            return answer.text
        if answer.fault is Fault.BRIEF_TOO_LONG:
            raise TooLongError(answer.failure)
        if answer.fault is Fault.DECLINED:
            raise PlanError([answer.failure])
        if answer.fault is Fault.CAP:
            self._check_caps()
        raise EngineError(answer.failure)
