"""Adding a turn to a session's digest."""

import os
import time

from aios_hooks import machine
from aios_hooks.background import problems
from aios_hooks.capture import excerpts, rewinds
from aios_hooks.capture.conversation import Conversation
from aios_hooks.capture.session import Session
from aios_hooks.capture.trail import Trail
from aios_hooks.capture.transcript import Transcript
from aios_hooks.capture.typed import is_filler
from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import instant
from aios_hooks.formats.digest import Turn, digest_header, parse_turns
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.text import decode, encoding_of, one_line
from aios_hooks.policy.screen import Screen
from aios_hooks.repo.activity import Activity
from aios_hooks.repo.git import GitUnavailableError
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.capture.transcript import RecordReader

_MAX_DIGEST_BYTES = 1 << 20


def record_turn(
    vault: Vault,
    project: Project,
    session: Session,
    reader: "RecordReader",
    *,
    closing: str = "",
    only_if_spoken: bool = False,
    git_timeout: float = 5.0,
) -> bool:
    """Write what is new since the last look, if it holds any signal. The caller holds `session`.

    With `only_if_spoken`, git is left alone unless the transcript has news: the checkout has moved on since an
    abandoned session, and its changes are not that session's.
    """
    state = session.state
    _deliver(vault, project, session)
    screen = Screen(vault, project.scope)
    transcript = Transcript(state.get("transcript", ""), reader, state.get("cursor", 0))
    conversation = Conversation(screen, project.checkout, state)
    keep = vault.setting("digest.excerpts", project)
    spoken = _listen(conversation, transcript, closing, keep=keep)
    if keep:
        _add_shell_edits(conversation, Trail(vault, project, session.key), session)
    entries = [entry for exchange in conversation.finish() for entry in exchange.entries]
    branch, seen = "", None
    if (spoken or not only_if_spoken) and os.path.exists(f"{project.checkout}/.git"):
        try:
            branch, found, seen = _git_entries(vault, project.checkout, session, screen, git_timeout)
            entries += found
        except GitUnavailableError as error:
            problems.report(f"A digest of {project.key} lacks its commits for now: {error}.")
    if entries and "cursor" not in state:
        entries = _not_yet_recorded(vault, project, session, entries)
    rewinds.take_back(vault, project, session, conversation)
    turn_id = _stage(session, screen.mask(branch), entries) if entries else ""
    rewinds.note_prompts(session, conversation, turn_id)
    _keep_for_checkpoint(session, entries)
    state["cursor"] = transcript.cursor
    session.save()
    if seen:
        machine.save_state(_checkout_state(vault, project.checkout), seen)
    _deliver(vault, project, session)
    return bool(entries)


def _listen(conversation: Conversation, transcript: Transcript, closing: str, *, keep: bool) -> bool:
    """Read on in the transcript, keeping its words or not. Returns whether it held more than the agent's words."""
    spoken = False
    for item in transcript.items():
        spoken = spoken or item[0] not in ("assistant", "branch")
        if keep:
            conversation.take(item)
    if keep and closing:
        conversation.take(("assistant", "", closing))
    return spoken


def _add_shell_edits(conversation: Conversation, trail: Trail, session: Session) -> None:
    """Count as edited the files that commands have changed since the last look."""
    changed = trail.changed_by_shell()
    for path in changed[session.state.get("shell_edits", 0) :]:
        conversation.take(("edit", "", path))
    session.state["shell_edits"] = len(changed)


def _stage(session: Session, branch: str, entries: list[tuple[str, str]]) -> str:
    """Put a turn in the session's state. Saved with the cursor that passed it, it is neither lost nor repeated."""
    state = session.state
    turn_id = short_hash(session.key, str(state.get("cursor", 0)), str(state.get("turns", 0)), repr(entries))
    # An endless session must not outgrow the limit on a note.
    if "digest" not in state or state["written"] > _MAX_DIGEST_BYTES:
        state.update(digest=f"{time.strftime('%Y-%m-%d-%H%M%S', time.gmtime())}-{session.key}", written=0)
    block = Turn(turn_id, instant(), branch, entries).render().encode("utf-8", "replace")
    state.update(undelivered=(turn_id, block), written=state["written"] + len(block))
    state["turns"] = state.get("turns", 0) + 1
    return turn_id


def _keep_for_checkpoint(session: Session, entries: list[tuple[str, str]]) -> None:
    """An ingest may take the digest away before a compaction needs these."""
    for label, text in entries:
        if label == "user" and not is_filler(text):
            session.state.setdefault("goal", text)
            session.state["user"] = text
        elif label == "closing":
            session.state["closing"] = text


def mark_checkout(vault: Vault, project: Project) -> None:
    """Note how the checkout stands, so that what was there before wiring is not taken for a session's work."""
    activity = Activity(project.checkout, "", 30)
    machine.save_state(_checkout_state(vault, project.checkout), {"mark": activity.mark, "tree": _tree(activity)})


def _git_entries(
    vault: Vault, checkout: str, session: Session, screen: Screen, timeout: float
) -> tuple[str, list[tuple[str, str]], dict[str, str] | None]:
    last = machine.load_state(_checkout_state(vault, checkout))
    marks = session.state.setdefault("marks", {})
    activity = Activity(checkout, marks.get(checkout, last.get("mark")), timeout)
    marks[checkout] = activity.mark
    entries = excerpts.commit_entries(screen, activity.commits[-50:])
    seen = {"mark": activity.mark, "tree": _tree(activity)}
    if seen["tree"] != last.get("tree"):
        entries += excerpts.uncommitted_entries(screen, activity)
    return activity.branch, entries, None if seen == last else seen


def _tree(activity: Activity) -> str:
    return short_hash(repr(activity.changes), repr(activity.new_files))


def _checkout_state(vault: Vault, checkout: str) -> str:
    return f"{vault.state}/checkouts/{short_hash(checkout)}"


def _deliver(vault: Vault, project: Project, session: Session) -> None:
    """Move the turn that waits in the session's state, if one does, to its digest."""
    if "undelivered" not in session.state:
        return
    turn_id, block = session.state["undelivered"]
    path = digests.queue_path(vault, project, session.state["digest"])
    if not vault.is_direct(path):  # it may have come with a clone
        raise AiosError(f"A symlink leads {project.queue} elsewhere, so sessions are not saved. Remove the link.")
    text = vault.read_bytes(path) or digest_header(project.key, session.state.get("client", "")).encode()
    if encoding_of(text) != "utf-8":  # an editor has saved it
        text = decode(text, path).encode()
    if f" ^{turn_id}".encode() not in text:
        machine.write_atomically(vault.path(path), text + block, 0o644)
    del session.state["undelivered"]
    session.save()


def _not_yet_recorded(
    vault: Vault, project: Project, session: Session, entries: list[tuple[str, str]]
) -> list[tuple[str, str]]:
    """For a session whose state was lost: its transcript was read from the start, and git's last hour with it."""
    known: set[tuple[str, str]] = set()
    paths = digests.archived(vault, project, 200) + digests.queued(vault, project)
    latest = sorted(paths, key=digests.session_name)[-10:]
    for path in paths:
        if (own := digests.session_name(path).endswith(session.key)) or path in latest:
            try:
                turns = parse_turns(vault.read(path))
            except AiosError:
                continue
            known.update(entry for turn in turns for entry in turn.entries if own or entry[0] in ("commit", "body"))
    return [(label, text) for label, text in entries if (label, one_line(text)) not in known]
