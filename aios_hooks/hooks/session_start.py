"""SessionStart: give the agent the project's memory, and the user one line about it."""

import os

from aios_hooks.background import ingest_runs, learned, problems
from aios_hooks.background.upgrade import report_unfinished_upgrade
from aios_hooks.capture.given import Given, passage_key
from aios_hooks.capture.receipts import START
from aios_hooks.capture.session import Session, SessionBusyError, session_key
from aios_hooks.capture.transcript import size_of
from aios_hooks.clients.event import Event, Reply
from aios_hooks.formats.text import count
from aios_hooks.hooks import turns, upkeep
from aios_hooks.hooks.indexing import keep_index_fresh
from aios_hooks.recall.context.start import Context, starting_context
from aios_hooks.recall.places.folders import in_checkout
from aios_hooks.repo.activity import current_mark
from aios_hooks.repo.git import GitUnavailableError
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def handle(event: Event, vault: Vault, project: Project) -> Reply:
    wrong: list[str] = []
    report_unfinished_upgrade()
    checkpoint = _start_capture(event, vault, project, wrong)
    upkeep.wait_for_requests(event, vault, project)
    context = starting_context(vault, project, checkpoint, in_checkout(project, event.cwd))
    _record_given(event, vault, project, context)
    if vault.setting("hooks.prompt", project):
        keep_index_fresh(vault, project.scope)  # so that the first prompt finds it ready
    wrong += filter(None, [ingest_runs.failure_notice(vault, project)])
    wrong += context.problems + upkeep.at_start(event, vault, project) + problems.untold(mark=True)
    return Reply(context=context.text, notice=_notice(vault, project, context, wrong))


def _start_capture(event: Event, vault: Vault, project: Project, wrong: list[str]) -> list[str] | None:
    """Catch up on earlier sessions and begin this one. If capture is broken, the memory can still be given."""
    try:
        turns.catch_up(vault, project, inline=True)
        return _begin(event, vault, project)
    except Exception as error:
        message, detail = problems.describe("Keeping digests", error)
        if not problems.report(message, detail):
            wrong.append(message)
        return None


def _record_given(event: Event, vault: Vault, project: Project, context: Context) -> None:
    given = Given(vault, project, event.session)
    if event.source != "resume":
        given.reset()
    passages = [line for line in context.text.split("\n") if line.startswith("- ") and not line.endswith("]")]
    given.mark([passage_key(passage) for passage in passages])
    given.add(context.fact_ids, START)
    given.set_owed(bool(context.rules_owed))


def _begin(event: Event, vault: Vault, project: Project) -> list[str] | None:
    """Note where the session begins. Returns the checkpoint, after a compaction."""
    try:
        with Session(vault, project, session_key(event.session)) as session:
            if not session.state:  # what a resumed or forked transcript already holds is not this session's
                session.state["cursor"] = size_of(event.transcript) if event.source != "startup" else 0
            turns.touch(session, event, project)
            marks = session.state.setdefault("marks", {})
            if (event.source != "compact" or project.checkout not in marks) and os.path.exists(
                f"{project.checkout}/.git"
            ):
                marks[project.checkout] = current_mark(project.checkout)
            checkpoint: list[str] | None = session.state.pop("checkpoint", None)
            session.save()
            return checkpoint if event.source == "compact" else None
    except (SessionBusyError, GitUnavailableError):
        return None  # Stop falls back on the checkout's last mark


def _notice(vault: Vault, project: Project, context: Context, wrong: list[str]) -> str:
    parts = [f"{count(len(context.fact_ids) + context.rules_owed, 'fact')} loaded"]
    if context.left_out:
        parts.append(f"{context.left_out:,} left out")
    if context.stale:
        parts.append(f"{context.stale:,} stale")
    if waiting := ingest_runs.waiting_for_user(vault, project):
        parts.append(f"{count(len(waiting), 'digest')} waiting")
    news = filter(None, [learned.tell(vault, project)])
    more = [f"And {len(wrong) - 3} more: see `aios status`."] if len(wrong) > 3 else []
    return " ".join([f"AIOS {project.key}: {', '.join(parts)}.", *news, *wrong[:3], *more])
