"""Wiring a repo to Cursor."""

from pathlib import Path
from typing import Any

from aios_hooks.clients import usual
from aios_hooks.clients.cursor import HOOKS, SETTINGS, TITLE

ALLOWS_COMMENTS = False
BLANK_SETTINGS = '{\n  "version": 1\n}\n'
POINTERS = ()
TAKES_COMMANDS = False
CAVEAT = f"AIOS follows its documentation, and is untried in the real client. {usual.FAILS_ON_WINDOWS}"

choose_pointer = usual.no_pointer
user_root = usual.no_user_root
skills_folder = usual.shared_skills_folder
withheld_consent = usual.no_fault


def entry_command(hook: str) -> str:
    return usual.entry_command(hook, "cursor")


def entry(hook: str) -> dict[str, Any]:
    _, matcher, timeout = HOOKS[hook]
    if matcher:
        return {"command": entry_command(hook), "matcher": matcher, "timeout": timeout}
    return {"command": entry_command(hook), "timeout": timeout}


def worktree_fault(worktree: Path) -> str:
    return usual.fault_if_uncommitted(worktree, SETTINGS, TITLE)
