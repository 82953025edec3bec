"""How the schedule stands, judged by its results."""

import time
from dataclasses import dataclass, field

from aios_hooks.background import scheduled_job
from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import instant
from aios_hooks.setup.schedule.schedulers import SCHEDULERS
from aios_hooks.vault.vault import Vault

SWITCHED_OFF = "Switched off: aios.toml has `enabled = false` under [schedule]."


@dataclass
class ScheduleState:
    installed: bool
    enabled: bool
    log: str
    scheduler: str = ""
    at: str = ""
    engine: str = ""  # empty for the vault's own setting
    last_run: str = ""  # UTC instants; empty if there was none
    last_success: str = ""
    problems: list[str] = field(default_factory=list)  # each with its fix

    def lines(self) -> list[str]:
        if not self.installed:
            return ["No job is scheduled for this vault. Add one with `aios schedule install`."]
        return [
            f"Every day at {self.at}, with {self.scheduler}. Engine: {self.engine or 'the default'}.",
            *([] if self.enabled else [SWITCHED_OFF]),
            f"Last run: {self.last_run or 'never'}. Last good run: {self.last_success or 'never'}.",
            f"Log: {self.log}",
            *self.problems,
        ]


def schedule_state(vault: Vault) -> ScheduleState:
    """With no job installed, it asks no scheduler and finds no problem."""
    job, results = scheduled_job.job_of(vault), scheduled_job.results(vault)
    state = ScheduleState(job is not None, vault.setting("schedule.enabled"), scheduled_job.log_path(vault))
    state.last_run, state.last_success = (instant(results[x]) if x in results else "" for x in ("started", "succeeded"))
    if not job:
        return state
    state.scheduler, state.at, state.engine = job.scheduler, job.at, job.engine
    try:
        if not SCHEDULERS[job.scheduler].is_registered(job):
            state.problems.append(f"{job.scheduler} no longer has the job. Run `aios schedule install`.")
    except AiosError as error:
        state.problems.append(str(error))
    started = results.get("started", 0)
    unfinished = results.get("succeeded", 0) < started < time.time() - scheduled_job.TIMEOUT_SECONDS
    if due := scheduled_job.missed_run(vault, job):
        state.problems.append(f"{scheduled_job.missed_notice(vault, due)} Catch up with `aios schedule run`.")
    elif state.enabled and (results.get("failure") or unfinished):
        cause = results.get("failure") or "It did not finish."
        state.problems.append(f"The last run failed: {cause} Try it again with `aios schedule run`.")
    return state
