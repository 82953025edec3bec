"""The write-guard's way in: whether a change touches the vault, or the files that keep AIOS running."""

import os

from aios_hooks import machine
from aios_hooks.clients import claude
from aios_hooks.clients.registry import adapters
from aios_hooks.guard.changes import CREATE, DELETE, MOVE, Change
from aios_hooks.guard.scene import is_within
from aios_hooks.guard.verdict import ASK, DENY, Verdict
from aios_hooks.vault.vault import Vault


def check_write(change: Change, vault: Vault) -> Verdict | None:
    """`change.path` is resolved. Letter case is ignored, as it is on macOS."""
    path, root = change.path.casefold(), vault.root.casefold()
    takes_tree = change.tree and change.action in (DELETE, MOVE)
    if is_within(path, root):
        from aios_hooks.guard.vault_writes import check_in_vault

        return check_in_vault(change, vault)
    if takes_tree and is_within(root, path):
        return Verdict(DENY, "vault", f"{change.path} holds the vault, {vault.root}.", "aios status")
    if change.action == CREATE and not change.other:
        return None
    if _changes_installation(path, takes_tree=takes_tree):
        return Verdict(ASK, "aios", f"This changes AIOS's own installation, at {change.path}.", "aios doctor")
    if _changes_hooks(change):
        return Verdict(
            ASK, "aios", f"{change.path} decides whether AIOS's hooks run, the guard among them.", "aios doctor"
        )
    return None


def _changes_installation(path: str, *, takes_tree: bool) -> bool:
    if "aios" not in path and not takes_tree:
        return False
    folders = [machine.install_dir(), machine.config_dir(), machine.state_dir(), *claude.plugin_folders()]
    command = f"{os.path.realpath(machine.home())}/.local/bin/aios"
    own = [each.casefold() for each in (*map(os.path.realpath, folders), command)]
    if any(is_within(path, each) for each in own):
        return True
    return takes_tree and any(is_within(each, path) and os.path.lexists(each) for each in own)


def _changes_hooks(change: Change) -> bool:
    if "/." not in change.path:  # every client keeps its settings in a hidden folder
        return False
    files = [f"/{name}" for client in adapters() for name in client.CONTROL_FILES]
    if change.path.endswith(tuple(files)):
        switches = ["AIOS_", *(key for client in adapters() for key in client.HOOK_SWITCHES)]
        return any(switch in change.text for switch in switches) or _holds_entries(change.path)
    folder = f"/{os.path.basename(change.path)}/"
    inside = [name.partition(folder)[2] for name in files if folder in name]
    return change.tree and any(_holds_entries(f"{change.path}/{name}") for name in inside)


def _holds_entries(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return b"/aios/hook" in file.read(1 << 20)
    except (OSError, ValueError):
        return False
