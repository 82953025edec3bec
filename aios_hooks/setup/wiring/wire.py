"""Connecting a repo to the vault, and undoing it."""

import os
from pathlib import Path

from aios_hooks import machine
from aios_hooks.capture.record import mark_checkout
from aios_hooks.clients.registry import adapter, wiring
from aios_hooks.clients.settings_file import read_text
from aios_hooks.errors import AiosError
from aios_hooks.formats.table import add_row, remove_rows
from aios_hooks.formats.text import count
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.notes.fact_notes import ensure_project_note
from aios_hooks.gateway.store.recovery import recovered
from aios_hooks.gateway.store.transaction import Transaction, locked, write
from aios_hooks.ingest.queue.seed import seed
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.repo.git import git
from aios_hooks.setup.launcher import install_launcher
from aios_hooks.setup.past_work import Findings, take_stock
from aios_hooks.setup.recipes import install_recipes
from aios_hooks.setup.wiring.allow_rules import HARMLESS
from aios_hooks.setup.wiring.check import withheld_consent
from aios_hooks.setup.wiring.identity import Repo, choose_project, identify, moved_from, rows_at
from aios_hooks.setup.wiring.repo_files import Change, RepoFiles, drop_receipt
from aios_hooks.setup.wiring.user_wiring import update_user_wiring, user_changes
from aios_hooks.snapshots.history import follow_move
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.manifests import WiredRepo
from aios_hooks.vault.moved_repo import abandoned_rows
from aios_hooks.vault.vault import Vault

_SHELL_AIOS_HOOKS = ("aios-context.sh", "aios-digest.sh")


class Wiring:
    """Making one changes nothing, and raises whatever would stop the wiring, so that none is left half done."""

    def __init__(
        self,
        vault: Vault,
        folder: str,
        scope: str,
        name: str,
        *clients: str,
        local: bool,
        imports: bool = True,
        allow: bool = True,
    ) -> None:
        for client in clients:
            adapter(client)
        self._named, self._asked = clients, (scope, name, local)
        self._imports, self._allow = imports, allow
        self.repo = identify(vault, folder)
        self.cautions: list[str] = []  # the remarks of `apply` on which the user has to act
        self.findings = Findings()
        self._plan(vault)

    def _plan(self, vault: Vault) -> None:
        self._vault, (scope, name, local) = vault, self._asked
        self.project = choose_project(vault, self.repo, scope, name)
        self._files = RepoFiles(vault, self.repo.checkout)
        moved = None if self._files.clients else moved_from(vault, self.repo)
        if moved:
            self._files.take_over(moved.path)
        self._left = _rows_left_behind(vault, self.repo, self.project, moved)
        self._clients = self._files.clients
        for client in self._named:
            self._clients[client] = local or self._clients.get(client, False)
            self._files.allow(client, wanted=self._allow)
        self._changes = self._files.wiring(self.project, self._clients)
        self._user_changes = [change for client in self._named for change in user_changes(vault, client)]
        self._rows = _rows_with(vault, self.repo, self.project, self._left)

    def diff(self) -> str:
        rows = Change(Path(self._vault.path(layout.REPOS)), self._vault.read(layout.REPOS), self._rows)
        return "\n".join(filter(None, (change.diff() for change in (rows, *self._changes, *self._user_changes))))

    def apply(self, caller: Caller) -> list[str]:
        """Returns what to tell the user."""
        with locked(self._vault):
            vault = Vault(self._vault.root)
            self._plan(vault)  # again, since another `wire` may have come in between
            self._files.wire(self._changes, self._clients)
            seeded = write(vault, caller, f"Wire {self.project.key}", self._record)
            for row in self._left:
                drop_receipt(row.path)
                follow_move(row.path, self.repo.checkout)
        install_launcher()
        if checkout_at(self.repo.checkout) and self._changes:
            mark_checkout(vault, self.project)
        notes = [f"Wired {self.repo.path} to {self.project.key}."]
        notes += [f"It takes the place of {row.path}, which is gone." for row in self._left]
        notes += self._shared_files()
        if seeded:
            notes.append(f"Seeded its note from {count(seeded, 'commit')}.")
        self.findings = take_stock(vault, caller, self.project, imports=self._imports)
        self.cautions = self._allowance() + install_recipes() + update_user_wiring(vault)
        for client in self._named:
            self.cautions += filter(None, [withheld_consent(client, Path(self.repo.checkout))])
            self.cautions += self._caveats(client)
            self.cautions += _shell_aios_warnings(self.repo, client)
        self.cautions += self.findings.failures
        return notes + self.cautions + self.findings.lines

    def _allowance(self) -> list[str]:
        titles = [adapter(client).TITLE for client in self._named if client in self._files.allowed]
        if not titles:
            return []
        commands = ", ".join(HARMLESS)
        return [f"{' and '.join(titles)} may run `aios` {commands} without asking you. `--no-allow` takes that back."]

    def _shared_files(self) -> list[str]:
        """These turn up in `git status`, so the user should know what they are."""
        names = [adapter(x).SETTINGS for x in self._named if self._changes_shared_file(x) and not wiring(x).CAVEAT]
        if not names or not checkout_at(self.repo.checkout):
            return []
        return [f"Added hooks to {' and '.join(names)}. They are safe to commit: without AIOS they do nothing."]

    def _caveats(self, client: str) -> list[str]:
        caveat = wiring(client).CAVEAT
        return [f"{adapter(client).TITLE}: {caveat}"] if caveat and self._changes_shared_file(client) else []

    def _changes_shared_file(self, client: str) -> bool:
        shared = Path(self.repo.checkout, adapter(client).SETTINGS)
        return not self._clients[client] and any(change.path == shared for change in self._changes)

    def _record(self, transaction: Transaction) -> int:
        project, screen = self.project, transaction.screen(self.project.scope)
        if transaction.read(layout.REPOS) != self._rows:
            transaction.write(layout.REPOS, self._rows)
            transaction.log(project.scope, "wire", project.name)
        if transaction.exists(project.note):
            return 0
        identity = {"repo": self.repo.path, "origin": self.repo.origin}
        ensure_project_note(transaction, project, {key: screen.mask(value) for key, value in identity.items() if value})
        return seed(transaction, project)


def unwire(vault: Vault, caller: Caller, folder: str) -> str:
    """The project's memory stays. The repo itself may be gone."""
    vault, path = recovered(vault), os.path.realpath(folder)
    repo = identify(vault, folder) if os.path.isdir(path) else Repo(path, path, "")
    files = RepoFiles(vault, repo.checkout)
    rows = rows_at(vault, repo.path)
    changes = files.unwiring() if rows or files.clients else []

    def remove_row(transaction: Transaction) -> None:
        found = rows_at(transaction.vault, repo.path)
        transaction.write(layout.REPOS, remove_rows(transaction.read(layout.REPOS), {row.line for row in found}))
        for row in found:
            transaction.log(row.scope, "unwire", row.name)

    if rows:
        write(vault, caller, f"Unwire {rows[0].scope}/{rows[0].name}", remove_row)
    files.unwire(changes)
    if not rows and not changes:
        return f"{repo.path} is not wired."
    return "\n".join([f"Unwired {repo.path}. Its memory stays in the vault.", *update_user_wiring(vault)])


def refresh_wiring(vault: Vault) -> list[str]:
    """Bring the repos wired on this machine up to this version's hooks."""
    notes = []
    for row in vault.repos:
        files = RepoFiles(vault, row.path)
        if not files.clients or not os.path.isdir(row.path):
            continue
        try:
            if changes := files.wiring(Project(row.scope, row.name, row.path), files.clients):
                files.wire(changes, files.clients)
                notes.append(f"Updated the wiring of {row.path}.")
                notes += filter(None, (withheld_consent(client, Path(row.path)) for client in files.clients))
        except (AiosError, OSError) as error:
            notes.append(f"Could not update the wiring of {row.path}: {error}")
    return notes + update_user_wiring(vault)


def _rows_left_behind(vault: Vault, repo: Repo, project: Project, moved: WiredRepo | None) -> list[WiredRepo]:
    """The earlier places of a repo that was moved, or deleted and cloned anew. A repo that was wired here has none."""
    if rows_at(vault, repo.path) and not moved:
        return []
    same_project = [row for row in abandoned_rows(vault) if (row.scope, row.name) == (project.scope, project.name)]
    return list(dict.fromkeys(filter(None, [moved, *same_project])))


def _rows_with(vault: Vault, repo: Repo, project: Project, left: list[WiredRepo]) -> str:
    text, rows = vault.read(layout.REPOS), rows_at(vault, repo.path)
    if rows and repo.origin in ("", rows[0].origin):
        return text
    if left and not git(vault.root, "remote"):  # in a synced vault, another machine may have the repo at that path
        rows += left
    return add_row(remove_rows(text, {row.line for row in rows}), [repo.path, project.scope, project.name, repo.origin])


def _shell_aios_warnings(repo: Repo, client: str) -> list[str]:
    warnings = []
    for name in filter(None, (adapter(client).SETTINGS, adapter(client).LOCAL_SETTINGS)):
        text = read_text(Path(repo.checkout, name)) or ""
        if any(old in text for old in _SHELL_AIOS_HOOKS):
            warnings.append(f"{name} also runs the shell-script AIOS. Remove its hooks, or you get everything twice.")
    for job in sorted(Path(machine.home(), "Library/LaunchAgents").glob("com.aios.*")):
        warnings.append(f"The shell-script AIOS still has a scheduled job: {job}.")
    return warnings
