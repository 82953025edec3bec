"""The notes that Claude Code keeps by itself about a repo. They are read, and never changed."""

import os

from aios_hooks import machine
from aios_hooks.clients.claude import LOCAL_SETTINGS, SETTINGS, config_dir, folder_name
from aios_hooks.formats import fastjson


def folder(checkout: str) -> str:
    moved, source = _setting(checkout, "autoMemoryDirectory")
    if isinstance(moved, str) and moved.startswith(("/", "~/")):
        path = machine.home() + moved[1:] if moved.startswith("~") else moved
        # A cloned repo's settings could name any folder of the user's.
        if source != f"{checkout}/{SETTINGS}" or os.path.exists(f"{path}/MEMORY.md"):
            return os.path.normpath(path)
    return f"{config_dir()}/projects/{folder_name(checkout)}/memory"


def is_loaded(checkout: str) -> bool:
    if os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") in ("1", "true"):
        return False
    return _setting(checkout, "autoMemoryEnabled")[0] is not False


def _setting(checkout: str, key: str) -> tuple[object, str]:
    """A setting's value, and the file that decides it."""
    for path in (f"{checkout}/{LOCAL_SETTINGS}", f"{checkout}/{SETTINGS}", f"{config_dir()}/settings.json"):
        try:
            with open(path, encoding="utf-8-sig") as file:
                text = file.read()
            settings = fastjson.loads(text) if key in text else {}
        except (OSError, ValueError):
            continue  # the client ignores such a file too
        if isinstance(settings, dict) and key in settings:
            return settings[key], path
    return None, ""
