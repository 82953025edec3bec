"""One unattended run: an ingest under a kill switch and a time limit, with a line in the run log. It never pushes."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from aios_hooks import machine
from aios_hooks.background import ingest_runs, scheduled_job
from aios_hooks.background.problems import describe
from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import instant
from aios_hooks.formats.text import count, one_line
from aios_hooks.gateway.caller import Caller
from aios_hooks.ingest.engines.choice import known_name
from aios_hooks.ingest.job import run_ingest
from aios_hooks.redact.redactor import redact
from aios_hooks.setup.schedule.state import SWITCHED_OFF
from aios_hooks.vault.vault import Vault

_COMMIT_SECONDS = 60  # kept back from the model, so that what it did finish is saved


class _OutOfTime(BaseException):
    """Not an Exception, which an ingest takes for one project's failure and goes on."""


def run(vault: Vault, engine: str = "") -> tuple[bool, list[str]]:
    """Whether it went well, and what to tell. By default it uses the job's engine, else the vault's."""
    engine = engine and known_name(engine)
    if not vault.setting("schedule.enabled"):
        return True, _logged(vault, "SKIPPED", [SWITCHED_OFF])
    job = scheduled_job.job_of(vault)
    try:
        with FileLock(os.path.dirname(scheduled_job.log_path(vault)) + "/lock", timeout=0):
            return _run(vault, engine or (job.engine if job else ""))
    except Timeout:
        return True, _logged(vault, "SKIPPED", ["Another run is under way."])


def preview(vault: Vault) -> list[str]:
    """What a run would take on. It calls no model."""
    if not vault.setting("schedule.enabled"):
        return [SWITCHED_OFF]
    waiting = {project.key: len(ingest_runs.waiting(vault, project)) for project in vault.projects()}
    lines = [f"{key}: would ingest {count(number, 'digest')}" for key, number in waiting.items() if number]
    return [*(lines or ["The queue is empty."]), "Dry run: nothing was changed."]


def _run(vault: Vault, engine: str) -> tuple[bool, list[str]]:
    scheduled_job.save_results(vault, started=time.time(), failure="")
    _logged(vault, "LAUNCH", [])
    lines: list[str] = []
    seconds = min(scheduled_job.TIMEOUT_SECONDS - _COMMIT_SECONDS, vault.setting("ingest.max_seconds"))
    try:
        with _time_limit(scheduled_job.TIMEOUT_SECONDS):
            report = run_ingest(vault, Caller("schedule"), engine=engine, seconds=seconds)
        lines, failures = report.lines(), report.failures
    except _OutOfTime:
        failures = [f"It was stopped after {scheduled_job.TIMEOUT_SECONDS // 60} minutes."]
    except Exception as error:
        failures = [str(error) if isinstance(error, AiosError) else describe("The run", error)[0]]
    if failures:
        scheduled_job.save_results(vault, failure=one_line(redact(failures[0])))
        return False, _logged(vault, "FAILED", failures)
    scheduled_job.save_results(vault, succeeded=time.time())
    return True, _logged(vault, "COMPLETE", lines)


def _logged(vault: Vault, result: str, lines: list[str]) -> list[str]:
    # An indented line quotes a fact, whose words must stand in the vault alone.
    said = one_line(redact(" ".join(line for line in lines if not line.startswith(" "))))
    machine.append_log(scheduled_job.log_path(vault), f"{instant()} {result} {said}".rstrip())
    return lines


@contextmanager
def _time_limit(seconds: int) -> Iterator[None]:
    def out_of_time(*_: object) -> None:
        raise _OutOfTime

    earlier = signal.signal(signal.SIGALRM, out_of_time)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, earlier)
