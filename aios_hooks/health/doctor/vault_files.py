"""Checks of the vault itself: its settings, its git history and its notes."""

import os
import re
import shlex
import tempfile
import time
from collections.abc import Iterator

from aios_hooks.errors import AiosError
from aios_hooks.formats.table import read_rows
from aios_hooks.gateway.store.git_state import require_settled
from aios_hooks.gateway.store.hand_edits import faults
from aios_hooks.gateway.store.vault_git import GitError, VaultGit
from aios_hooks.guard.user_rules import problem_with
from aios_hooks.health.doctor.check import WARN, Fault, fault_from
from aios_hooks.lint.schema import conflict_line
from aios_hooks.policy.wall import compile_tokens
from aios_hooks.vault import layout
from aios_hooks.vault.files import by_folder, files_below, is_note
from aios_hooks.vault.stray_notes import conflict_copies, copy_warning
from aios_hooks.vault.unheeded import unknown_owners
from aios_hooks.vault.vault import Vault, open_vault

# No write takes this long, so what it leaves behind for longer is stuck.
_STUCK_SECONDS = 300
_MAX_HAND_EDITS = 200
_REVERSED_CUES = re.compile(r"[^#\s][^\t ]* [^\t]*\t[a-z\d]{6,8}")


def systems(vault: Vault) -> Iterator[Fault]:
    for name in (layout.SETTINGS, layout.SCOPES, layout.REPOS, layout.GRANTS, layout.PEOPLE):
        if vault.exists(name) and not os.path.isfile(vault.path(name)):  # reading a pipe would never end
            yield Fault(f"{name} is not a file.", f"Remove it, then run `{_git(vault)} restore {name}`.")
            return
    open_vault(vault.root)
    for key in vault.settings()["unknown"]:
        yield Fault(f"{layout.SETTINGS} has an unknown setting: {key}.", "Correct its name, or remove it.", WARN)
    for warning in unknown_owners(vault):
        yield fault_from(warning, "Correct its name.")
    for values in vault.settings()["values"].values():
        for problem in filter(None, map(problem_with, values.get("guard.rules", ()))):
            yield Fault(f"A guard rule is wrong, so none of yours apply: {problem}.", f"Mend it in {layout.SETTINGS}.")
    if not vault.scopes:
        yield Fault("The vault has no scope.", "Run `aios scope add main`.")
    for scope in vault.scopes:
        try:
            if scope.tokens:
                compile_tokens(scope.tokens)
        except AiosError as error:
            yield fault_from(f"{layout.SCOPES}, line {scope.line}: {error}", "Mend that line.")
    for row in vault.repos:
        if row.scope not in {scope.name for scope in vault.scopes}:
            yield Fault(
                f"{layout.REPOS}, line {row.line}, names scope {row.scope}, which does not exist.",
                f"Run `aios scope add {row.scope}`, or mend that line.",
            )
    read_rows(vault.read(layout.GRANTS), layout.GRANTS, ("client", "target", "rights"), 2)


def history(vault: Vault) -> Iterator[Fault]:
    git = VaultGit(vault.root)
    for folder in (vault.path("AIOS"), git.git_dir):
        try:
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            yield Fault(
                f"Nothing can be written in {folder}: {error.strerror}.", "Make it writable, with room to spare."
            )
    try:
        git.run("log", "-1", "--format=%T")
        changed = git.changed()
    except GitError as error:
        yield Fault(
            f"{error}.", f"Run `{_git(vault)} fsck` to see the damage, or clone the vault anew from its remote."
        )
        return
    try:
        require_settled(git)
    except AiosError as error:
        yield fault_from(str(error), f"See `{_git(vault)} status`.")
    if os.stat(vault.root).st_mode & 0o077:
        yield Fault("Other users of this machine can read the vault.", "Run `aios init`, which makes it private.", WARN)
    for name in ("journal", "pending"):
        if (path := git.git_dir / "aios" / name).exists() and time.time() - path.stat().st_mtime > _STUCK_SECONDS:
            yield Fault("A write was left unfinished or uncommitted.", "Run `aios init`, which finishes it.")
    # A hook screened the digests as it wrote them.
    by_hand = [path for path in changed if layout.area_and_scope(path)[0] != "Queue"]
    for message in faults(vault, git, by_hand[:_MAX_HAND_EDITS]):
        yield fault_from(message, "Take it out.")


def notes(vault: Vault) -> Iterator[Fault]:
    if not vault.exists(layout.MASTER_PROMPT):
        fix = f"Run `{_git(vault)} restore {layout.MASTER_PROMPT}`."
        yield Fault(f"The vault's {layout.MASTER_PROMPT} is missing.", fix, WARN)
    files = files_below(vault, "AIOS")
    for folder, names in by_folder(files).items():
        for name, original in conflict_copies(vault, folder, names).items():
            yield fault_from(copy_warning(f"{folder}/{name}", original), "Delete it.")
    for path in (x for x in files if is_note(x) or layout.is_cues_file(x)):
        try:
            text = vault.read(path)
        except AiosError as error:
            yield fault_from(str(error), "Mend its permissions.")
            continue
        if layout.is_cues_file(path) and (line := _misplaced_id(text)):
            yield Fault(f"{path}, line {line}, ends in an id, so it gives no cues.", "Put the id first.", WARN)
        is_loaded = layout.area_and_scope(path)[0] in ("Projects", "Context", "Learnings", "Maps")
        if is_loaded and (line := conflict_line(text)):
            yield Fault(f"{path}, line {line}, holds a merge conflict.", "Keep one side, and remove the markers.")


def _misplaced_id(cues: str) -> int:
    """The first line whose columns are the wrong way round; 0 if there is none."""
    rows = enumerate(cues.splitlines(), 1)
    return next((number for number, row in rows if _REVERSED_CUES.fullmatch(row.strip())), 0)


def _git(vault: Vault) -> str:
    return f"git -C {shlex.quote(vault.root)}"
