"""Where Claude Code keeps the AIOS plugin, and whether it is switched on."""

import json
from pathlib import Path

from aios_hooks import machine
from aios_hooks.clients.claude import config_dir, plugin_folders
from aios_hooks.clients.settings_file import value_at

PLUGIN = "aios@aios"  # the plugin's name, and its marketplace's


def data_folder() -> Path:
    """The folder that an uninstall deletes. The client names it to hooks, but not to the commands that a model runs."""
    match Path(machine.package_parent()).parts:
        case (*plugins, "cache", marketplace, name, _):
            return Path(*plugins, "data", f"{name}-{marketplace}")
        case _:  # a checkout, loaded in place
            return Path(plugin_folders()[0])


def is_in_plugin_data(path: Path) -> bool:
    return "/plugins/data/aios-" in str(path.resolve())


def is_plugin_enabled() -> bool:
    """Whether the plugin is on for all of this user's sessions."""
    try:
        settings = json.loads(Path(config_dir(), "settings.json").read_bytes())
    except (OSError, ValueError):
        return False
    return value_at(settings, "enabledPlugins", PLUGIN) is True
