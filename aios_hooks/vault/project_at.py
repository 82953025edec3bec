"""From a working directory to its project."""

import os

from aios_hooks.formats.text import composed
from aios_hooks.repo.checkout import checkout_at, folders_above
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def project_at(vault: Vault, folder: str) -> Project | None:
    """Subfolders, worktrees and submodules belong to a wired repo. An unrelated repo nested inside it does not."""
    wired = {composed(repo.path): repo for repo in reversed(vault.repos)}
    for candidate in folders_above(folder):
        checkout = checkout_at(candidate)
        identity = checkout.main if checkout else candidate
        row = wired.get(composed(identity)) or wired.get(composed(candidate))
        if not row and checkout:  # a row typed by hand may go through a symlink, or differ in letter case
            row = next((repo for repo in vault.repos if _same_folder(repo.path, identity)), None)
        if row:
            return Project(row.scope, row.name, candidate)
        if checkout and not checkout.is_submodule:
            break
    return None


def _same_folder(one: str, other: str) -> bool:
    try:
        return one.startswith("/") and os.path.samefile(one, other)
    except OSError:
        return False
