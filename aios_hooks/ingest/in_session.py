"""`--brief` and `--apply`: an ingest in two steps, with the model of an agent session between them."""

import contextlib
import os
import time

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.gateway.caller import Caller
from aios_hooks.ingest.engines.call import Engine
from aios_hooks.ingest.engines.choice import is_kept_from_models
from aios_hooks.ingest.planning import backlog
from aios_hooks.ingest.planning.brief import brief_size, build_brief, fitting_batches
from aios_hooks.ingest.planning.gate import ATTEMPTS, check_plan
from aios_hooks.ingest.planning.plan import PlanError, parse_plan, read_documents
from aios_hooks.ingest.queue.apply import Work, ingest, preview
from aios_hooks.ingest.queue.batch import Batch, read_archive, read_batch
from aios_hooks.ingest.queue.report import Report, recorded
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_AGENT = Engine("agent", "agent")
# Claude Code cuts a command's output at 30,000 characters.
_MAX_SIZE = 28_000
_KEPT_SECONDS = 7 * 86400


def next_brief(vault: Vault, caller: Caller, projects: list[Project], *, again: bool, retry: bool) -> str:
    """The first batch of the first project that has one; empty if none has."""
    obstacles = []
    for project in projects:
        if is_kept_from_models(vault, project):
            if again or digests.queued(vault, project):
                obstacles.append(f"aios.toml keeps {project.key} from models. Run `aios ingest` to use the rules.")
            continue
        whole = read_archive(vault, project) if again else read_batch(vault, project)
        obstacles += whole.unreadable
        passed = backlog.reread_turns(vault, project, _AGENT) if again else backlog.aside_turns(vault, project, _AGENT)
        size = min(brief_size(vault, whole), _MAX_SIZE)
        if batches := fitting_batches(vault, whole if retry else whole.without(passed), size):
            brief = build_brief(preview(vault, caller, [(batches[0], [])]), batches[0], size)
            _forget_old_briefs(vault)
            state = {"project": project.key, "turns": batches[0].turn_ids, "again": again, "size": size, "refused": 0}
            machine.save_state(_path(vault, brief.token), state)
            return brief.text
    if obstacles:
        raise AiosError(obstacles[0])
    return ""


def apply_plans(vault: Vault, caller: Caller, here: list[Project], text: str, *, dry_run: bool) -> Report:
    """Each plan in `text` stands or falls alone, and those that stand make one commit.

    What is not a plan for any brief counts as a failure of the projects `here`.
    """
    report = Report()
    try:
        documents = read_documents(text)
        tokens = [str(document.get("batch", "")) for document in documents]
        batches = [_briefed_batch(vault, token) for token in tokens]
    except AiosError as error:
        with recorded(vault, report, [x for x in here if digests.queued(vault, x)], _AGENT.name, 0, dry_run=dry_run):
            raise AiosError(f"The plan was refused, so nothing was changed: {str(error).rstrip('.')}.") from None
    pending = [each for each in zip(tokens, documents, batches, strict=True) if each[2].digests]
    if not pending:
        return report
    work: Work = []
    with recorded(vault, report, [batch.project for _, _, batch in pending], _AGENT.name, 0, dry_run=dry_run):
        for token, document, batch in pending:
            state = machine.load_state(_path(vault, token))
            view = preview(vault, caller, [*work, (batch, [])])
            try:
                work.append((batch, check_plan(view, build_brief(view, batch, state["size"]), parse_plan(document))))
            except PlanError as error:
                state["refused"] += not dry_run
                machine.save_state(_path(vault, token), state)
                if aside := state["refused"] >= ATTEMPTS and not dry_run:
                    backlog.set_aside(vault, batch, _AGENT, error.reasons)
                outcome = "its batch is set aside: `aios ingest --list` shows it" if aside else "it changed nothing"
                report.fail(vault, batch.project, f"The plan was refused, and {outcome}. {error}")
        report.ingested = ingest(vault, caller, work, dry_run=dry_run)
    for batch, _ in work:
        if batch.again and not dry_run:
            read = backlog.reread_turns(vault, batch.project, _AGENT)
            backlog.save_reread(vault, batch.project, _AGENT, read.union(batch.turn_ids))
    return report


def _briefed_batch(vault: Vault, token: str) -> Batch:
    """The turns that the brief held and that are still queued. Later turns were not read, so they stay."""
    state = machine.load_state(_path(vault, token)) if token.isalnum() and len(token) < 40 else {}
    if not state:
        raise AiosError("its `batch` is not that of any brief. Run `aios ingest --brief` and copy it from there")
    project = vault.project(*state["project"].split("/"))
    return (read_archive(vault, project) if state["again"] else read_batch(vault, project)).only(set(state["turns"]))


def _forget_old_briefs(vault: Vault) -> None:
    for name in machine.names_in(_path(vault, "")):
        with contextlib.suppress(OSError):
            if os.stat(_path(vault, name)).st_mtime < time.time() - _KEPT_SECONDS:
                machine.remove(_path(vault, name))


def _path(vault: Vault, token: str) -> str:
    return f"{vault.state}/ingest/briefs/{token}"
