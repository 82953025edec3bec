"""The one write path: lock, change files as one, log, commit."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from aios_hooks.background import problems
from aios_hooks.errors import AiosError, ReadOnlyError, VaultUnavailableError
from aios_hooks.formats.clock import instant, today
from aios_hooks.formats.markup import escape
from aios_hooks.formats.text import append_lines, decode, encode_like, one_line, shorten
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.git_state import require_settled
from aios_hooks.gateway.store.hand_edits import refuse_faults
from aios_hooks.gateway.store.journal import Journal, bytes_at, cleared
from aios_hooks.gateway.store.vault_git import GitError, VaultGit
from aios_hooks.policy.screen import Screen
from aios_hooks.recall.router.cue_index import cue_index
from aios_hooks.vault import layout
from aios_hooks.vault.vault import MAX_NOTE_BYTES, Vault

_LOCK_SECONDS = 120
Result = TypeVar("Result")


class Transaction:
    """Reads see this transaction's own writes. Nothing reaches the disk until the work has returned."""

    def __init__(self, vault: Vault, caller: Caller, git: VaultGit) -> None:
        self.vault, self.caller, self.git = vault, caller, git
        self.message = ""  # replaces the commit message, for work that knows it only at the end
        self._before: dict[str, bytes | None] = {}
        self._after: dict[str, bytes | None] = {}
        self._consumed: dict[str, list[str]] = {}
        self._included: set[str] = set()
        self._log: dict[str, list[str]] = {}

    def read_bytes(self, path: str) -> bytes | None:
        path = self.vault.spelled(path)
        if path in self._after:
            return self._after[path]
        if path not in self._before:
            self._before[path] = self.vault.read_bytes(path)
        return self._before[path]

    def read(self, path: str) -> str:
        return decode(self.read_bytes(path) or b"", path)

    def exists(self, path: str) -> bool:
        return self.read_bytes(path) is not None

    def write(self, path: str, text: str) -> None:
        """In the file's own encoding. Text from outside must have passed `screen`."""
        self.write_bytes(path, encode_like(text, self.read_bytes(path) or b""))

    def write_bytes(self, path: str, data: bytes | None) -> None:
        """None removes the file."""
        resolved = Path(self.vault.path(path)).resolve()
        if not resolved.is_relative_to(self.vault.root) or ".git" in resolved.relative_to(self.vault.root).parts:
            raise AiosError(f"{path} leads outside the vault's notes, so it cannot be written. Is it a symlink?")
        if data and len(data) > MAX_NOTE_BYTES:
            raise AiosError(f"{path} would be over the limit of 10 MB. Split it.")
        self.read_bytes(path)
        self._after[self.vault.spelled(path)] = data

    def consume(self, path: str, turn_ids: Iterable[str]) -> None:
        """Take these turns out of a queued digest. Turns that a hook has added since stay queued."""
        self._consumed[self.vault.spelled(path)] = sorted(turn_ids)

    def include(self, paths: Iterable[str]) -> None:
        """Commit these files as they stand."""
        self._included.update(paths)

    def discard(self) -> None:
        """Drop all that was written so far, as a dry run does at its end."""
        self._after, self._consumed, self._included, self._log = {}, {}, set(), {}

    def adopt(self, draft: "Transaction") -> bool:
        """Take over what `draft` wrote with no lock held. False if a file that it read has changed since."""
        if any(self.vault.read_bytes(path) != data for path, data in draft._before.items()):
            return False
        self._before, self._after = dict(draft._before), dict(draft._after)
        self._consumed, self._included, self._log = draft._consumed, draft._included, draft._log
        self.message = draft.message
        return True

    def screen(self, scope: str) -> Screen:
        return Screen(self.vault, scope)

    def log(self, scope: str, action: str, subject: str, detail: str = "") -> None:
        """A line in the scope's log. It names a fact by id alone, so that a fact's words stand in one place."""
        said = f": {escape(shorten(one_line(self.screen(scope).mask(detail)), 600), links=False)}" if detail else ""
        self._log.setdefault(scope, []).append(f"- {instant()} {self.caller.client} {action} {subject}{said}")

    def _write_log(self, scope: str, lines: list[str]) -> None:
        """A day whose log is damaged or full goes on in a further file, so that it holds up no write."""
        for part in ("", *(f"-{number}" for number in range(2, 100))):
            path = layout.log_note(scope, today() + part)
            try:
                return self.write(path, append_lines(self.read(path) or f"# Log, {today()}\n\n", lines))
            except AiosError:
                continue
        raise AiosError(f"{layout.log_note(scope, today())} cannot be written. Is its folder a symlink?")

    def _finish(self, journal: Journal, message: str, undoable: bool) -> None:
        for scope, lines in self._log.items():
            self._write_log(scope, lines)
        files = {path: (self._before[path], data) for path, data in self._after.items() if data != self._before[path]}
        paths = sorted({*files, *self._consumed, *self._included})
        if not paths:
            return
        require_settled(self.git)
        self._commit_earlier_edits([path for path in paths if path not in self._included])
        if any(bytes_at(Path(self.vault.path(path))) != before for path, (before, _) in files.items()):
            raise _EditedMeanwhileError
        journal.stage(files, self._consumed, {"paths": paths, "message": self.message or message, "undoable": undoable})
        if not journal.finish():
            raise _EditedMeanwhileError
        _commit(journal)
        for path in filter(layout.is_cues_file, files):
            cue_index(self.vault, layout.cued_note(path))  # so that no prompt waits for it

    def _commit_earlier_edits(self, paths: list[str]) -> None:
        """What a person or a hook wrote gets a commit of its own, so that reverting ours leaves it."""
        existing = {path for path in paths if self.vault.exists(path)}
        if not existing:
            return
        try:
            edited = [path for path in self.git.changed(existing if len(existing) < 100 else ()) if path in existing]
            by_hand = [path for path in edited if layout.area_and_scope(path)[0] != "Queue"]
            refuse_faults(self.vault, self.git, by_hand)
            if edited:
                self.git.commit(edited, "Record edits made by hand" if by_hand else "Queue digests")
        except GitError:
            pass  # the write must go on; the commit that follows it reports the fault


class _EditedMeanwhileError(Exception):
    pass


def write(
    vault: Vault, caller: Caller, message: str, work: Callable[[Transaction], Result], *, undoable: bool = False
) -> Result:
    """Run `work` under the lock and commit what it wrote. It runs again if someone edits one of its files meanwhile."""
    with locked(vault) as git:
        for _ in range(5):
            transaction = Transaction(Vault(vault.root), caller, git)
            result = work(transaction)
            try:
                transaction._finish(Journal(git), message, undoable)
            except _EditedMeanwhileError:
                continue
            return result
    raise VaultUnavailableError("A note keeps changing while AIOS writes to it. Nothing was written; try again.")


@contextmanager
def locked(vault: Vault) -> Iterator[VaultGit]:
    """Hold the vault's one lock, having finished whatever an earlier writer left undone. It may be nested."""
    git = VaultGit(vault.root)
    try:
        with FileLock(cleared(git.git_dir / "aios" / "lock"), timeout=_LOCK_SECONDS, is_singleton=True):
            journal = Journal(git)
            journal.finish()
            if not journal.waiting or _is_settled(git):
                _commit(journal)
            yield git
    except Timeout:
        message = f"Another aios command has held the vault for {_LOCK_SECONDS} s. Try again."
        raise VaultUnavailableError(message) from None
    except OSError as error:
        where = os.fsdecode(error.filename) if error.filename else vault.root
        message = f"Cannot write to {where}: {error.strerror}. Nothing was lost; try again once it is fixed"
        if error.errno in (errno.EROFS, errno.EPERM, errno.EACCES):
            raise ReadOnlyError(f"{message}, or outside the sandbox if this is one.") from None
        raise VaultUnavailableError(f"{message}.") from None


def _is_settled(git: VaultGit) -> bool:
    try:
        require_settled(git)
    except AiosError:
        return False
    return True


def _commit(journal: Journal) -> None:
    try:
        journal.commit_pending()
    except GitError as error:
        problems.report(f"A change is saved in the vault but not yet committed ({error}). The next write tries again.")
