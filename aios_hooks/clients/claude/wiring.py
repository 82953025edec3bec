"""Wiring a repo to Claude Code."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from aios_hooks.clients import usual
from aios_hooks.clients.claude import HOOKS, LOCAL_SETTINGS, SETTINGS, config_dir
from aios_hooks.clients.settings_file import load_settings, read_text
from aios_hooks.errors import AiosError

ALLOWS_COMMENTS = False
BLANK_SETTINGS = "{}\n"
POINTERS = ("CLAUDE.local.md", ".claude/rules/aios.local.md")
TAKES_COMMANDS = True
CAVEAT = ""

user_root = usual.no_user_root
worktree_fault = usual.no_fault


def entry_command(hook: str) -> str:
    return f'h="$HOME/.local/share/aios/hook"; [ ! -x "$h" ] || exec "$h" {hook}'


def entry(hook: str) -> dict[str, Any]:
    _, matcher, timeout = HOOKS[hook]
    return usual.grouped_entry(entry_command(hook), matcher, timeout, **usual.IDLE_ON_WINDOWS)


def choose_pointer(root: Path, is_tracked: Callable[[str], bool]) -> str:
    """A CLAUDE.local.md of ours would stop the client from loading AGENTS.md, unless a CLAUDE.md already does."""
    beside_instructions, among_rules = POINTERS
    hides_agents = (root / "AGENTS.md").exists() and not (root / "CLAUDE.md").exists()
    if hides_agents or (root / beside_instructions).is_symlink() or is_tracked(beside_instructions):
        return among_rules
    return beside_instructions


def skills_folder() -> Path:
    return Path(config_dir(), "skills")


def withheld_consent(root: Path) -> str:
    for path in (root / SETTINGS, root / LOCAL_SETTINGS, Path(config_dir(), "settings.json")):
        if fault := _switched_off(path):
            return fault
    return ""


def _switched_off(path: Path) -> str:
    """Why the client would silently run none of a settings file's hooks."""
    try:
        settings = load_settings(read_text(path) or "{}", str(path))
    except AiosError:
        return ""  # a repo's file is reported by its own check, and the user's does not affect the repo's hooks
    if not isinstance(settings, dict):
        return ""
    if settings.get("disableAllHooks"):
        return f"{path} sets disableAllHooks. Remove that."
    permissions = settings.get("permissions", {})
    if not isinstance(permissions, dict) or not isinstance(permissions.get("allow", []), list):
        return f"permissions.allow in {path} is not a list, so the client ignores the whole file. Fix it."
    return ""
