"""From a working directory to its project."""

import os

from aios_hooks.formats.text import composed
from aios_hooks.repo.checkout import checkout_at, folders_above
from aios_hooks.vault.layout import Project
from aios_hooks.vault.manifests import WiredRepo
from aios_hooks.vault.vault import Vault
from aios_hooks.vault.wired_here import is_another_repo


def project_at(vault: Vault, folder: str) -> Project | None:
    """Subfolders, worktrees and submodules belong to a wired repo. An unrelated repo nested inside it does not."""
    row, root = _row_at(vault, folder)
    if not row or _is_replaced(row, root):
        return None
    return Project(row.scope, row.name, root)


def replaced_row(vault: Vault, folder: str) -> WiredRepo | None:
    """The row that would apply to `folder`, had another repo not taken the wired one's place."""
    row, root = _row_at(vault, folder)
    return row if row and _is_replaced(row, root) else None


def _is_replaced(row: WiredRepo, root: str) -> bool:
    checkout = checkout_at(root)
    return bool(checkout and is_another_repo(row, checkout))


def _row_at(vault: Vault, folder: str) -> tuple[WiredRepo | None, str]:
    """The row that covers `folder`, and the root of the checkout there."""
    wired = {composed(repo.path): repo for repo in reversed(vault.repos)}
    for candidate in folders_above(folder):
        checkout = checkout_at(candidate)
        identity = checkout.main if checkout else candidate
        row = wired.get(composed(identity)) or wired.get(composed(candidate))
        if not row and checkout:  # a row typed by hand may go through a symlink, or differ in letter case
            row = next((repo for repo in vault.repos if _same_folder(repo.path, identity)), None)
        if row:
            return row, candidate
        if checkout and not checkout.is_submodule:
            break
    return None, ""


def _same_folder(one: str, other: str) -> bool:
    try:
        return one.startswith("/") and os.path.samefile(one, other)
    except OSError:
        return False
