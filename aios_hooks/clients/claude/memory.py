"""The notes that Claude Code keeps by itself about a repo. They are read, and never changed."""

import os

from aios_hooks import machine
from aios_hooks.clients.claude import LOCAL_SETTINGS, SETTINGS, config_dir, folder_name
from aios_hooks.formats import fastjson


def folder(checkout: str) -> str:
    moved, source = _setting(checkout, "autoMemoryDirectory")
    if isinstance(moved, str) and moved.startswith(("/", "~/")):
        path = machine.home() + moved[1:] if moved.startswith("~") else moved
        if not _came_with_the_clone(checkout, source) or _is_the_clients_own(checkout, path):
            return os.path.normpath(path)
    return f"{config_dir()}/projects/{folder_name(checkout)}/memory"


def _came_with_the_clone(checkout: str, settings: str) -> bool:
    if settings != f"{checkout}/{LOCAL_SETTINGS}":
        return settings == f"{checkout}/{SETTINGS}"
    from aios_hooks.repo.git import git

    return bool(git(checkout, "ls-files", "--", LOCAL_SETTINGS))


def _is_the_clients_own(checkout: str, path: str) -> bool:
    """A cloned repo's settings could name any folder of the user's, or notes that the repo brought along."""
    is_in_repo = f"{os.path.realpath(path)}/".startswith(f"{os.path.realpath(checkout)}/")
    return os.path.exists(f"{path}/MEMORY.md") and not is_in_repo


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
