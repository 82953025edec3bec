"""A whole ingest: the queued digests of some projects, as one recorded run and one commit.

Every plan is made first, with no lock held, and all are then applied together.
"""

import os
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from aios_hooks.background import ENGINE_VARIABLE, ingest_runs
from aios_hooks.errors import AiosError
from aios_hooks.formats.text import count
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.recovery import recovered
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.engines import choice
from aios_hooks.ingest.engines.call import Engine
from aios_hooks.ingest.planning import backlog
from aios_hooks.ingest.planning.brief import brief_size, build_brief, fitting_batches
from aios_hooks.ingest.planning.plan import NoPlanError, PlanError
from aios_hooks.ingest.planning.planner import CapError, EngineError, Planner
from aios_hooks.ingest.queue.apply import Work, ingest, preview, preview_batch, preview_proposals
from aios_hooks.ingest.queue.batch import Batch, read_archive, read_batch
from aios_hooks.ingest.queue.report import Report, recorded
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_RETRY = "`aios ingest --list` says why, and `aios ingest --retry` tries again."


def run_ingest(
    vault: Vault,
    caller: Caller,
    projects: list[Project] | None = None,
    *,
    engine: str | Engine = "",
    seconds: float | None = None,
    progress: Callable[[str], None] | None = None,
    again: bool = False,
    retry: bool = False,
    dry_run: bool = False,
) -> Report:
    """By default every project, with the engine that the user chose. No model works past `seconds`.

    An engine's failure is in the report and the run record, and is not raised. `again` reads the archive in place of
    the queue, and `retry` takes in the batches that were set aside.
    """
    if os.environ.get(ENGINE_VARIABLE):
        raise AiosError("An ingest's engine cannot start another ingest.")
    if engine and isinstance(engine, str):
        choice.named_engine(engine)  # misuse, whether or not anything is queued
    vault = recovered(vault)  # an ingest that died may have emptied the queue, and not yet committed
    projects = vault.projects() if projects is None else projects
    report = Report()
    planner = Planner(vault, projects[0] if len(projects) == 1 else None, report, seconds)
    job = _Job(vault, caller, report, planner, progress or (lambda _: None))
    projects = [each for each in projects if (digests.archived if again else digests.queued)(vault, each)]
    for project in projects:
        try:
            chosen = engine if isinstance(engine, Engine) else choice.engine_for(vault, project, engine)
            job.add(project, chosen, again=again, retry=retry)
        except AiosError as error:
            report.fail(vault, project, str(error))
    reached = [x for x in projects if x.key in report.causes or any(line.project is x for line in job.lines)]
    if not reached:
        return report
    names = "+".join(sorted({line.engine.name for line in job.lines})) or (engine if isinstance(engine, str) else "")
    with recorded(vault, report, reached, names, planner.seconds, dry_run=dry_run):
        job.plan_all()
        report.ingested = ingest(vault, caller, [each for line in job.lines for each in line.work], dry_run=dry_run)
        job.settle(again=again, dry_run=dry_run)
    return report


@dataclass
class _Line:
    """One project's batches, as they go from `waiting` to `work` or `refused`."""

    project: Project
    engine: Engine
    waiting: deque[Batch]
    work: Work = field(default_factory=list)
    refused: list[tuple[Batch, PlanError]] = field(default_factory=list)
    view: Transaction | None = None  # the vault after `work`


class _Job:
    def __init__(
        self, vault: Vault, caller: Caller, report: Report, planner: Planner, progress: Callable[[str], None]
    ) -> None:
        self._vault, self._caller, self._report, self._planner, self._progress = (
            vault,
            caller,
            report,
            planner,
            progress,
        )
        self.lines: list[_Line] = []

    def add(self, project: Project, engine: Engine, *, again: bool, retry: bool) -> None:
        vault, notes = self._vault, self._report.notes
        if again and not engine.ask:
            notes.append(f"{project.key}: the rules engine has read the archive already. Choose another with --engine.")
            return
        if engine.ask and (other := ingest_runs.last_run(vault, project)) and other.result == "LAUNCH":
            notes.append(f"{project.key}: skipped, because another ingest has been at work on it since {other.time}.")
            return
        whole = read_archive(vault, project) if again else read_batch(vault, project)
        for why in whole.unreadable:
            self._report.fail(vault, project, why)
        batches = [whole] if whole.digests else []
        if engine.ask:
            passed = (backlog.reread_turns if again else backlog.aside_turns)(vault, project, engine)
            size = brief_size(vault, whole)
            batches = fitting_batches(vault, whole.without(passed), size)
            if retry and not again:  # one by one, so that a bad digest no longer holds back those beside it
                batches = fitting_batches(vault, whole.only(passed), size, singly=True) + batches
            elif not again and (aside := whole.only(passed).digests):
                notes.append(f"{project.key}: {count(len(aside), 'digest')} set aside. {_RETRY}")
        if batches:
            self.lines.append(_Line(project, engine, deque(batches)))

    def plan_all(self) -> None:
        """Projects take turns, the longest waiting first, so that a cap starves none of them."""
        for line in self.lines:
            if not line.engine.ask:
                self._step(line)
        lines = [line for line in self.lines if line.waiting]
        lines.sort(key=lambda line: digests.session_name(line.waiting[0].digests[0].path))
        try:
            while any(line.waiting for line in lines):
                for line in lines:
                    if line.waiting:
                        self._step(line)
        except CapError as cap:
            left = {digest.path for line in lines for batch in line.waiting for digest in batch.digests}
            stopped = f"The run stopped at {cap}, with {count(len(left), 'digest')} left for the next."
            if any(line.work for line in lines):
                self._report.notes.append(stopped)
            else:
                self._stop(lines, f"It made no plan. {stopped}")
        except KeyboardInterrupt:  # the plans so far are paid for
            self._stop(lines, "It was interrupted. What was planned by then is saved")

    def settle(self, *, again: bool, dry_run: bool) -> None:
        for line in self.lines:
            for batch, error in line.refused:
                # An engine that gave no plan for any batch is broken, and once mended it should get them all again.
                aside = not (again or dry_run) and (
                    self._has_planned(line.engine) or not isinstance(error, NoPlanError)
                )
                if aside:
                    backlog.set_aside(self._vault, batch, line.engine, error.reasons)
                    self._report.notes.append(
                        f"{line.project.key}: {count(len(batch.digests), 'digest')} set aside. {_RETRY}"
                    )
                self._report.fail(
                    self._vault, line.project, f"The {line.engine.name} engine's plan was refused: {error}"
                )
            if again and not dry_run:
                read = backlog.reread_turns(self._vault, line.project, line.engine)
                read.update(turn_id for batch, _ in line.work for turn_id in batch.turn_ids)
                if not line.waiting and line.project.key not in self._report.causes:
                    read = set()  # all is read, so the next time starts anew
                backlog.save_reread(self._vault, line.project, line.engine, read)

    def _step(self, line: _Line) -> None:
        batch, engine = line.waiting[0], line.engine
        peers = [each for each in self.lines if each.engine.identity == engine.identity]
        try:
            if engine.ask:
                self._planner.check_caps()
            # A note that cannot be written fails here: before any money is spent, and for this project alone.
            view, line.view = line.view or preview(self._vault, self._caller, line.work), None
            preview_batch(view, batch)
            proposals = []
            if engine.ask and batch.turns:
                done = len(line.work) + len(line.refused)
                place = f"batch {done + 1} of {done + len(line.waiting)} ({count(len(batch.digests), 'digest')})"
                self._progress(f"{line.project.key}: asking {engine.name} about {place}")
                proposals = self._planner.plan(
                    engine.ask, view, build_brief(view, batch, brief_size(self._vault, batch))
                )
                preview_proposals(view, line.project, proposals)
        except PlanError as error:
            line.refused.append((line.waiting.popleft(), error))
            silent = sum(isinstance(why, NoPlanError) for each in peers for _, why in each.refused)
            if silent > 1 and not self._has_planned(engine):
                self._stop(peers, f"The {engine.name} engine gives no plans: {error}")
        except EngineError as error:
            self._stop(peers, f"The {engine.name} engine failed: {error}")
        except AiosError as error:
            self._stop([line], str(error))
        else:
            line.work.append((line.waiting.popleft(), proposals))
            line.view = view

    def _has_planned(self, engine: Engine) -> bool:
        return any(line.work for line in self.lines if line.engine.identity == engine.identity)

    def _stop(self, lines: list[_Line], cause: str) -> None:
        for line in lines:
            if line.waiting:
                self._report.fail(self._vault, line.project, cause)
                line.waiting.clear()
