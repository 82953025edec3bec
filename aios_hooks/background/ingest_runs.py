"""The record of this machine's ingest runs: LAUNCH, and then COMPLETE or FAILED.

It stands outside the vault, because a run that fails must change nothing there.
"""

import os
import time

from aios_hooks import machine
from aios_hooks.background.chosen_engine import has_model, is_automatic
from aios_hooks.formats import fastjson
from aios_hooks.formats.clock import days_since
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.text import count
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DIED = "It was stopped before it finished."


class Run:
    """One ingest. `result` is COMPLETE, FAILED, or LAUNCH while it is under way. `time` is UTC, and `cost` in USD."""

    __slots__ = (
        "automatic", "calls", "cause", "cost", "digests", "engine", "id", "input_tokens", "output_tokens", "projects",
        "result", "seconds", "time",
    )  # fmt: skip

    def __init__(self, record: "dict[str, Any]") -> None:
        self.id: str = record.get("id", "")
        self.result: str = record.get("result", "")
        self.cause: str = record.get("cause", "")
        self.time: str = record.get("time", "")
        self.engine: str = record.get("engine", "")
        self.projects: list[str] = record.get("projects", [])
        self.digests: int = record.get("digests", 0)
        self.calls: int = record.get("calls", 0)
        self.input_tokens: int = record.get("input_tokens", 0)
        self.output_tokens: int = record.get("output_tokens", 0)
        self.cost: float = record.get("cost", 0.0)
        self.seconds: float = record.get("seconds", 0.0)
        self.automatic: bool = record.get("automatic", False)
        if self.result == "LAUNCH" and not _is_alive(record):
            self.result, self.cause = "FAILED", _DIED

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def log_path(vault: Vault) -> str:
    return f"{vault.state}/ingest/runs.jsonl"


def read_runs(vault: Vault, since: str = "") -> list[Run]:
    """Each run as it last stood, oldest first. `since` is a date or an instant."""
    records = {}
    for path in (f"{log_path(vault)}.1", log_path(vault)):
        for line in machine.read_log(path):
            try:
                record = fastjson.loads(line)
            except ValueError:
                continue  # cut off by a full disk or a crash
            if isinstance(record, dict):
                records[record.get("id")] = record
    return [run for run in map(Run, records.values()) if run.time >= since]


def last_run(vault: Vault, project: Project | None = None) -> Run | None:
    """The vault's latest run; or, from one small file, the latest as it went for `project`."""
    if project is None:
        return next(reversed(read_runs(vault)), None)
    record = machine.load_state(_project_path(vault, project.key))
    return Run(record) if record else None


def waiting(vault: Vault, project: Project) -> list[str]:
    """The digests that the project's own engine has yet to read, oldest first.

    For a model these include the recent ones that the rules have archived. Older ones are no reason to remind anyone.
    """
    paths = digests.queued(vault, project)
    if has_model(vault, project):
        paths += digests.unread(vault, project, months=2)
    by_session = {digests.session_name(path): path for path in paths}
    return [by_session[name] for name in sorted(by_session)]


def waiting_for_user(vault: Vault, project: Project) -> list[str]:
    """The digests that wait until the user runs an ingest, and so the only ones that are worth a reminder."""
    if has_model(vault, project) and not is_automatic(vault, project):
        return waiting(vault, project)
    return []


def failure_notice(vault: Vault, project: Project) -> str:
    """A notice that the project's ingest failed, why, and how long its digests have waited. Empty after a good run."""
    run = last_run(vault, project)
    if not run or not run.cause or not (queue := waiting(vault, project)):
        return ""
    days = days_since(digests.session_name(queue[0]))
    age = f"has waited {count(days, 'day')}" if days else "is from today"
    return f"The last ingest failed: {run.cause} The oldest queued digest {age}. Run `aios ingest` once it is fixed."


def record_run(vault: Vault, record: "dict[str, Any]", causes: dict[str, str]) -> None:
    """Log a run. `causes` has each project that the run reached, with why it failed there, or "" if it did not."""
    machine.append_log(log_path(vault), fastjson.dumps(record))
    for key, cause in causes.items():
        result = "LAUNCH" if record["result"] == "LAUNCH" else "FAILED" if cause else "COMPLETE"
        machine.save_state(_project_path(vault, key), {**record, "result": result, "cause": cause, "projects": [key]})


def forget_last_run(vault: Vault, project: Project) -> None:
    machine.remove(_project_path(vault, project.key))


def _project_path(vault: Vault, key: str) -> str:
    return f"{vault.state}/ingest/last/{short_hash(key)}"


def _is_alive(record: "dict[str, Any]") -> bool:
    """A process id is used again in time, so it counts only until the run's own limit."""
    if record.get("pid", 0) <= 0 or time.time() > record.get("expires", 0):
        return False
    try:
        os.kill(record["pid"], 0)
    except OSError:
        return False
    return True
