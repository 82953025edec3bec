"""How a run went, for the user and for the run record."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from aios_hooks.background import ingest_runs
from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import instant
from aios_hooks.formats.text import count, one_line, shorten
from aios_hooks.ingest.queue.proposals import Ingested
from aios_hooks.policy.screen import Screen
from aios_hooks.redact.redactor import redact
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

EMPTY = "queue empty, skipping"
# Applying the plans follows the models' time, and may wait for the vault's lock.
_GRACE_SECONDS = 600


@dataclass
class Report:
    ingested: list[Ingested] = field(default_factory=list)
    causes: dict[str, list[str]] = field(default_factory=dict)  # by project: why it failed
    notes: list[str] = field(default_factory=list)
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
    automatic: bool = False  # whether no command started it, so that it counts towards the daily cap

    @property
    def ok(self) -> bool:
        return not self.causes

    @property
    def failures(self) -> list[str]:
        """Each cause once, with the projects that it struck."""
        struck: dict[str, list[str]] = {}
        for key, causes in self.causes.items():
            for cause in dict.fromkeys(causes):
                struck.setdefault(cause, []).append(key)
        return [f"{shorten(', '.join(keys), 100)}: {cause}" for cause, keys in struck.items()]

    def fail(self, vault: Vault, project: Project, cause: str) -> None:
        """Note why a project failed. An engine's complaint may quote its input or its key, so it is screened."""
        try:
            cause = Screen(vault, project.scope).mask(cause[:64_000])
        except AiosError:  # the wall itself is what is broken
            cause = redact(cause[:64_000])
        self.causes.setdefault(project.key, []).append(shorten(one_line(cause), 1200).rstrip(".") + ".")

    def lines(self) -> list[str]:
        """What to tell the user, apart from the failures."""
        lines = []
        for ingested in self.ingested:
            lines.append(f"{ingested.project}: {ingested.summary()}")
            lines += [f"  {line}" for line in ingested.lines]
        if any(each.results["proposed"] for each in self.ingested):
            lines.append("Proposed facts are not loaded until you accept them with `aios review`.")
        if self.calls:
            tokens = self.input_tokens + self.output_tokens
            used = [count(self.calls, "model call")]
            if tokens:
                used.append(count(tokens, "token"))
            if self.cost:
                used.append(f"${self.cost:.4f}")
            lines.append(f"Used {', '.join(used)}.")
        return [*lines, *self.notes] or ([EMPTY] if self.ok else [])

    def usage(self) -> dict[str, Any]:
        tokens = {"input_tokens": self.input_tokens, "output_tokens": self.output_tokens}
        return {"calls": self.calls, **tokens, "cost": round(self.cost, 6)}

    def as_json(self) -> dict[str, Any]:
        changes = ("added", "corrected", "forgotten", "proposed")
        rows = [
            {"project": x.project, "digests": x.digests, **{y: x.results[y] for y in changes}} for x in self.ingested
        ]
        return {"ok": self.ok, "projects": rows, **self.usage(), "failures": self.failures, "remarks": self.notes}


@contextmanager
def recorded(
    vault: Vault, report: Report, projects: list[Project], engine: str, seconds: float, *, dry_run: bool
) -> Iterator[None]:
    """Record a run as LAUNCH, and then COMPLETE or FAILED however the block ends.

    A dry run is recorded only for what it spent.
    """
    started = time.monotonic()
    record = {
        "id": os.urandom(6).hex(),
        "time": instant(),
        "engine": engine,
        "projects": [project.key for project in projects],
        "automatic": report.automatic,
    }
    if not dry_run:
        earlier = {x.key: run.cause if (run := ingest_runs.last_run(vault, x)) else "" for x in projects}
        alive = {"pid": os.getpid(), "expires": time.time() + seconds + _GRACE_SECONDS}
        ingest_runs.record_run(vault, {**record, "result": "LAUNCH", **alive}, earlier)
    try:
        yield
    except BaseException as error:
        for project in projects:
            report.fail(vault, project, str(error) if isinstance(error, AiosError | OSError) else "It was cut short")
        raise
    finally:
        causes = {x.key: shorten(report.causes.get(x.key, [""])[0], 300) for x in projects}
        cause = next(filter(None, causes.values()), "")
        ended = {"result": "FAILED" if cause else "COMPLETE", "cause": cause, **report.usage()}
        ended["digests"] = 0 if dry_run else sum(each.digests for each in report.ingested)
        ended["seconds"] = round(time.monotonic() - started, 1)
        if not dry_run or report.calls:
            ingest_runs.record_run(vault, {**record, **ended}, {} if dry_run else causes)
