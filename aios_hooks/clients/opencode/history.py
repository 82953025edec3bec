"""OpenCode's past sessions."""

from collections.abc import Iterable
from pathlib import Path

from aios_hooks.clients.opencode import database, database_path
from aios_hooks.clients.past_session import PastSession
from aios_hooks.errors import AiosError


def past_sessions(checkouts: Iterable[str]) -> list[PastSession]:
    roots, path = tuple(checkouts), database_path()
    try:
        sessions = database.sessions(path)
    except AiosError:
        # The other clients' sessions must still be imported. This stand-in is skipped, with the fault as the reason.
        sessions = [("unreadable", root) for root in roots]
    return [PastSession(name, folder, Path(path, name)) for name, folder in sessions if folder.startswith(roots)]
