"""The guard's undo: a snapshot before each call that may write, and word of any loss after it.

A call that only reads imports nothing of `snapshots`, before or after.
"""

import os
import time

from aios_hooks import machine
from aios_hooks.clients.event import Event, Reply
from aios_hooks.formats.hashing import short_hash
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.scene import Expendable
    from aios_hooks.guard.shell.call import Call
    from aios_hooks.snapshots.take import Snapshot

_OWN_WORK_SECONDS = 3600
_QUIET_SECONDS = 600
# What these put in the working tree was written earlier, perhaps by the user.
_GIT_BRINGS_BACK = frozenset(("stash", "merge", "rebase", "pull", "cherry-pick", "am", "reset", "checkout", "switch"))


class Undo:
    """The snapshot for one call, taken when it is first needed. `failure` then says why there is none."""

    def __init__(self, event: Event, vault: Vault, project: Project, steps: "list[Call]") -> None:
        self._event = event
        self._vault = vault
        self._project = project
        self._steps = steps
        self._snapshot: Snapshot | None = None
        self._is_tried = False
        self.failure = ""

    def expendable(self) -> "Expendable | None":
        """The saved files that the guard need not protect, if there are any."""
        snapshot = self._take()
        if snapshot is None:
            return None
        from aios_hooks.guard.scene import Expendable

        own_work = snapshot.work_of(_author(self._event), _OWN_WORK_SECONDS)
        state_files = snapshot.state_files()
        return Expendable(own_work, state_files) if own_work or state_files else None

    def overwritten_without_copy(self) -> dict[str, str]:
        """The unsaved files that a write would replace whole and that could not be saved, with the reason."""
        snapshot = self._take() if self._event.tool == "write" else None
        return snapshot.skipped if snapshot else {}

    def begin(self) -> None:
        """Keep the snapshot for the hook after the call."""
        snapshot = self._take()
        if snapshot is None:
            return
        from aios_hooks.snapshots.calls import open_call

        event = self._event
        writes_own_work = not any(map(_brings_work_back, self._steps))
        try:
            open_call(call_key(event), snapshot, _author(event), self._label(), writes_own_work=writes_own_work)
        except OSError as error:
            self._fail(error)

    def _take(self) -> "Snapshot | None":
        if not self._is_tried:
            self._is_tried = True
            try:
                self._snapshot = self._take_if_needed()
            except Exception as error:  # whatever went wrong, the agent goes on
                self._fail(error)
        return self._snapshot

    def _take_if_needed(self) -> "Snapshot | None":
        only = self._files_written()
        if only == [] or not self._setting("enabled") or self._failed_lately("slow"):
            return None
        from aios_hooks.snapshots.store import Store
        from aios_hooks.snapshots.take import Caps, take

        caps = Caps(self._setting("max_file_mb"), self._setting("max_total_mb"), self._setting("max_days"))
        return take(Store(self._project.checkout), caps, only)

    def _files_written(self) -> list[str] | None:
        """The files that the call can change, named as a snapshot names them. None if it can change any."""
        parts = self._event.each_part
        if any(part.runs_command for part in parts):
            from aios_hooks.guard.steps import only_reads

            changes_nothing = len(parts) == 1 and self._steps and all(map(only_reads, self._steps))
            return [] if changes_nothing else None
        paths = [os.path.realpath(path) for part in parts if part.writes_file for path in part.paths]
        # The vault has its own history, and its words must stay within reach of `aios forget --purge`.
        outside_vault = [path for path in paths if not path.startswith(self._vault.root + "/")]
        return [path.removeprefix(self._project.checkout + "/") for path in outside_vault]

    def _setting(self, name: str) -> float:
        value: float = self._vault.setting(f"snapshots.{name}", self._project)
        return value

    def _label(self) -> str:
        programs = dict.fromkeys(step.name for step in self._steps if step.name.isprintable() and step.name)
        return "; ".join(f"{name} …" for name in programs)[:100] or self._event.tool

    def _fail(self, error: Exception) -> None:
        """A failure is told once in a while. A repo too slow for git is left alone for as long."""
        from aios_hooks.repo.git import GitTimeoutError

        kind = "slow" if isinstance(error, GitTimeoutError) else "failed"
        if self._failed_lately(kind):
            return
        from aios_hooks.background import problems

        cause = error.strerror if isinstance(error, OSError) else str(error)
        self.failure = f"AIOS could not take a snapshot ({cause}), so `aios restore` cannot undo this call."
        machine.append_log(problems.log_path(), "\n".join(problems.describe("A snapshot", error)))
        try:
            machine.write_atomically(self._marker(kind), b"")
        except OSError:
            pass

    def _failed_lately(self, kind: str) -> bool:
        try:
            return abs(time.time() - os.stat(self._marker(kind)).st_mtime) < _QUIET_SECONDS
        except OSError:
            return False

    def _marker(self, kind: str) -> str:
        return f"{self._vault.state}/guard/{short_hash(self._project.checkout, self._event.session)}.{kind}"


def after_call(event: Event) -> Reply | None:
    """Close the call's snapshot, if it has one, and tell of any work that the call has lost."""
    key = call_key(event)
    if not os.path.exists(f"{machine.snapshots_dir()}/calls/{key}"):
        return None
    from aios_hooks.hooks.guarding.losses import close_call

    return close_call(key, event)


def call_key(event: Event) -> str:
    """The same before and after a call, and different for calls that run side by side."""
    if event.call_id:
        return short_hash(event.session, event.call_id, length=16)
    return short_hash(event.session, event.agent_id, event.tool, event.command, *event.paths, length=16)


def _author(event: Event) -> str:
    """Subagents count as their session."""
    return short_hash(event.session)


def _brings_work_back(step: "Call") -> bool:
    if step.name == "aios":
        return "restore" in step.args
    return step.name == "git" and not _GIT_BRINGS_BACK.isdisjoint(step.args)
