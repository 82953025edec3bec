"""What a session's start and end set going in the background, for a user who asked for it."""

import os

from aios_hooks import machine
from aios_hooks.background import spawn
from aios_hooks.clients.event import Event
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_SYNC_SECONDS = 600


def at_start(event: Event, vault: Vault, project: Project) -> list[str]:
    """Returns what to tell the user."""
    if event.source != "compact" and vault.setting("sync.pull_at_start", project):
        spawn.detach(vault, "sync-for-hook", seconds=_SYNC_SECONDS)
    # Looked for by name, so that a user with no schedule does not pay for an import.
    return _catch_up(vault) if os.path.exists(f"{machine.install_dir()}/job") else []


def at_end(vault: Vault, project: Project) -> None:
    if vault.setting("sync.push_at_end", project):
        spawn.detach(vault, "sync-for-hook", "--push", seconds=_SYNC_SECONDS)


def _catch_up(vault: Vault) -> list[str]:
    from aios_hooks.background import scheduled_job

    job = scheduled_job.job_of(vault)
    if not job or not (due := scheduled_job.missed_run(vault, job)) or not scheduled_job.claim_catch_up(vault, due):
        return []
    notice = scheduled_job.missed_notice(vault, due)
    if os.environ.get(spawn.VARIABLE) == "0":
        return [f"{notice} Catch up with `aios schedule run`."]
    # The job's own script, so that the run has the job's environment and nothing of this agent's.
    streams = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
    os.posix_spawn("/bin/sh", ["sh", scheduled_job.script_path()], {}, file_actions=streams, setsid=True)
    return [f"{notice} Catching up in the background; see `aios schedule status`."]
