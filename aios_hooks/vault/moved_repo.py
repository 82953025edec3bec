"""Recognising a wired repo at a new path, by the private files that `wire` left in it."""

from aios_hooks import machine
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.vault.manifests import WiredRepo
from aios_hooks.vault.vault import Vault
from aios_hooks.vault.wired_here import has_mark, has_receipt, is_wired_here


def project_label(scope: str, name: str) -> str:
    """How a repo's private files name its project."""
    return f"project {name}, scope {scope},"


def abandoned_rows(vault: Vault) -> list[WiredRepo]:
    """The rows that were wired on this machine, and whose repo is no longer at their path."""
    return [row for row in vault.repos if has_receipt(row.path) and not is_wired_here(row)]


def row_before_move(vault: Vault, root: str, origin: str, pointers: list[str]) -> WiredRepo | None:
    """The row that the repo now at `root` had. `pointers` are the clients' private instruction files."""
    private_files = [f"{root}/{name}" for name in pointers]
    if checkout := checkout_at(root):
        if not has_mark(checkout):
            return None  # a fresh clone, in which anyone may have committed a pointer
        private_files.append(f"{checkout.common_dir}/info/exclude")
    text = "\n".join(line for path in private_files for line in machine.read_log(path))
    abandoned = abandoned_rows(vault)
    named = [row for row in abandoned if project_label(row.scope, row.name) in text]
    same_origin = [row for row in abandoned if origin and row.origin == origin]
    return next(iter(named + same_origin), None)
