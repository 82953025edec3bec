"""Wiring a repo to Copilot CLI, which runs a repo's hooks only in a folder that the user trusts."""

from pathlib import Path
from typing import Any

from aios_hooks.clients import usual
from aios_hooks.clients.copilot import HOOKS, SETTINGS, TITLE, config_dir
from aios_hooks.clients.settings_file import read_text, value_at
from aios_hooks.formats import json_splice

ALLOWS_COMMENTS = False
BLANK_SETTINGS = '{\n  "version": 1\n}\n'
POINTERS = ()
TAKES_COMMANDS = False
CAVEAT = ""

choose_pointer = usual.no_pointer
user_root = usual.no_user_root
skills_folder = usual.shared_skills_folder


def entry_command(hook: str) -> str:
    return usual.entry_command(hook, "copilot")


def entry(hook: str) -> dict[str, Any]:
    return {"type": "command", "bash": entry_command(hook), **usual.IDLE_ON_WINDOWS, "timeoutSec": HOOKS[hook][2]}


def worktree_fault(worktree: Path) -> str:
    return usual.fault_if_uncommitted(worktree, SETTINGS, TITLE)


def withheld_consent(root: Path) -> str:
    config, settings = Path(config_dir(), "config.json"), Path(config_dir(), "settings.json")
    for path in (config, settings, root / SETTINGS):
        if _setting(path, "disableAllHooks"):
            return f"{path} sets disableAllHooks. Remove that."
    trusted = _setting(config, "trustedFolders")
    if isinstance(trusted, list) and any(root.is_relative_to(Path(str(folder)).resolve()) for folder in trusted):
        return ""
    return (
        f"Copilot CLI skips these hooks, silently, until you trust the folder. Start `copilot` in {root}, and have it "
        "remember your yes."
    )


def _setting(path: Path, key: str) -> Any:
    return value_at(json_splice.load(read_text(path) or "{}", str(path), comments=True), key)
