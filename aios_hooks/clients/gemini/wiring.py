"""Wiring a repo to Gemini CLI."""

import os
from pathlib import Path
from typing import Any

from aios_hooks.clients import usual
from aios_hooks.clients.gemini import HOOKS, SETTINGS, config_dir, user_home
from aios_hooks.clients.settings_file import load_settings, read_text, value_at

ALLOWS_COMMENTS = True
BLANK_SETTINGS = "{}\n"
POINTERS = ()
TAKES_COMMANDS = False
CAVEAT = usual.FAILS_ON_WINDOWS

choose_pointer = usual.no_pointer
skills_folder = usual.shared_skills_folder
worktree_fault = usual.no_fault


def entry_command(hook: str) -> str:
    return usual.entry_command(hook, "gemini")


def entry(hook: str) -> dict[str, Any]:
    _, matcher, timeout = HOOKS[hook]
    return usual.grouped_entry(entry_command(hook), matcher, timeout, name=f"aios-{hook}")


def user_root() -> str:
    """Started in a subfolder, Gemini CLI reads no settings of the repo's."""
    return os.path.realpath(user_home())


def withheld_consent(root: Path) -> str:
    """A folder that it has not asked about yet is no fault: it asks, or refuses to start."""
    for path in (root / SETTINGS, Path(user_home(), SETTINGS)):
        switches = value_at(load_settings(read_text(path) or "{}", str(path)), "hooksConfig")
        if value_at(switches, "enabled") is False:
            return f"{path} switches Gemini CLI's hooks off. Remove hooksConfig.enabled."
        disabled = value_at(switches, "disabled")
        for name in (f"aios-{hook}" for hook in HOOKS):
            if isinstance(disabled, list) and name in disabled:
                return f"{path} disables {name}. Run `/hooks enable {name}` in Gemini CLI."
    path = Path(config_dir(), "trustedFolders.json")
    folders = load_settings(read_text(path) or "{}", str(path))
    answers = (value_at(folders, os.fspath(folder)) for folder in (root, *root.parents))
    if next(filter(None, answers), None) == "DO_NOT_TRUST":
        return f"Gemini CLI runs no hooks in {root}, which you told it not to trust. Change that with /permissions."
    return ""
