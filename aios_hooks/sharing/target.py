"""Choosing the instruction file that a fact is shared in."""

import os

from aios_hooks.instructions.files import COPILOT_FILE, folder_governed_by
from aios_hooks.instructions.shared import MARK

# Those that clients load whole, the most widely read first.
_PREFERRED = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", COPILOT_FILE)


def file_for(folder: str, texts: dict[str, str]) -> str:
    """The nearest of the repo's files at or above `folder`. With none, a new AGENTS.md at the root."""
    while True:
        here = [path for name in _PREFERRED if (path := os.path.join(folder, name)) in texts]
        marked = [path for path in texts if folder_governed_by(path) == folder and MARK in texts[path]]
        if marked or here:
            return (marked or here)[0]
        if not folder:
            return _PREFERRED[0]
        folder = os.path.dirname(folder)


def clients_that_miss(path: str, texts: dict[str, str]) -> list[str]:
    """A remark for each other client's file beside `path` that does not bring it in."""
    folder, name = os.path.split(path)
    others = [os.path.join(folder, other) for other in ("CLAUDE.md", "GEMINI.md") if other != name]
    return [
        f"A client that loads {other} will not see this. Add a line @{name} to that file."
        for other in others
        if other in texts and f"@{name}" not in texts[other] and f"@./{name}" not in texts[other]
    ]
