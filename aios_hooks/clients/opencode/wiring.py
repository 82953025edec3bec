"""Wiring a repo to OpenCode, which loads a repo's plugins without asking."""

from pathlib import Path
from typing import Any

from aios_hooks.clients import usual
from aios_hooks.clients.opencode import SETTINGS, TITLE

ALLOWS_COMMENTS = False
BLANK_SETTINGS = Path(__file__).with_name("plugin.js").read_text("utf-8")
POINTERS = ()
TAKES_COMMANDS = False
CAVEAT = ""

choose_pointer = usual.no_pointer
user_root = usual.no_user_root
skills_folder = usual.shared_skills_folder
withheld_consent = usual.no_fault


def entry_command(hook: str) -> str:
    """The same call as the plugin makes."""
    return usual.entry_command(hook, "opencode")


def entry(hook: str) -> dict[str, Any]:
    """The plugin is whole as it is, and takes no entries."""
    return {}


def worktree_fault(worktree: Path) -> str:
    return usual.fault_if_uncommitted(worktree, SETTINGS, TITLE)
