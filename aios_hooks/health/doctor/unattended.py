"""Checks of what runs with nobody watching. It dies silently, so it is judged by what it has got done."""

import shutil
from collections.abc import Iterator

from aios_hooks.background import ingest_runs, problems
from aios_hooks.background.scheduled_job import job_of, missed_notice
from aios_hooks.formats.clock import days_since
from aios_hooks.formats.text import count
from aios_hooks.health.doctor.check import FAIL, WARN, Fault, fault_from, unused
from aios_hooks.ingest.engines.choice import engine_for, load_choice
from aios_hooks.setup.schedule.state import schedule_state
from aios_hooks.sync.state import sync_state
from aios_hooks.vault import digests
from aios_hooks.vault.vault import Vault

_OVERDUE_DAYS = 7


def engine(vault: Vault) -> Iterator[Fault]:
    """It is not called, since that may cost money: its last real run is the test."""
    choice = load_choice()
    in_use = {engine_for(vault, project).name for project in vault.projects()}
    if in_use <= {"rules"}:
        yield unused("Ingest uses the rules alone, and no model.")
    for name in sorted(in_use & set(choice.engines)):
        argv = choice.engines[name].argv
        if argv and not shutil.which(argv[0]) and not (name == "claude" and shutil.which(name)):
            yield Fault(f"The {name} engine's program, {argv[0]}, is gone.", "Choose the engine again: `aios engine`.")
    for name, run in {run.engine: run for run in ingest_runs.read_runs(vault) if run.result != "LAUNCH"}.items():
        # With digests waiting, the ingest check fails for the same cause.
        waiting = any(ingest_runs.waiting(vault, vault.project(*key.split("/"))) for key in run.projects)
        if run.result == "FAILED" and name in in_use - {"rules"} and not waiting:
            message = f"The queue was emptied another way, but {name} failed its last run, on {run.time[:10]}"
            yield Fault(f"{message}: {run.cause}", "Mend that before the next `aios ingest`.", WARN)


def ingest(vault: Vault) -> Iterator[Fault]:
    for project in vault.projects():
        if not (queue := ingest_runs.waiting(vault, project)):
            continue
        days = days_since(digests.session_name(queue[0]))
        waiting = f"{count(len(queue), 'digest')} waiting" + (f", the oldest for {count(days, 'day')}" if days else "")
        again = f"`aios ingest --project {project.key}`"
        if (run := ingest_runs.last_run(vault, project)) and run.cause:
            message = f"{project.key} has {waiting}. Its last ingest, on {run.time[:10]}, failed: {run.cause}"
            yield Fault(message, f"Mend that, then run {again}. After `aios engine rules` it needs no model.")
        elif days > _OVERDUE_DAYS and ingest_runs.waiting_for_user(vault, project):
            fix = f"Run {again}. With `aios engine NAME --auto` a model reads each session by itself."
            yield Fault(f"{project.key} has {waiting}.", fix, WARN)


def schedule(vault: Vault) -> Iterator[Fault]:
    state = schedule_state(vault)
    if not state.installed:
        yield unused("No job is scheduled.")
    # A laptop that slept through one night catches up at the next session start.
    worked_lately = state.last_success and days_since(state.last_success) <= 2 and state.last_run <= state.last_success
    missed = missed_notice(vault, job.last_due()) if (job := job_of(vault)) else ""
    for problem in state.problems:
        only_missed = worked_lately and problem.startswith(missed)
        yield fault_from(problem, "See `aios schedule status`.", WARN if only_missed else FAIL)
    if state.installed and not state.enabled:
        yield Fault("The job is switched off.", "Remove `enabled = false` under [schedule] in aios.toml.", WARN)


def sync(vault: Vault) -> Iterator[Fault]:
    state = sync_state(vault)
    if not state.has_remote:
        yield unused("The vault has no remote.")
    is_overdue = not state.last_success or days_since(state.last_success) > _OVERDUE_DAYS
    since = f"since {state.last_success[:10]}" if state.last_success else "yet"
    if state.failure:  # a laptop is often offline for a while
        message = f"No sync has worked {since}. The last one failed: {state.failure}"
        yield fault_from(message, "Mend that, then run `aios sync`.", FAIL if is_overdue else WARN)
    elif state.unpushed and is_overdue:
        yield Fault(
            f"No sync has run {since}, with {count(state.unpushed, 'commit')} to push.", "Run `aios sync`.", WARN
        )


def untold(_vault: Vault) -> Iterator[Fault]:
    for message in problems.untold():
        yield fault_from(message, f"See {problems.log_path()}. The next session start clears this notice.", WARN)
