"""`--brief` and `--apply`: an ingest in two steps, with the model of an agent session between them."""

import contextlib
import os
import time
from typing import Any

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.gateway.caller import Caller
from aios_hooks.ingest.engines.call import Engine
from aios_hooks.ingest.engines.choice import is_kept_from_models
from aios_hooks.ingest.planning import backlog
from aios_hooks.ingest.planning.brief import Brief, brief_size, build_brief, fitting_batches
from aios_hooks.ingest.planning.gate import ATTEMPTS, check_plan
from aios_hooks.ingest.planning.plan import PlanError, parse_plan, read_documents
from aios_hooks.ingest.queue.batch import Batch, read_archive, read_waiting
from aios_hooks.ingest.queue.draft import Draft
from aios_hooks.ingest.queue.report import Report, recorded
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_AGENT = Engine("agent", "agent")
# Claude Code cuts a command's output at 30,000 characters.
_MAX_SIZE = 28_000
_KEPT_SECONDS = 7 * 86400


def next_brief(vault: Vault, caller: Caller, projects: list[Project], *, again: bool, retry: bool) -> str:
    """The brief for the first batch of the first project that has one; empty if none has."""
    obstacles = []
    for project in projects:
        if is_kept_from_models(vault, project):
            if again or digests.queued(vault, project):
                obstacles.append(f"aios.toml keeps {project.key} from models. Run `aios ingest` to use the rules.")
            continue
        whole = _read(vault, project, again=again)
        obstacles += whole.unreadable
        if not retry:
            passed_over = backlog.reread_turns if again else backlog.aside_turns
            whole = whole.without(passed_over(vault, project, _AGENT))
        size = min(brief_size(vault, whole), _MAX_SIZE)
        if batches := fitting_batches(vault, whole, size):
            brief = _draft_up_to_brief(Draft(vault, caller), batches[0], size)
            _remember_brief(vault, brief, size)
            return brief.text
    if obstacles:
        raise AiosError(obstacles[0])
    return ""


def apply_plans(vault: Vault, caller: Caller, here: list[Project], text: str, *, dry_run: bool) -> Report:
    """Apply the plans in `text`. Each stands or falls alone, and those that stand make one commit.

    What is not a plan for any brief counts as a failure of the projects `here`.
    """
    report = Report()
    try:
        plans = [(document, _briefed_batch(vault, _token(document))) for document in read_documents(text)]
    except AiosError as error:
        struck = [project for project in here if digests.queued(vault, project)]
        with recorded(vault, report, struck, _AGENT.name, 0, dry_run=dry_run):
            raise AiosError(f"The plan was refused, so nothing was changed: {str(error).rstrip('.')}.") from None
    plans = [(document, batch) for document, batch in plans if batch.digests]  # the others were applied before
    if not plans:
        return report
    draft = Draft(vault, caller)
    applied = []
    with recorded(vault, report, [batch.project for _, batch in plans], _AGENT.name, 0, dry_run=dry_run):
        for document, batch in plans:
            try:
                _draft_plan(vault, draft, batch, document)
                applied.append(batch)
            except PlanError as error:
                outcome = "it changed nothing"
                if not dry_run and _count_refusal(vault, _token(document)) >= ATTEMPTS:
                    backlog.set_aside(vault, batch, _AGENT, error.reasons)
                    outcome = "its batch is set aside: `aios ingest --list` shows it"
                report.fail(vault, batch.project, f"The plan was refused, and {outcome}. {error}")
        report.ingested = draft.commit(dry_run=dry_run)
    for batch in applied:
        if batch.again and not dry_run:
            read = backlog.reread_turns(vault, batch.project, _AGENT)
            backlog.save_reread(vault, batch.project, _AGENT, read.union(batch.turn_ids))
    return report


def _draft_up_to_brief(draft: Draft, batch: Batch, size: int) -> Brief:
    """The rules go first, so that the model sees what they have kept already."""
    draft.lift(batch)
    draft.archive(batch)
    return build_brief(draft, batch, size)


def _draft_plan(vault: Vault, draft: Draft, batch: Batch, document: dict[str, Any]) -> None:
    size = machine.load_state(_path(vault, _token(document)))["size"]
    with draft.whole_or_not_at_all():
        brief = _draft_up_to_brief(draft, batch, size)
        # The token has found the batch already, and another ingest may have read a part of that since.
        plan = parse_plan({**document, "batch": ""})
        draft.apply_plan(batch, check_plan(draft.view, brief, plan))
        draft.mark_read(batch)


def _read(vault: Vault, project: Project, *, again: bool) -> Batch:
    return read_archive(vault, project) if again else read_waiting(vault, project)


def _token(document: dict[str, Any]) -> str:
    return str(document.get("batch", ""))


def _briefed_batch(vault: Vault, token: str) -> Batch:
    """The turns that the brief held and that still wait. Later turns were not read, so they stay."""
    state = machine.load_state(_path(vault, token)) if token.isalnum() and len(token) < 40 else {}
    if not state:
        raise AiosError("its `batch` is not that of any brief. Run `aios ingest --brief` and copy it from there")
    project = vault.project(*state["project"].split("/"))
    return _read(vault, project, again=state["again"]).only(set(state["turns"]))


def _remember_brief(vault: Vault, brief: Brief, size: int) -> None:
    _forget_old_briefs(vault)
    batch = brief.batch
    state = {"project": batch.project.key, "turns": batch.turn_ids, "again": batch.again, "size": size, "refused": 0}
    machine.save_state(_path(vault, brief.token), state)


def _count_refusal(vault: Vault, token: str) -> int:
    """Returns how many plans for this brief have been refused."""
    state = machine.load_state(_path(vault, token))
    refused: int = state["refused"] + 1
    machine.save_state(_path(vault, token), {**state, "refused": refused})
    return refused


def _forget_old_briefs(vault: Vault) -> None:
    for name in machine.names_in(_path(vault, "")):
        with contextlib.suppress(OSError):
            if os.stat(_path(vault, name)).st_mtime < time.time() - _KEPT_SECONDS:
                machine.remove(_path(vault, name))


def _path(vault: Vault, token: str) -> str:
    return f"{vault.state}/ingest/briefs/{token}"
