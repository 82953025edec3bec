"""One sync: commit, fetch, merge, scan, push. The vault's lock is never held across the network."""

import os
import random
import re
import shlex
import time
from dataclasses import dataclass, field
from functools import partial

from filelock import FileLock, Timeout

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.formats.text import count, one_line
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.facts.recordings import KEEP, keep_facts_across_undos
from aios_hooks.gateway.notes.hot import drop_retired
from aios_hooks.gateway.store.git_state import require_settled
from aios_hooks.gateway.store.journal import cleared
from aios_hooks.gateway.store.transaction import Transaction, locked, write
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.sync import incoming, joining, trees
from aios_hooks.sync.merging import Merge
from aios_hooks.sync.outgoing import secrets_in
from aios_hooks.sync.programs import require_no_programs
from aios_hooks.sync.remote import Remote
from aios_hooks.sync.state import record_sync
from aios_hooks.sync.working_tree import commit_edits, move_to
from aios_hooks.vault import layout
from aios_hooks.vault.facts import disputed_ids, read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from aios_hooks.words.retired import retired_facts

_TRIES = 8
_WAIT_SECONDS = 120


@dataclass
class Synced:
    remote: str = ""
    pulled: int = 0  # commits
    pushed: int = 0
    disputed: list[str] = field(default_factory=list)  # ids of facts
    remarks: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        moved = [f"{verb} {count(n, 'commit')}" for verb, n in (("pulled", self.pulled), ("pushed", self.pushed)) if n]
        return [f"Synced with {self.remote}: {', '.join(moved) or 'nothing new'}.", *self.notices()]

    def notices(self) -> list[str]:
        dispute = (
            f"Facts {', '.join(self.disputed[:10])} are in dispute: they correct the same fact. Run `aios review`."
        )
        return [*self.remarks, *([dispute] if self.disputed else [])]


def sync(vault: Vault, caller: Caller, url: str = "", *, push: bool = True) -> Synced:
    """`url` becomes the vault's remote. Whatever fails, all that was in the vault is still there."""
    with locked(vault) as git:
        pass  # an earlier writer's work is finished first
    try:
        with FileLock(cleared(git.git_dir / "aios" / "sync.lock"), timeout=_WAIT_SECONDS):
            synced = _Sync(vault, caller, git).run(url, push=push)
    except Timeout:
        raise AiosError(f"Another sync of this vault has run for {_WAIT_SECONDS} s. Try again.") from None
    except AiosError as error:
        record_sync(vault, one_line(str(error)))
        raise
    record_sync(vault)
    return synced


class _Sync:
    def __init__(self, vault: Vault, caller: Caller, git: VaultGit) -> None:
        require_settled(git)
        self._vault, self._caller, self._git = vault, caller, git
        self._remote = Remote(git, may_prompt=caller.person)
        self._synced = Synced()
        self._shared_file = git.git_dir / "aios" / "shared"  # names the latest commit known to be on both sides

    def run(self, url: str, *, push: bool) -> Synced:
        remote, earlier_url = self._remote, self._remote.url
        if url:
            remote.point_at(url)
        if remote.url != earlier_url or os.environ.get("AIOS_FORCE") == "1":
            self._note_shared("")
        joining.introduce(self._vault, self._caller)
        with locked(self._vault):
            left_out = commit_edits(self._vault, self._git)
        if not remote.url:
            raise AiosError("The vault has no remote yet. Make a private repo, then run `aios sync --remote URL`.")
        self._synced.remote = remote.shown
        self._synced.remarks += [f"{path}: A symlink or a nested repo is not synced." for path in left_out]
        try:
            self._exchange(self._shared(), push=push)
        except incoming.NotAVaultError:
            if url:
                remote.point_at(earlier_url)
            raise
        vault = Vault(self._vault.root)
        for scope in vault.scopes:
            self._synced.disputed += sorted(disputed_ids(read_facts(vault, Project(scope.name), problems=[])))
        if self._synced.pulled or self._caller.client != "hook":  # a hook's sync is heard only when it pulls
            self._synced.remarks += joining.news_of_others(vault)
        return self._synced

    def _exchange(self, shared: str, *, push: bool) -> None:
        git, remote = self._git, self._remote
        theirs = remote.fetch()
        for attempt in range(_TRIES):
            if theirs:
                self._require_same_history(shared, theirs)
                self._pull(theirs)
                write(self._vault, self._caller, KEEP, partial(keep_facts_across_undos, shared=shared))
                self._note_shared(theirs)
                remote.follow()
            if not push or (head := git.head()) == theirs:
                return
            incoming.require_readable(git, trees.read_tree(git, head), "This vault's")
            self._require_no_secrets(head, theirs)
            if not (failure := remote.push(head)):
                self._synced.pushed = self._count(head, theirs)
                self._note_shared(head)
                remote.follow()
                return
            time.sleep(random.random() * attempt / 4)  # clones that lost the same race must not run it again in step
            before, theirs = theirs, remote.fetch()
            if theirs == before and attempt:  # a first refusal may be a rival's push that is still under way
                break
        raise AiosError(f"{remote.shown} did not take the push: {failure} Nothing is lost: it is all committed here.")

    def _pull(self, commit: str) -> None:
        git = self._git
        if trees.contains(git, "HEAD", commit):
            return
        theirs = trees.read_tree(git, commit)
        is_related = bool(trees.merge_base(git, "HEAD", commit))
        incoming.require_vault(git, theirs, related=is_related)
        if not is_related:
            joining.step_aside(self._vault, self._caller, commit)
        was_alone = not self._vault.exists(layout.PEOPLE)
        with locked(self._vault):
            require_settled(git)  # the fetch took a while
            for _ in range(_TRIES):
                commit_edits(self._vault, git)
                head = git.head()
                if self._merge(head, commit, theirs):
                    self._synced.pulled += self._count(commit, head)
                    joining.introduce(self._vault, self._caller, as_owner=was_alone)
                    return
        raise AiosError("A note keeps changing while AIOS merges it. Nothing is lost; sync again.")

    def _merge(self, head: str, commit: str, theirs: trees.Tree) -> bool:
        git = self._git
        base, ours = trees.merge_base(git, head, commit), trees.read_tree(git, head)
        if base == head:
            incoming.require_safe_paths(ours, theirs)
            require_no_programs(git, ours, theirs, commit)
            return move_to(git, head, ours, commit, theirs)
        merge = Merge(git, trees.read_tree(git, base), ours, theirs)
        incoming.require_safe_paths(ours, merge.tree)
        require_no_programs(git, ours, merge.tree, commit)
        incoming.require_readable(git, merge.tree, "The merged")
        merged = git.commit_tree(trees.write_tree(git, merge.tree), [head, commit], "Merge the remote vault")
        if not move_to(git, head, ours, merged, merge.tree):
            return False
        self._synced.remarks += [f"{path}: {one_line(remark)}" for path, remark in merge.remarks]
        write(self._vault, self._caller, "Take retired facts out of hot.md", _drop_retired)
        if merge.remarks:
            write(self._vault, self._caller, "Log what a sync kept", lambda x: _log(x, merge.remarks))
        return True

    def _require_same_history(self, shared: str, theirs: str) -> None:
        """A merge would bring back, on every machine, whatever the rewriting was meant to remove."""
        git, again = self._git, "To merge the two all the same, run `AIOS_FORCE=1 aios sync`."
        if not shared or (here := trees.contains(git, "HEAD", shared)) == trees.contains(git, theirs, shared):
            return
        if here:
            raise AiosError(
                "The remote's history was rewritten, as by a purge, so nothing was merged. "
                f"Move this vault aside, clone the remote anew, and run `aios init DIR`. {again}"
            )
        name, branch = self._remote.name, self._remote.branch
        replace = ["-C", git.root, "push", f"--force-with-lease={branch}:{shared}", name, f"HEAD:{branch}"]
        raise AiosError(
            "This vault's history was rewritten, as by a purge, and the remote still has the old one. "
            f"{again} To replace the remote's:\n  git {shlex.join(replace)}"
        )

    def _require_no_secrets(self, head: str, theirs: str) -> None:
        if not (found := secrets_in(self._git, head, theirs)):
            return
        restart = f"reset --soft {theirs[:12]}" if theirs else "update-ref -d HEAD"
        listed = "".join(f"\n  {place}" for place in found[:10])
        raise AiosError(
            f"Nothing was pushed, because unpushed commits hold {count(len(found), 'secret')}:{listed}\n"
            "Take it out of the files. Then drop the unpushed commits, which keeps the files as they are, and sync:\n"
            f"  git -C {shlex.quote(self._git.root)} {restart} && aios sync"
        )

    def _shared(self) -> str:
        file = cleared(self._shared_file)
        if not file.exists() or not re.fullmatch(rb"|[0-9a-f]{40}|[0-9a-f]{64}", file.read_bytes()):
            # A fresh clone, or a damaged record. It is noted now, because the fetch will move the ref.
            self._note_shared(trees.merge_base(self._git, "HEAD", self._remote.ref))
        return file.read_text("ascii")

    def _note_shared(self, commit: str) -> None:
        machine.write_atomically(str(cleared(self._shared_file)), commit.encode(), 0o644)

    def _count(self, commit: str, since: str) -> int:
        return int(self._git.run("rev-list", "--count", commit, *([f"^{since}"] if since else []), "--"))


def _drop_retired(transaction: Transaction) -> None:
    """One machine may have quoted a fact while the other corrected it."""
    for scope in transaction.vault.scopes:
        if transaction.vault.exists(layout.hot_note(scope.name)):
            drop_retired(transaction, scope.name, retired_facts(transaction.vault, scope.name))


def _log(transaction: Transaction, remarks: list[tuple[str, str]]) -> None:
    for path, remark in remarks:
        if scope := layout.area_and_scope(path)[1]:
            transaction.log(scope, "sync", f"`{path}`", remark)
