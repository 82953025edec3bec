"""What a session's start and end set going in the background: learning from digests, a sync, and a missed job."""

import os
import time

from aios_hooks import machine
from aios_hooks.background import spawn
from aios_hooks.background.chosen_engine import is_automatic
from aios_hooks.capture.client_notes import ClientNotes
from aios_hooks.clients.event import Event
from aios_hooks.errors import AiosError
from aios_hooks.formats.hashing import short_hash
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_SYNC_SECONDS = 600
_LEARN_SECONDS = 600
_WAIT_SECONDS = 6  # of the ten that clients give a start
_LATEST_DIGESTS = 10


def wait_for_requests(event: Event, vault: Vault, project: Project) -> None:
    """Hold the start until what the user asked to have remembered, and what a client has noted, are facts.

    That is rare: it takes a crash, a session that is still open, or one that ended a moment ago.
    """
    if event.source == "compact" or os.environ.get(spawn.VARIABLE) == "0" or not _may_learn(vault, project):
        return
    paths = [path for path in digests.queued(vault, project)[-_LATEST_DIGESTS:] if _holds_request(vault, path)]
    state_path = f"{vault.state}/ingest/waited/{short_hash(project.key)}"
    notes = ClientNotes(vault, project)
    awaited = [*paths, notes.stamp()] if notes.have_changed() else paths
    # What is still there after a wait is stuck, and must not slow every start.
    if not awaited or machine.load_state(state_path).get("paths") == awaited:
        return
    try:
        machine.save_state(state_path, {"paths": awaited})
        spawn.detach(vault, "learn", project.key, seconds=_LEARN_SECONDS)
    except OSError:
        return  # the session must still get its context
    deadline = time.monotonic() + _WAIT_SECONDS
    while any(map(vault.exists, paths)) or ClientNotes(vault, project).have_changed():
        if time.monotonic() > deadline:
            return
        time.sleep(0.02)
    machine.remove(state_path)


def at_start(event: Event, vault: Vault, project: Project) -> list[str]:
    """Start learning, a pull and a missed job, as each is due. Returns what to tell the user."""
    if event.source != "compact":
        _start_learning(vault, project, "learn", project.key)
    if event.source != "compact" and vault.setting("sync.pull_at_start", project):
        spawn.detach(vault, "sync-for-hook", seconds=_SYNC_SECONDS)
    # Looked for by name, so that a user with no schedule does not pay for an import.
    return _catch_up(vault) if os.path.exists(f"{machine.install_dir()}/job") else []


def at_end(vault: Vault, project: Project) -> None:
    _start_learning(vault, project, "catch-up", project.key, "--commit")  # which tidies up as well
    if vault.setting("sync.push_at_end", project):
        spawn.detach(vault, "sync-for-hook", "--push", seconds=_SYNC_SECONDS)


def start_model(vault: Vault, project: Project) -> None:
    """Set the model reading, if the user has said yes to one and it has something to read."""
    if is_automatic(vault, project) and digests.unread(vault, project, months=2):
        # It may first wait for another project's run, which has the same limit.
        seconds = 2 * int(vault.setting("ingest.max_seconds", project)) + _LEARN_SECONDS
        spawn.detach(vault, "distil", project.key, seconds=min(seconds, 86400))


def _start_learning(vault: Vault, project: Project, *command: str) -> None:
    """`command` runs the rules over the queue, and then starts the model itself."""
    if not _may_learn(vault, project):
        return
    if digests.queued(vault, project) or ClientNotes(vault, project).have_changed():
        spawn.detach(vault, *command, seconds=_LEARN_SECONDS)
    else:
        start_model(vault, project)


def _may_learn(vault: Vault, project: Project) -> bool:
    """Learning makes commits, which a user may have told the hooks not to."""
    return bool(vault.setting("hooks.commit", project)) or is_automatic(vault, project)


def _holds_request(vault: Vault, path: str) -> bool:
    """A cheap test that errs towards yes. `ingest/queue/rules.py` has the real one."""
    try:
        lines = vault.read(path).lower().split("\n")
    except AiosError:
        return False
    return any(line.startswith("- user:") and ("remember" in line or "from now on" in line) for line in lines)


def _catch_up(vault: Vault) -> list[str]:
    from aios_hooks.background import scheduled_job

    job = scheduled_job.job_of(vault)
    if not job or not (due := scheduled_job.missed_run(vault, job)) or not scheduled_job.claim_catch_up(vault, due):
        return []
    notice = scheduled_job.missed_notice(vault, due)
    if os.environ.get(spawn.VARIABLE) == "0":
        return [f"{notice} Catch up with `aios schedule run`."]
    # The job's own script, so that the run has the job's environment and nothing of this agent's.
    spawn.start_detached(["/bin/sh", scheduled_job.script_path()], {})
    return [f"{notice} Catching up in the background; see `aios schedule status`."]
