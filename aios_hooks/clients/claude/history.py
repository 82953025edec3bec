"""Claude Code's past sessions in a repo."""

from collections.abc import Iterable
from pathlib import Path

from aios_hooks.clients.claude import config_dir, folder_name
from aios_hooks.clients.event import text_at
from aios_hooks.clients.past_session import PastSession, opening_records


def past_sessions(checkouts: Iterable[str]) -> list[PastSession]:
    """The client names a folder after a path, lossily, so each transcript's own working directory decides."""
    by_name = {folder_name(checkout): checkout for checkout in checkouts}
    projects = Path(config_dir(), "projects")
    sessions = []
    for path in sorted({path for name in by_name for path in projects.glob(f"{name[:200]}*/*.jsonl")}):
        folders = (text_at(record, "cwd") for record in opening_records(path))
        folder = next(filter(None, folders), by_name.get(path.parent.name, ""))
        sessions.append(PastSession(path.stem, folder, path))
    return sessions
