"""Cursor's past sessions."""

import re
from collections.abc import Iterable
from pathlib import Path

from aios_hooks.clients.cursor import config_dir
from aios_hooks.clients.past_session import PastSession


def past_sessions(checkouts: Iterable[str]) -> list[PastSession]:
    """Only its folder's name says where a session ran, so one that began in a subfolder is not found."""
    sessions = []
    for checkout in sorted(checkouts):
        name = re.sub(r"[^A-Za-z0-9]+", "-", checkout).strip("-")
        for path in sorted(Path(config_dir(), "projects", name, "agent-transcripts").glob("*/*.jsonl")):
            sessions.append(PastSession(path.stem, checkout, path))
    return sessions
