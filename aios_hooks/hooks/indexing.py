"""Having the indexes of notes and of precedents brought up to date, in the background."""

import os
import time

from aios_hooks import machine
from aios_hooks.hooks.side_step import SideStep
from aios_hooks.recall.search.index_file import NOTE_AREAS, index_folder
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_REFRESH_SECONDS = 120
_BUILD_SECONDS = 900


def keep_index_fresh(vault: Vault, scope: str) -> None:
    """Finding the changed notes takes a sweep of the vault, which is left to a detached command, now and then."""
    if not any(vault.exists(f"AIOS/{area}/{scope}") for area in NOTE_AREAS):
        return
    marker = f"{index_folder(vault, scope)}/.refreshed"
    try:
        if os.path.exists(marker) and abs(time.time() - os.stat(marker).st_mtime) < _REFRESH_SECONDS:
            return
        os.makedirs(index_folder(vault, scope), 0o700, exist_ok=True)
        machine.write_atomically(marker, b"")
    except OSError:
        return  # nor could the index be written
    from aios_hooks.background.spawn import detach

    with SideStep("Starting background work"):
        detach(vault, "refresh-index", scope, seconds=_BUILD_SECONDS)


def keep_precedents_fresh(vault: Vault, project: Project) -> None:
    """Have the project's new turns and commits indexed. The command also deletes an index that is no longer wanted."""
    from aios_hooks.background.spawn import detach

    with SideStep("Starting background work"):
        detach(vault, "refresh-precedents", project.checkout, seconds=_BUILD_SECONDS)
