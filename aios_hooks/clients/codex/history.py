"""Codex's past sessions."""

from collections.abc import Iterable
from pathlib import Path

from aios_hooks.clients.codex import config_dir
from aios_hooks.clients.event import mapping_at, text_at
from aios_hooks.clients.past_session import PastSession, opening_records


def past_sessions(checkouts: Iterable[str]) -> list[PastSession]:
    """They are filed by day, and only the first record of each says where it ran."""
    roots = tuple(checkouts)
    sessions = []
    for path in sorted(Path(config_dir(), "sessions").rglob("rollout-*.jsonl")):
        about = mapping_at(next(opening_records(path), {}), "payload")
        is_subagent = "subagent" in mapping_at(about, "source")  # its prompts are another agent's words
        if text_at(about, "cwd").startswith(roots) and not is_subagent:
            sessions.append(PastSession(text_at(about, "id"), text_at(about, "cwd"), path))
    return sessions
