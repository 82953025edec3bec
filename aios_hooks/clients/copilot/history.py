"""Copilot CLI's past sessions."""

from collections.abc import Iterable
from pathlib import Path

from aios_hooks.clients.copilot import config_dir
from aios_hooks.clients.event import mapping_at, text_at
from aios_hooks.clients.past_session import PastSession, opening_records


def past_sessions(checkouts: Iterable[str]) -> list[PastSession]:
    """Each has a folder named after its id, and its first record says where it ran."""
    roots = tuple(checkouts)
    sessions = []
    for path in sorted(Path(config_dir(), "session-state").glob("*/events.jsonl")):
        about = mapping_at(next(opening_records(path), {}), "data")
        folder = text_at(mapping_at(about, "context"), "cwd")
        if folder.startswith(roots):
            sessions.append(PastSession(path.parent.name, folder, path))
    return sessions
