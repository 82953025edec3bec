"""The ingest that needs no command: the rules for everyone, and a model for a user who has said yes to one.

Facts get one commit, which `aios undo` can revert, and the digests' bookkeeping another, which it cannot. Otherwise an
undo would put the digests back in line, and the next start would learn the same facts again.
"""

import time
from dataclasses import replace

from filelock import FileLock, Timeout

from aios_hooks.background import ingest_runs, learned, problems
from aios_hooks.background.chosen_engine import has_model, is_automatic
from aios_hooks.formats.clock import believed, instant
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.transaction import locked
from aios_hooks.ingest.client_memory import follow_client_notes
from aios_hooks.ingest.engines.call import Engine
from aios_hooks.ingest.queue.batch import RECENT_DAYS, Batch, read_queue, read_unread
from aios_hooks.ingest.queue.draft import Draft
from aios_hooks.ingest.queue.proposals import Ingested
from aios_hooks.ingest.queue.report import Report, recorded
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_CALLER = Caller("hook")
_FRESH_DAYS = 2
# Older sessions, as after an import, are read only while this much of the day's cap is unspent. The rest is today's.
_BACKLOG_SHARE = 0.5


def learn(vault: Vault, project: Project) -> Ingested:
    """Keep what the clients' notes and the queued digests state outright, and archive those. It is free and quick."""
    with locked(vault):  # a session's end and the next one's start may both come here
        learned.keep(vault, project, follow_client_notes(vault, _CALLER, project))
        queue = read_queue(vault, project)
        for why in queue.unreadable:
            problems.report(why)
        if not queue.digests:
            return Ingested(project.key)
        facts = Draft(vault, _CALLER)
        facts.lift(queue)
        (ingested,) = facts.commit()
        learned.keep(vault, project, [*ingested.learned, *ingested.held])
        bookkeeping = Draft(vault, _CALLER)
        bookkeeping.archive(queue)
        bookkeeping.commit(undoable=False)
    if not has_model(vault, project):
        ingest_runs.forget_last_run(vault, project)  # if that one failed, nothing is left to mend
    return ingested


def distil(vault: Vault, project: Project) -> None:
    """Have the chosen model read the project's unread sessions, within the daily cap."""
    from aios_hooks.ingest.engines.choice import engine_for

    if not is_automatic(vault, project):
        return
    engine = engine_for(vault, project)
    if not engine.ask:
        return
    lock_path = f"{vault.state}/ingest/automatic.lock"
    try:
        # One run at a time, so that each sees what the others have spent.
        with FileLock(lock_path, timeout=vault.setting("ingest.max_seconds", project)):
            _read_next_sessions(vault, project, engine)
    except Timeout:
        return  # the next start tries again


def _read_next_sessions(vault: Vault, project: Project, engine: Engine) -> None:
    from aios_hooks.ingest.job import Job
    from aios_hooks.ingest.planning import backlog
    from aios_hooks.ingest.planning.planner import Allowance, Planner

    unread = read_unread(vault, project, months=2).without(backlog.aside_turns(vault, project, engine))
    fresh = _no_older_than(unread, _FRESH_DAYS)
    share = 1.0 if fresh.digests else _BACKLOG_SHARE
    allowance = Allowance(*_left_today(vault, share))
    report = Report(automatic=True)
    planner = Planner(vault, project, report, allowance=allowance)
    job = Job(vault, _CALLER, report, planner, marks_read=False)
    if not allowance.is_used_up_by(report):
        job.add(fresh if fresh.digests else _no_older_than(unread, RECENT_DAYS), engine)
    if job.covers(project):
        with recorded(vault, report, [project], engine.name, planner.seconds, dry_run=False):
            job.draft_all()
            with locked(vault):
                report.ingested = job.draft.commit()
                _mark_read(vault, job.done)
            job.settle()
    left = fresh.without({turn_id for batch in job.done for turn_id in batch.turn_ids})
    learned.keep(
        vault,
        project,
        [fact_id for ingested in report.ingested for fact_id in (*ingested.learned, *ingested.held)],
        tokens=report.input_tokens + report.output_tokens,
        cost=report.cost,
        capped=bool(left.digests) and allowance.is_used_up_by(report),
    )


def _no_older_than(batch: Batch, days: int) -> Batch:
    return replace(batch, digests=[digest for digest in batch.digests if digest.age_days <= days])


def _left_today(vault: Vault, share: float) -> tuple[float, float]:
    """The dollars and the calls that are left of a share of the daily cap, which holds for all projects together."""
    midnight = time.mktime((*time.localtime()[:3], 0, 0, 0, 0, 0, -1))
    runs = [run for run in ingest_runs.read_runs(vault, instant(midnight)) if run.automatic and believed(run.time)]
    usd = share * vault.setting("ingest.daily_usd") - sum(run.cost for run in runs)
    calls = share * vault.setting("ingest.daily_calls") - sum(run.calls for run in runs)
    return usd, calls


def _mark_read(vault: Vault, batches: list[Batch]) -> None:
    bookkeeping = Draft(vault, _CALLER)
    for batch in batches:
        bookkeeping.mark_read(batch)
    bookkeeping.commit(undoable=False)
