"""The notes that clients keep by themselves about a repo, and what this machine has taken from them so far."""

import os

from aios_hooks import machine
from aios_hooks.clients.registry import CLIENTS, memory
from aios_hooks.formats.hashing import short_hash
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

# By the key of each statement that was read: its client, its file, and its fact's id if it became one.
Followed = dict[str, tuple[str, str, str]]


def note_files(checkout: str) -> dict[str, str]:
    """The client of each note about a repo, by its path."""
    files = {}
    for client in CLIENTS:
        part = memory(client)
        if part and (folder := part.folder(checkout)):
            files.update({f"{folder}/{name}": client for name in machine.names_in(folder) if name.endswith(".md")})
    return files


class ClientNotes:
    """What was taken from the notes. It is kept per machine, lest one that lacks a note take it for deleted."""

    def __init__(self, vault: Vault, project: Project) -> None:
        self._path = f"{vault.state}/ingest/client-notes/{short_hash(project.key)}"
        self._checkout = ""
        if vault.keeps_words(project):
            self._checkout = vault.project(project.scope, project.name).checkout
        state = machine.load_state(self._path)
        self.followed: Followed = state.get("followed", {})
        self.deleted: list[str] = state.get("deleted", [])  # the keys of the statements that the client took out
        self._read_at: str = state.get("stamp", "")

    def files(self) -> dict[str, str]:
        """The client of each note, by its path. A note that was read before counts even if its folder has changed."""
        if not self._checkout:
            return {}
        earlier = {path: client for client, path, _ in self.followed.values() if os.path.exists(path)}
        return {**earlier, **note_files(self._checkout)}

    def stamp(self) -> str:
        """A stamp that changes when a note is written or deleted."""
        marks = []
        for path in sorted(self.files()):
            try:
                status = os.lstat(path)
            except OSError:
                continue
            marks.append(f"{path} {status.st_mtime_ns} {status.st_size}")
        return short_hash(*marks) if marks else ""

    def have_changed(self) -> bool:
        return bool(self._checkout) and self.stamp() != self._read_at

    def loaded_by(self, client: str) -> set[str]:
        """The ids of the facts that this client's agent has from the client itself."""
        ids = {fact_id for owner, _, fact_id in self.followed.values() if owner == client and fact_id}
        part = memory(client) if ids else None
        return ids if part and part.is_loaded(self._checkout) else set()

    def save(self, stamp: str) -> None:
        machine.save_state(self._path, {"followed": self.followed, "deleted": self.deleted[-1000:], "stamp": stamp})
