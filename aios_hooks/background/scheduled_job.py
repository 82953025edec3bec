"""This machine's scheduled job, and its results. A job dies silently, so only a good run shows that it lives."""

import os
import time

from aios_hooks import machine
from aios_hooks.formats import fastjson
from aios_hooks.formats.clock import believed_seconds
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TIMEOUT_SECONDS = 600
_GRACE_SECONDS = TIMEOUT_SECONDS + 300


class Job:
    """A user has one. `at` is a local HH:MM, and `env` what a scheduler's bare environment lacks."""

    __slots__ = ("at", "engine", "env", "installed", "root", "scheduler")

    def __init__(self, root: str, at: str, engine: str, scheduler: str, installed: float, env: dict[str, str]) -> None:
        self.root, self.at, self.engine, self.scheduler = root, at, engine, scheduler
        self.installed, self.env = installed, env

    @property
    def clock(self) -> tuple[int, int]:
        return int(self.at[:2]), int(self.at[3:])

    def last_due(self) -> float:
        """The latest time at which a run should have begun, and by now have ended."""
        limit = time.time() - _GRACE_SECONDS
        year, month, day = time.localtime(limit)[:3]
        times = (time.mktime((year, month, day - back, *self.clock, 0, 0, 0, -1)) for back in range(3))
        return next(due for due in times if due <= limit)


def script_path() -> str:
    """All that a scheduler is told to run."""
    return f"{machine.install_dir()}/job"


def record_path() -> str:
    return f"{script_path()}.json"


def log_path(vault: Vault) -> str:
    return f"{vault.state}/schedule/runs.log"


def read_job() -> Job | None:
    """Whichever vault it is for."""
    try:
        with open(record_path(), "rb") as file:
            record = fastjson.loads(file.read().decode("utf-8", "surrogateescape"))
        return Job(*(record[key] for key in ("root", "at", "engine", "scheduler", "installed", "env")))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def job_of(vault: Vault) -> Job | None:
    job = read_job()
    return job if job and job.root == vault.root else None


def results(vault: Vault) -> "dict[str, Any]":
    """`started` and `succeeded`, in seconds, and the `failure` of the latest run."""
    return machine.load_state(f"{vault.state}/schedule/results")


def save_results(vault: Vault, **changes: object) -> None:
    machine.save_state(f"{vault.state}/schedule/results", {**results(vault), **changes})


def missed_run(vault: Vault, job: Job) -> float:
    """When the latest run was due, if there has been no good one since; else 0."""
    due = job.last_due()
    missed = max(believed_seconds(job.installed), believed_seconds(results(vault).get("succeeded", 0))) < due
    return due if missed and vault.setting("schedule.enabled") else 0


def missed_notice(vault: Vault, due: float) -> str:
    when, last = time.strftime("%Y-%m-%d %H:%M", time.localtime(due)), results(vault)
    if last.get("started", 0) < due:
        return f"The scheduled run of {when} did not happen."
    return f"The scheduled run of {when} failed: {last.get('failure') or 'It did not finish.'}"


def claim_catch_up(vault: Vault, due: float) -> bool:
    """True for one caller only, however many sessions start together."""
    folder, name = f"{vault.state}/schedule/caught-up", str(int(due))
    try:
        os.makedirs(folder, exist_ok=True)
        os.close(os.open(f"{folder}/{name}", os.O_CREAT | os.O_EXCL, 0o600))
    except OSError:
        return False
    for earlier in machine.names_in(folder):
        if earlier != name:
            machine.remove(f"{folder}/{earlier}")
    return True
