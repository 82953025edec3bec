"""The notes that Gemini CLI keeps by itself about a repo. They are read, and never changed."""

import os

from aios_hooks import machine
from aios_hooks.clients.gemini import config_dir


def folder(checkout: str) -> str:
    """The client keeps a folder for each place that it started in, and names the place in a file there."""
    for name in machine.names_in(f"{config_dir()}/tmp"):
        try:
            with open(f"{config_dir()}/tmp/{name}/.project_root", "rb") as marker:
                if os.fsdecode(marker.read()).strip() == checkout:
                    return f"{config_dir()}/tmp/{name}/memory"
        except OSError:
            continue
    return ""


def is_loaded(checkout: str) -> bool:
    return True
