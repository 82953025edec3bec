"""A whole ingest: the digests of some projects, as one recorded run.

Each project's digests are split into batches. Each batch goes into a draft, with a model's plan for it if the project
has a model, and the draft is committed at the end.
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
from aios_hooks.ingest.client_memory import follow_client_notes
from aios_hooks.ingest.engines import choice
from aios_hooks.ingest.engines.call import Engine
from aios_hooks.ingest.planning import backlog
from aios_hooks.ingest.planning.brief import MIN_SIZE, brief_size, build_brief, fitting_batches
from aios_hooks.ingest.planning.plan import NoPlanError, PlanError
from aios_hooks.ingest.planning.planner import CapError, EngineError, Planner, TooLongError
from aios_hooks.ingest.queue.batch import Batch, has_words, read_archive, read_queue, read_waiting
from aios_hooks.ingest.queue.draft import Draft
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
    """Ingest every project by default, with the engine that the user chose. No model works past `seconds`.

    An engine's failure is in the report and the run record, and is not raised. `again` reads the whole archive, and
    `retry` takes in the batches that were set aside.
    """
    if os.environ.get(ENGINE_VARIABLE):
        raise AiosError("An ingest's engine cannot start another ingest.")
    if engine and isinstance(engine, str):
        choice.named_engine(engine)  # misuse, whether or not anything is queued
    vault = recovered(vault)  # an ingest that died may have emptied the queue, and not yet committed
    if projects is None:
        projects = vault.projects()
    report = Report()
    planner = Planner(vault, projects[0] if len(projects) == 1 else None, report, seconds)
    job = Job(vault, caller, report, planner, progress)
    for project in projects:
        if not dry_run:
            _follow_notes(vault, caller, project, report)
        if not _has_digests(vault, project, again=again):
            continue
        try:
            chosen = engine if isinstance(engine, Engine) else choice.engine_for(vault, project, engine)
            _take_on(vault, job, project, chosen, again=again, retry=retry)
        except AiosError as error:
            report.fail(vault, project, str(error))
    reached = [project for project in projects if project.key in report.causes or job.covers(project)]
    if reached:
        asked = engine if isinstance(engine, str) else ""
        with recorded(vault, report, reached, job.engine_names or asked, planner.seconds, dry_run=dry_run):
            job.draft_all()
            report.ingested = job.draft.commit(dry_run=dry_run)
            job.settle(dry_run=dry_run)
    return report


def _follow_notes(vault: Vault, caller: Caller, project: Project, report: Report) -> None:
    try:
        if facts := follow_client_notes(vault, caller, project):
            report.notes.append(f"{project.key}: {count(len(facts), 'fact')} from the agent's own notes")
    except AiosError as error:
        report.fail(vault, project, str(error))


def _has_digests(vault: Vault, project: Project, *, again: bool) -> bool:
    if again:
        return bool(digests.archived(vault, project, 1))
    return bool(digests.queued(vault, project) or digests.unread(vault, project))


def _take_on(vault: Vault, job: "Job", project: Project, engine: Engine, *, again: bool, retry: bool) -> None:
    if engine.ask:
        job.add(read_archive(vault, project) if again else read_waiting(vault, project), engine, retry=retry)
    elif again:
        job.report.notes.append(
            f"{project.key}: the rules engine has read the archive already. Choose another with --engine."
        )
    else:
        job.add(read_queue(vault, project), engine)


@dataclass
class _Share:
    """One project's share of a job. Its batches go from `waiting` to `done` or `refused`."""

    project: Project
    engine: Engine
    again: bool
    waiting: deque[Batch]
    brief_size: int = 0  # 0 until the model has shown that it needs less than the setting allows
    last_brief: int = 0  # the length of the last one that was sent
    done: list[Batch] = field(default_factory=list)
    refused: list[tuple[Batch, PlanError]] = field(default_factory=list)


class Job:
    """With `marks_read` off, the caller marks the batches that are `done` as read, in a commit of its own."""

    def __init__(
        self,
        vault: Vault,
        caller: Caller,
        report: Report,
        planner: Planner,
        progress: Callable[[str], None] | None = None,
        *,
        marks_read: bool = True,
    ) -> None:
        self.report = report
        self.draft = Draft(vault, caller)
        self._vault = vault
        self._planner = planner
        self._progress = progress
        self._marks_read = marks_read
        self._shares: list[_Share] = []

    @property
    def engine_names(self) -> str:
        return "+".join(sorted({share.engine.name for share in self._shares}))

    @property
    def done(self) -> list[Batch]:
        return [batch for share in self._shares for batch in share.done]

    def covers(self, project: Project) -> bool:
        return any(share.project.key == project.key for share in self._shares)

    def add(self, whole: Batch, engine: Engine, *, retry: bool = False) -> None:
        """Take on a project's digests."""
        project = whole.project
        other = ingest_runs.last_run(self._vault, project)
        if engine.ask and other and other.result == "LAUNCH":
            self._note(project, f"skipped, because another ingest has been at work on it since {other.time}.")
            return
        for why in whole.unreadable:
            self.report.fail(self._vault, project, why)
        if not whole.digests:
            return
        batches = self._model_batches(whole, engine, retry=retry) if engine.ask else [whole]
        if batches:
            self._shares.append(_Share(project, engine, whole.again, deque(batches)))

    def draft_all(self) -> None:
        """Draft every batch. Projects take turns, the longest waiting first, so that a cap starves none of them."""
        for share in self._shares:
            if not share.engine.ask:
                self._take_next(share)
        shares = [share for share in self._shares if share.waiting]
        shares.sort(key=lambda share: share.waiting[0].digests[0].session)
        try:
            while shares := [share for share in shares if share.waiting]:
                for share in shares:
                    if share.waiting:
                        self._take_next(share)
        except CapError as cap:
            self._stop_at_cap(shares, cap)
        except KeyboardInterrupt:  # the plans so far are paid for
            self._stop(shares, "It was interrupted. What was planned by then is saved")

    def settle(self, *, dry_run: bool = False) -> None:
        """After the commit: tell of the refused batches, and remember what the next run should pass over."""
        for share in self._shares:
            for batch, error in share.refused:
                # An engine that gave no plan for any batch is broken, and once mended it should get them all again.
                is_the_batchs_fault = self._has_planned(share.engine) or not isinstance(error, NoPlanError)
                if is_the_batchs_fault and not share.again and not dry_run:
                    backlog.set_aside(self._vault, batch, share.engine, error.reasons)
                    self._note_aside(batch)
                cause = f"The {share.engine.name} engine's plan was refused: {error}"
                self.report.fail(self._vault, share.project, cause)
            if share.again and not dry_run:
                self._save_place_in_archive(share)

    def _model_batches(self, whole: Batch, engine: Engine, *, retry: bool) -> list[Batch]:
        """The batches that fit a brief, without the turns that this engine is to pass over."""
        vault = self._vault
        size = brief_size(vault, whole)
        if whole.again:
            return fitting_batches(vault, whole.without(backlog.reread_turns(vault, whole.project, engine)), size)
        aside_turns = backlog.aside_turns(vault, whole.project, engine)
        aside = whole.only(aside_turns)
        batches = fitting_batches(vault, whole.without(aside_turns), size)
        if retry:  # one by one, so that a bad digest no longer holds back those beside it
            return fitting_batches(vault, aside, size, singly=True) + batches
        if aside.digests:
            self._note_aside(aside)
        return batches

    def _take_next(self, share: _Share) -> None:
        """Draft the project's next batch. One that fails leaves nothing in the draft."""
        try:
            with self.draft.whole_or_not_at_all():
                self._draft_batch(share, share.waiting[0])
        except PlanError as error:
            share.refused.append((share.waiting.popleft(), error))
            if self._gives_no_plans(share.engine):
                self._stop(self._served_by(share.engine), f"The {share.engine.name} engine gives no plans: {error}")
        except TooLongError as error:
            self._shorten_briefs(share, str(error))
        except EngineError as error:
            self._stop(self._served_by(share.engine), f"The {share.engine.name} engine failed: {error}")
        except AiosError as error:
            self._stop([share], str(error))
        else:
            share.done.append(share.waiting.popleft())

    def _draft_batch(self, share: _Share, batch: Batch) -> None:
        draft, ask = self.draft, share.engine.ask
        if ask:
            self._planner.check_caps_for_batch()
        # A note that cannot be written fails here: before any money is spent, and for this project alone.
        draft.lift(batch)
        draft.archive(batch)
        if not ask:
            return
        if has_words(batch.turns):
            self._tell_progress(share, batch)
            brief = build_brief(draft, batch, share.brief_size or brief_size(self._vault, batch))
            share.last_brief = len(brief.text)
            draft.apply_plan(batch, self._planner.plan(ask, draft.view, brief))
        if self._marks_read:
            draft.mark_read(batch)

    def _shorten_briefs(self, share: _Share, failure: str) -> None:
        """Split what waits into batches for briefs of half the length. At the least length, the queue stays."""
        if share.brief_size == MIN_SIZE:
            advice = "Give the model more context (for Ollama, set OLLAMA_CONTEXT_LENGTH), or choose another"
            self._stop([share], f"Even the shortest brief is too long: {failure}. {advice}")
            return
        share.brief_size = max(share.last_brief // 2, MIN_SIZE)
        parts = (fitting_batches(self._vault, batch, share.brief_size) for batch in share.waiting)
        share.waiting = deque(batch for part in parts for batch in part)
        self._note(share.project, f"{failure}, so briefs were cut to {share.brief_size:,} characters.")

    def _tell_progress(self, share: _Share, batch: Batch) -> None:
        if self._progress:
            before = len(share.done) + len(share.refused)
            place = f"batch {before + 1} of {before + len(share.waiting)} ({count(len(batch.sessions), 'digest')})"
            self._progress(f"{share.project.key}: asking {share.engine.name} about {place}")

    def _save_place_in_archive(self, share: _Share) -> None:
        read: set[str] = set()  # once all is read, the next `--again` starts anew
        if share.waiting or share.project.key in self.report.causes:
            read = backlog.reread_turns(self._vault, share.project, share.engine)
            read.update(turn_id for batch in share.done for turn_id in batch.turn_ids)
        backlog.save_reread(self._vault, share.project, share.engine, read)

    def _served_by(self, engine: Engine) -> list[_Share]:
        return [share for share in self._shares if share.engine.identity == engine.identity]

    def _has_planned(self, engine: Engine) -> bool:
        return any(share.done for share in self._served_by(engine))

    def _gives_no_plans(self, engine: Engine) -> bool:
        errors = [error for share in self._served_by(engine) for _, error in share.refused]
        return sum(isinstance(error, NoPlanError) for error in errors) > 1 and not self._has_planned(engine)

    def _stop_at_cap(self, shares: list[_Share], cap: CapError) -> None:
        left = {digest.path for share in shares for batch in share.waiting for digest in batch.digests}
        stopped = f"The run stopped at {cap}, with {count(len(left), 'digest')} left for the next."
        if any(share.done for share in self._shares if share.engine.ask):
            self.report.notes.append(stopped)
        else:
            self._stop(shares, f"It made no plan. {stopped}")

    def _stop(self, shares: list[_Share], cause: str) -> None:
        for share in shares:
            if share.waiting:
                self.report.fail(self._vault, share.project, cause)
                share.waiting.clear()

    def _note_aside(self, batch: Batch) -> None:
        self._note(batch.project, f"{count(len(batch.sessions), 'digest')} set aside. {_RETRY}")

    def _note(self, project: Project, remark: str) -> None:
        self.report.notes.append(f"{project.key}: {remark}")
