"""Capturing turns for the hooks that do so: inline while the backlog is small, and detached when it is not."""

import time

from aios_hooks.background.spawn import detach
from aios_hooks.capture.session import Session, SessionBusyError, open_sessions, session_key
from aios_hooks.capture.trail import Trail
from aios_hooks.capture.transcript import Transcript, size_of, unread_bytes
from aios_hooks.clients.event import Event
from aios_hooks.clients.registry import adapter, record_reader
from aios_hooks.hooks.indexing import keep_precedents_fresh
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.capture.transcript import RecordReader

_INLINE_BYTES = 8 << 20
_INLINE_SESSIONS = 3


def touch(session: Session, event: Event, project: Project) -> None:
    session.state.update(client=event.client, checkout=project.checkout, seen=time.time(), ended=False)
    if event.transcript:  # it changes folder when the agent enters a worktree, and keeps its content
        session.state["transcript"] = event.transcript
    session.take_over_transcript()


def capture(event: Event, vault: Vault, project: Project, *, ending: bool = False) -> str:
    """Record this session's turn, and say what came of it."""
    from aios_hooks.capture.record import record_turn

    try:
        with Session(vault, project, session_key(event.session)) as session:
            touch(session, event, project)
            if not vault.setting("digest.enabled", project):
                _pass_over(session, ending=ending)
                return "digests are switched off"
            if _unread(session) > _INLINE_BYTES:
                session.save()
                detach(vault, "catch-up", project.key)
                return "handed a long transcript to the background"
            reader = record_reader(event.client)
            is_readable = _is_readable(session, reader)
            wrote = record_turn(vault, project, session, reader, closing=event.closing, git_timeout=1 if ending else 10)
            if ending and adapter(event.client).LATE_TRANSCRIPT:
                session.close_soon()
            elif ending:
                session.close()
            if wrote:
                keep_precedents_fresh(vault, project)
            if not is_readable:
                return "could not read the transcript"
            return "added a turn to the digest" if wrote else "found nothing new"
    except SessionBusyError:
        return "left the turn for later"


def catch_up(vault: Vault, project: Project, *, inline: bool) -> None:
    """Pick up turns that had neither a Stop nor a SessionEnd, as after a crash."""
    if not vault.setting("digest.enabled", project):
        return
    behind = []
    for session in open_sessions(vault, project):
        grown = _unread(session) > 0 and session.state.get("size") != size_of(session.state["transcript"])
        if grown or "undelivered" in session.state:
            behind.append(session)
        elif session.state and session.abandoned:
            Trail(vault, project, session.key).fail_unended_subagents()
            session.close()
    if inline and (len(behind) > _INLINE_SESSIONS or sum(map(_unread, behind)) > _INLINE_BYTES // 8):
        detach(vault, "catch-up", project.key)
        return
    for session in behind:
        from aios_hooks.capture.record import record_turn

        try:
            with session:
                session.state["size"] = size_of(session.state.get("transcript", ""))  # a cut-off line is tried once
                there = Project(project.scope, project.name, session.state["checkout"])
                record_turn(vault, there, session, record_reader(session.state["client"]), only_if_spoken=True)
        except SessionBusyError:
            continue


def _is_readable(session: Session, reader: "RecordReader") -> bool:
    """Whether the transcript is of a form that we know. The user is told if two hooks in a row find no turn in it.

    One is not enough, since a client may write the turn's only message after it has called the hook.
    """
    state = session.state
    if state.get("readable"):
        return True
    transcript = Transcript(state.get("transcript", ""), reader)
    state["readable"] = any(kind != "branch" for kind, _, _ in transcript.items())
    if state["readable"] or not transcript.cursor:
        return True
    if state.get("suspect"):
        from aios_hooks.background import problems

        title = adapter(state["client"]).TITLE
        problems.report(
            f"A transcript was not in the form that AIOS knows from {title}, so that session's words were not "
            "recorded. Another client may be running these hooks, or AIOS may need an upgrade."
        )
    state["suspect"] = True
    return False


def _pass_over(session: Session, *, ending: bool) -> None:
    """So that the turn is not recorded later either, as when the agent goes on in another project."""
    session.state["cursor"] = size_of(session.state.get("transcript", ""))
    session.save()
    if ending:
        session.close()


def _unread(session: Session) -> int:
    return unread_bytes(session.state.get("transcript", ""), int(session.state.get("cursor", 0)))
