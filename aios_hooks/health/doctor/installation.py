"""Checks of this machine: the programs that AIOS needs, what `aios init` installs, and the guard."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from aios_hooks import __version__, machine
from aios_hooks.background import spawn
from aios_hooks.clients import claude
from aios_hooks.errors import AiosError
from aios_hooks.gateway.store.vault_git import VaultGit, require_usable_git
from aios_hooks.health.doctor.check import WARN, Fault, fault_from
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.setup.launcher import command_link, entry_command, launcher_path
from aios_hooks.setup.recipes import user_recipes, vault_recipes
from aios_hooks.vault import layout
from aios_hooks.vault.vault import Vault

_INIT = "Run `aios init`."
_BACKGROUND_SECONDS = 20


def programs() -> Iterator[Fault]:
    try:
        require_usable_git()
    except AiosError as error:
        yield fault_from(str(error), "Install git.")
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
        except sqlite3.Error:
            yield Fault("This Python's SQLite lacks FTS5, which search needs.", "Install AIOS with another Python.")


def installed(vault: Vault) -> Iterator[Fault]:
    if not os.access(launcher_path(), os.X_OK):
        yield Fault(f"{launcher_path()} is missing or not executable, so no hook runs.", _INIT)
    if machine.read_log(f"{machine.install_dir()}/version") not in ([], [__version__]):
        yield Fault(f"AIOS is now {__version__}, but its hooks and recipes are from another version.", _INIT, WARN)
    if not shutil.which("aios"):
        yield Fault("`aios` is not on PATH.", f"Add {command_link().parent} to PATH.", WARN)
    recipes = [Path(claude.config_dir(), name) for name in user_recipes()]
    recipes += [Path(vault.path(f".claude/{name}")) for name in vault_recipes()]
    if missing := [path for path in recipes if not path.is_file()]:
        yield Fault(f"Recipes are missing: {len(missing)}, such as {missing[0]}.", _INIT, WARN)
    if checkout_at(vault.root) and not os.access(VaultGit(vault.root).git_dir / "hooks/pre-commit", os.X_OK):
        yield Fault("The vault has no pre-commit hook, so commits by hand are not checked for secrets.", _INIT, WARN)
    try:
        os.makedirs(vault.state, exist_ok=True)
        tempfile.TemporaryFile(dir=vault.state).close()
    except OSError as error:
        message = f"Hooks cannot keep their place in {machine.state_dir()}: {error.strerror}."
        yield Fault(message, "Make it a writable folder.")


def guard(vault: Vault) -> Iterator[Fault]:
    """A guard that cannot start lets every call through, and says nothing. It is only asked: nothing is written."""
    call = {"tool_name": "Write", "tool_input": {"file_path": vault.path(layout.SETTINGS), "content": ""}}
    payload = {"session_id": "aios-doctor", "cwd": vault.root, "hook_event_name": "PreToolUse", **call}
    with tempfile.TemporaryDirectory() as state:  # of its own, so that the probe is not logged as an agent's
        try:
            answer = subprocess.run(
                ["/bin/sh", "-c", entry_command("pre-tool", "claude")], input=json.dumps(payload).encode(),
                env={**os.environ, "XDG_STATE_HOME": state, spawn.VARIABLE: "0"}, capture_output=True, timeout=20,
            ).stdout  # fmt: skip
        except subprocess.TimeoutExpired:
            answer = b""
    if b'"deny"' not in answer:
        yield Fault("The guard did not refuse a write to the vault's settings, so it protects nothing.", _INIT)


def detached_work(vault: Vault) -> Iterator[Fault]:
    """Start a command as a hook would, and wait for its mark. Learning, indexing and syncing all start this way."""
    with tempfile.TemporaryDirectory() as folder:
        mark = Path(folder, "ran")
        env = {**os.environ, "AIOS_VAULT": vault.root, "XDG_STATE_HOME": folder}
        spawn.start_detached([*spawn.aios_argv(), "leave-mark", str(mark)], env)
        deadline = time.monotonic() + _BACKGROUND_SECONDS
        while not mark.exists():
            if time.monotonic() > deadline:
                yield Fault("A background command did not run, so no session is learned from.", "Install AIOS again.")
                return
            time.sleep(0.02)
