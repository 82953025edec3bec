"""How this machine's syncs have gone."""

import time
from dataclasses import dataclass

from aios_hooks import machine
from aios_hooks.formats.clock import believed_seconds, instant
from aios_hooks.repo.git import git
from aios_hooks.vault.vault import Vault


@dataclass(frozen=True)
class SyncState:
    has_remote: bool
    last_success: str  # a UTC instant; empty if there was none
    failure: str  # why the latest sync failed; empty if it did not
    unpushed: int  # commits, as far as is known without the network


def sync_state(vault: Vault) -> SyncState:
    record = machine.load_state(_path(vault))
    has_remote = bool((git(vault.root, "remote") or "").strip())
    unpushed = git(vault.root, "rev-list", "--count", "HEAD", "--not", "--remotes") if has_remote else ""
    success = instant(record["success"]) if "success" in record else ""
    return SyncState(has_remote, success, record.get("failure", "") if has_remote else "", int(unpushed or 0))


def seconds_since_success(vault: Vault) -> float:
    return time.time() - believed_seconds(machine.load_state(_path(vault)).get("success", 0))


def record_sync(vault: Vault, failure: str = "") -> None:
    record = {**machine.load_state(_path(vault)), "failure": failure} if failure else {"success": time.time()}
    try:
        machine.save_state(_path(vault), record)
    except OSError:
        pass  # the sync's own outcome matters more


def _path(vault: Vault) -> str:
    return f"{vault.state}/sync"
