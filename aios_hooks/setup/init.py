"""Making a vault, or adopting one, and bringing this machine's installation up to date."""

import os
import shlex
import shutil
from pathlib import Path

from aios_hooks import machine
from aios_hooks.background.upgrade import last_version, note_upgraded
from aios_hooks.clients.claude.plugin import is_in_plugin_data
from aios_hooks.errors import AiosError
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.scopes import add_scope, checked_name
from aios_hooks.gateway.store.transaction import Transaction, write
from aios_hooks.gateway.store.vault_git import VaultGit, require_usable_git
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.setup.bundle import bundled, files_in
from aios_hooks.setup.git_hook import install_git_hook
from aios_hooks.setup.launcher import install_launcher
from aios_hooks.setup.recipes import install_recipes
from aios_hooks.setup.schedule.install import refresh_job
from aios_hooks.setup.vault_recipes import install_vault_recipes
from aios_hooks.setup.wiring.vault_guard import guard_locally, share_guard
from aios_hooks.setup.wiring.wire import refresh_wiring
from aios_hooks.sync.joining import introduce
from aios_hooks.vault import layout
from aios_hooks.vault.vault import Vault, find_vault, open_vault, state_folder

_PRIVATE = "It will hold notes on you and your code: keep it private, and push it only to a private remote."
# An upgrade reads no transcript and grants no permission by itself.
_WIRE_AGAIN = "Run `aios wire` on a wired repo again, to bring in its past sessions and let the agent log unasked."
# A folder that holds only these is as good as empty: a cloned empty repo, or a new Obsidian vault.
_HARMLESS = {".git", ".DS_Store", ".obsidian"}


def init(caller: Caller, folder: str = "", scope: str = "") -> list[str]:
    """Safe to run again, which is how an upgrade takes effect. Returns what to tell the user."""
    vault = Vault(os.path.expanduser(folder)) if folder else find_vault()
    name = scope and checked_name(scope, "scope")
    if is_in_plugin_data(Path(vault.root)):
        raise AiosError(f"{vault.root} would be deleted with the plugin. Name another folder for the vault.")
    require_usable_git()
    is_new = not vault.exists()
    if is_new:
        _require_room(vault)
    else:
        open_vault(vault.root)
    Path(vault.root).mkdir(mode=0o700, parents=True, exist_ok=True)
    _make_private(vault)
    lacks_git = not checkout_at(vault.root)
    if lacks_git:
        # Hosts take SHA-1, and git cannot sync between the two kinds, whatever this machine's default is.
        VaultGit(vault.root).run("init", "--quiet", "--initial-branch=main", "--object-format=sha1")

    def build(transaction: Transaction) -> list[str]:
        if not transaction.exists(layout.SETTINGS):
            for name, data in files_in(bundled("templates") / "vault").items():
                # Shipped without their dot, so that they do not act on the project's own tree.
                transaction.write_bytes(name.replace("dot-", "."), data)
        elif lacks_git:
            transaction.include(transaction.git.changed())
        if scope or not transaction.vault.scopes:
            add_scope(transaction, scope or "main")
        share_guard(transaction)
        return install_vault_recipes(transaction)

    if not (is_new or lacks_git):
        introduce(vault, caller)
    earlier = [] if is_new else [each.name for each in open_vault(vault.root).scopes]
    kept = write(vault, caller, "Create the vault" if is_new or lacks_git else "Update the vault", build)
    notes = [f"Created the vault at {vault.root}. {_PRIVATE}" if is_new else f"Using the vault at {vault.root}."]
    if not is_new and (others := open_vault(vault.root).people.others):
        notes.append(
            f"It is shared with {others[0]}. If that is you, run `aios sync --same-as {shlex.quote(others[0])}`."
        )
    if earlier and name and name not in earlier:
        notes.append(
            f"Added the new scope {name}, which shares no memory with {', '.join(earlier)}. "
            f"If that was a typo, run `aios unwire` on any repo wired to it, then delete its row in {layout.SCOPES} "
            f"and the folders AIOS/*/{name}."
        )
    override = os.environ.get("AIOS_VAULT")
    if override and Vault(os.path.expanduser(override)).root != vault.root:
        notes.append(f"AIOS_VAULT names {override}, which wins wherever it is set.")
    _drop_state_of_moved_vault(vault)
    if folder or not override or not os.path.exists(f"{machine.config_dir()}/vault"):
        machine.write_atomically(f"{machine.config_dir()}/vault", os.fsencode(vault.root) + b"\n")
    install_launcher()
    refresh_job()
    install_git_hook(VaultGit(vault.root))
    if last_version().startswith(("0.1.", "0.2.")):
        notes.append(_WIRE_AGAIN)
    note_upgraded()
    return notes + kept + guard_locally(vault) + install_recipes() + refresh_wiring(open_vault(vault.root))


def _make_private(vault: Vault) -> None:
    """A clone, or a folder that was there already, is as open as the umask left it."""
    status = os.stat(vault.root)
    if status.st_uid == os.geteuid() and status.st_mode & 0o077:
        os.chmod(vault.root, status.st_mode & 0o7700)


def _drop_state_of_moved_vault(vault: Vault) -> None:
    """Indexes and caches are kept by the vault's path. Left behind, they would keep facts that are later forgotten."""
    earlier_root = "".join(machine.read_log(f"{machine.config_dir()}/vault"))
    if not earlier_root.startswith("/") or "\0" in earlier_root:
        return
    # The old path may by now be a link to the new one, so it is not resolved.
    earlier_state = state_folder(earlier_root)
    if earlier_state == vault.state or (Vault(earlier_root).exists() and Vault(earlier_root).root != vault.root):
        return
    shutil.rmtree(earlier_state, ignore_errors=True)


def _require_room(vault: Vault) -> None:
    root = Path(vault.root)
    if root.exists() and not root.is_dir():
        raise AiosError(f"{root} is a file. Name a new or empty folder for the vault.")
    interrupted = (root / ".git/aios").is_dir()
    if root.is_dir() and not interrupted and any(path.name not in _HARMLESS for path in root.iterdir()):
        raise AiosError(
            f"{root} is not empty, and is not a vault: it has no {layout.SETTINGS}. Name a new or empty folder. "
            "`aios import` can then bring notes in."
        )
