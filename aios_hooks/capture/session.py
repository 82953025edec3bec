"""What this machine remembers of each agent session between its hooks: cursors, and the name of its digest."""

import os
import time

from aios_hooks import machine
from aios_hooks.formats.hashing import short_hash
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WRITTEN_AFTER = 60
_CLOSED_AFTER = 7 * 86400
_FORGOTTEN_AFTER = 90 * 86400


class Session:
    """Hold it in a `with` to change `state`: a catch-up from another session may be reading the same transcript."""

    def __init__(self, vault: Vault, project: Project, key: str) -> None:
        self.key = key
        self.state: dict[str, Any] = {}
        self._vault, self._project = vault, project
        self._folder = _folder(vault, project)
        self._lock = -1

    def __enter__(self) -> "Session":
        self._lock = machine.open_state(f"{self._folder}/open/{self.key}", os.O_WRONLY)
        for _ in range(100):
            try:
                os.lockf(self._lock, os.F_TLOCK, 0)
                return self.load()
            except (BlockingIOError, PermissionError):
                time.sleep(0.01)
        os.close(self._lock)
        raise SessionBusyError

    def __exit__(self, *_: object) -> None:
        os.close(self._lock)

    def load(self) -> "Session":
        self.state = machine.load_state(f"{self._folder}/{self.key}")
        return self

    def save(self) -> None:
        machine.save_state(f"{self._folder}/{self.key}", self.state)

    def take_over_transcript(self) -> None:
        """An agent may change folder into another project. Its transcript is read for one of them at a time."""
        path = f"{self._vault.state}/sessions/projects/{self.key}"
        last = machine.load_state(path).get("project")
        if last == self._project.key:
            return
        if last:
            with Session(self._vault, Project(*last.split("/")), self.key) as left:
                if "cursor" in left.state:
                    self.state["cursor"] = max(self.state.get("cursor", 0), left.state["cursor"])
                    self.save()
                left.state.pop("transcript", None)
                left.save()
                if "undelivered" not in left.state:
                    left.close()
        machine.save_state(path, {"project": self._project.key})

    def close(self) -> None:
        """The state stays, for a resume."""
        machine.remove(f"{self._folder}/open/{self.key}")

    def close_soon(self) -> None:
        """It has ended, but stays open for a catch-up to read what its client has yet to write."""
        self.state["ended"] = True
        self.save()

    @property
    def abandoned(self) -> bool:
        patience = _WRITTEN_AFTER if self.state.get("ended") else _CLOSED_AFTER
        return bool(time.time() - self.state.get("seen", 0) > patience)


class SessionBusyError(Exception):
    """Another process is capturing this session. What it leaves is picked up next time."""


def session_key(session_id: str) -> str:
    """A name for the session that is safe as a file's, whatever id the client sent."""
    return short_hash(session_id, length=10)


def open_sessions(vault: Vault, project: Project) -> list[Session]:
    """The project's sessions that have had no SessionEnd."""
    return [Session(vault, project, key).load() for key in machine.names_in(f"{_folder(vault, project)}/open")]


def drop_words(vault: Vault, project: Project, words: str) -> None:
    """For a purge: a session keeps a few of its prompts and answers, for a checkpoint. Its cursors must stay."""
    still_open = {session.key for session in open_sessions(vault, project)}
    for key in machine.names_in(_folder(vault, project)):
        state = Session(vault, project, key).load().state
        said = ("goal", "user", "closing", "failures", "running", "checkpoint")
        holding = [x for x in said if words.casefold() in _as_text(state.get(x, ""))]
        if holding:
            with Session(vault, project, key) as session:
                session.state = {name: value for name, value in session.state.items() if name not in holding}
                session.save()
                if key not in still_open:
                    session.close()


def _as_text(said: str | list[str] | dict[str, str]) -> str:
    if isinstance(said, dict):
        said = list(said.values())
    return (said if isinstance(said, str) else " ".join(said)).casefold()


def forget_old_sessions(vault: Vault) -> None:
    for folder, _, names in os.walk(f"{vault.state}/sessions"):
        for name in names:
            try:
                if time.time() - os.stat(f"{folder}/{name}").st_mtime > _FORGOTTEN_AFTER:
                    os.unlink(f"{folder}/{name}")
            except FileNotFoundError:
                continue


def _folder(vault: Vault, project: Project) -> str:
    return f"{vault.state}/sessions/{short_hash(project.key)}"
