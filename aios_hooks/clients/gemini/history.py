"""Gemini CLI's past sessions."""

import os
from collections.abc import Iterable
from pathlib import Path

from aios_hooks.clients.event import text_at
from aios_hooks.clients.gemini import config_dir
from aios_hooks.clients.past_session import PastSession, opening_records


def past_sessions(checkouts: Iterable[str]) -> list[PastSession]:
    """The client keeps a folder for each place that it started in, and names the place in a file there."""
    roots = tuple(checkouts)
    sessions = []
    for marker in sorted(Path(config_dir(), "tmp").glob("*/.project_root")):
        folder = os.fsdecode(marker.read_bytes()).strip()
        if not folder.startswith(roots):
            continue
        for path in sorted(marker.parent.glob("chats/session-*.jsonl")):
            about = next(opening_records(path), {})
            if about.get("kind") != "subagent":
                sessions.append(PastSession(text_at(about, "sessionId") or path.stem, folder, path))
    return sessions
