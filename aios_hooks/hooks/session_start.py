"""SessionStart: give the agent the project's memory, and the user one line about it."""

import os

from aios_hooks.background import ingest_runs, learned, problems
from aios_hooks.background.upgrade import report_unfinished_upgrade
from aios_hooks.capture.client_notes import ClientNotes
from aios_hooks.capture.given import Given, passage_key
from aios_hooks.capture.receipts import START
from aios_hooks.capture.session import Session, SessionBusyError, session_key
from aios_hooks.capture.transcript import size_of
from aios_hooks.clients.event import Event, Reply
from aios_hooks.formats.text import count
from aios_hooks.hooks import side_step, turns, upkeep
from aios_hooks.hooks.indexing import keep_index_fresh, keep_precedents_fresh
from aios_hooks.hooks.side_step import SideStep
from aios_hooks.recall.context.repo_instructions import loaded_by_client, outdated_warning, unloaded_facts_hint
from aios_hooks.recall.context.start import Context, starting_context
from aios_hooks.recall.places.folders import in_checkout
from aios_hooks.repo.activity import current_mark
from aios_hooks.repo.git import GitUnavailableError
from aios_hooks.vault.layout import Project
from aios_hooks.vault.unheeded import unheeded_settings
from aios_hooks.vault.vault import Vault


def handle(event: Event, vault: Vault, project: Project) -> Reply:
    checkpoint = _before_context(event, vault, project)
    loaded, warning = None, ""
    with SideStep("Reading the repo's instruction files"):
        loaded = loaded_by_client(event, project)
        lines = [unloaded_facts_hint(project, loaded), outdated_warning(vault, project, loaded)]
        warning = "\n".join(filter(None, lines))
        loaded.noted = ClientNotes(vault, project).loaded_by(event.client)
    context = starting_context(vault, project, checkpoint, in_checkout(project, event.cwd), loaded, warning)
    wrong = _after_context(event, vault, project, context)
    return Reply(context=context.text, notice=_notice(vault, project, context, wrong))


def _before_context(event: Event, vault: Vault, project: Project) -> list[str] | None:
    """Catch up on earlier sessions and begin this one. Returns the checkpoint, after a compaction."""
    checkpoint = None
    with SideStep("Keeping digests"):
        turns.catch_up(vault, project, inline=True)
        checkpoint = _begin(event, vault, project)
    with SideStep("Starting background work"):
        upkeep.wait_for_requests(event, vault, project)
    return checkpoint


def _after_context(event: Event, vault: Vault, project: Project, context: Context) -> list[str]:
    """Note what was given, and set the background work going. Returns what the user should know is wrong."""
    wrong: list[str] = []
    with SideStep("Noting what was given"):
        _record_given(event, vault, project, context)
    with SideStep("Checking on earlier runs"):
        report_unfinished_upgrade()
        wrong += filter(None, [ingest_runs.failure_notice(vault, project)])
    wrong += context.problems
    with SideStep("Checking the settings and the project's note"):
        wrong += unheeded_settings(vault)
        if not vault.exists(project.note):
            from aios_hooks.vault.stray_notes import missing_note_warning

            wrong += filter(None, [missing_note_warning(vault, project)])
    if vault.setting("hooks.prompt", project):
        keep_index_fresh(vault, project.scope)  # so that the first prompt finds it ready
    keep_precedents_fresh(vault, project)
    with SideStep("Starting background work"):
        wrong += upkeep.at_start(event, vault, project)
    return wrong


def _record_given(event: Event, vault: Vault, project: Project, context: Context) -> None:
    given = Given(vault, project, event.session)
    if event.source != "resume":
        given.reset()
    passages = [line for line in context.text.split("\n") if line.startswith("- ") and not line.endswith("]")]
    given.mark([passage_key(passage) for passage in passages])
    given.mark(context.said_by_repo)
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
            needs_mark = event.source != "compact" or project.checkout not in marks
            if needs_mark and os.path.exists(f"{project.checkout}/.git"):
                marks[project.checkout] = current_mark(project.checkout)
            checkpoint: list[str] | None = session.state.pop("checkpoint", None)
            session.save()
            return checkpoint if event.source == "compact" else None
    except (SessionBusyError, GitUnavailableError):
        return None  # Stop falls back on the checkout's last mark


def _notice(vault: Vault, project: Project, context: Context, wrong: list[str]) -> str:
    parts = [f"{count(len(context.fact_ids) + context.rules_owed, 'fact')} loaded"]
    if context.said_by_repo:
        parts.append(f"{len(context.said_by_repo):,} more that the agent reads elsewhere")
    if context.left_out:
        parts.append(f"{context.left_out:,} left out")
    if context.stale:
        parts.append(f"{context.stale:,} stale")
    news: list[str] = []
    with SideStep("Telling what was learned"):
        if waiting := ingest_runs.waiting_for_user(vault, project):
            parts.append(f"{count(len(waiting), 'digest')} waiting")
        news += filter(None, [learned.tell(vault, project)])
    with SideStep("Reading the log of failures"):
        wrong = wrong + problems.untold(mark=True)
    wrong = list(dict.fromkeys(side_step.unkept + wrong))
    more = [f"And {len(wrong) - 3} more: see `aios status`."] if len(wrong) > 3 else []
    return " ".join([f"AIOS {project.key}: {', '.join(parts)}.", *news, *wrong[:3], *more])
