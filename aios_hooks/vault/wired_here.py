"""Whether a row of repo-layers.tsv stands for a repo that was wired on this machine.

Rows are synced, so anyone who can push to the vault can name any folder in one. Two things are never synced or cloned:
the receipt that `wire` leaves among this machine's state, and its block in the repo's `.git/info/exclude`.
"""

import os

from aios_hooks import machine
from aios_hooks.formats.hashing import short_hash
from aios_hooks.repo.checkout import Checkout, checkout_at
from aios_hooks.vault.manifests import WiredRepo


def is_wired_here(row: WiredRepo) -> bool:
    """Whether git may be run, and files read, in the row's folder with no user standing in it."""
    if not os.path.isdir(row.path):
        return False
    path = os.path.realpath(row.path)
    checkout = checkout_at(path)
    if not checkout:
        return has_receipt(path) or _has_wired_worktree(path)
    return has_mark(checkout) or (has_receipt(path) and not is_another_repo(row, checkout))


def is_another_repo(row: WiredRepo, checkout: Checkout) -> bool:
    """Whether a repo of another origin now stands at the row's path. The wired repo itself may change its origin."""
    if has_mark(checkout):
        return False
    if not row.origin and not has_receipt(checkout.main):
        return False  # a row typed by hand says nothing of the origin
    from aios_hooks.repo.origin import normal_origin, origin_of

    origin = origin_of(checkout)
    return origin != row.origin and origin != normal_origin(row.origin, checkout.main)  # a URL may be typed by hand


def has_mark(checkout: Checkout) -> bool:
    return "# aios:begin" in machine.read_log(f"{checkout.common_dir}/info/exclude")


def has_receipt(path: str) -> bool:
    return os.path.exists(f"{machine.state_dir()}/wired/{short_hash(path)}")


def _has_wired_worktree(path: str) -> bool:
    """A bare repo is wired through one of its worktrees, which has the receipt."""
    folder = f"{machine.state_dir()}/wired"
    for name in machine.names_in(folder):
        checkout = checkout_at(machine.load_state(f"{folder}/{name}").get("root", ""))
        if checkout and checkout.main == path:
            return True
    return False
