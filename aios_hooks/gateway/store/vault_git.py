"""Every git call on the vault, through GitPython's command interface."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Container, Iterable
from pathlib import Path

from aios_hooks.errors import AiosError
from aios_hooks.gateway.store.git_processes import is_git_at_work
from aios_hooks.repo.checkout import checkout_at

# Inherited from a git hook or a shell, these would point git at another repo.
_FOREIGN = (
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
)  # fmt: skip
_FALLBACK_IDENTITY = ("-c", "user.name=AIOS", "-c", "user.email=aios@localhost")
_LOCK_WAIT_SECONDS = 3
_HALFWAY_MARKS = {
    "rebase-apply/applying": "`git am`",
    "rebase-apply": "rebase",
    "rebase-merge": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick or revert",
    "BISECT_START": "bisect",
}


class GitError(AiosError):
    pass


class VaultGit:
    def __init__(self, root: str) -> None:
        try:
            import git
        except ImportError:  # GitPython raises this when there is no git
            raise AiosError("git was not found. Install git, or put it on PATH.") from None
        self.root = root
        self._git = git.Git("/")  # it would expand a `$` in the folder's name, so that goes in -C

    @property
    def git_dir(self) -> Path:
        if not (checkout := checkout_at(self.root)):
            raise AiosError(f"The vault at {self.root} is not a git repo. Run `aios init` to make it one.")
        return Path(checkout.git_dir)

    def argv(self, *args: str, keep: Container[str] = ()) -> list[str]:
        """The command line. It drops the inherited variables that lead to another repo, but for those in `keep`."""
        unset = [word for name in _FOREIGN if name in os.environ and name not in keep for word in ("-u", name)]
        options = ["--literal-pathspecs", "-c", "core.quotePath=false", "-c", "log.showSignature=false"]
        return [*(["env", *unset] if unset else []), "git", "-C", self.root, *options, *args]

    def call(self, *args: str, stdin: bytes = b"", env: dict[str, str] | None = None) -> tuple[int, bytes, str]:
        """Exit status, output and error text."""
        with tempfile.TemporaryFile() if stdin else open(os.devnull, "rb") as stream:
            if stdin:
                stream.write(stdin)
                stream.seek(0)
            status, output, error = self._git.execute(
                self.argv(*args, keep=env or ()),
                istream=stream,
                env={"GIT_OPTIONAL_LOCKS": "0", **(env or {})},
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
            )
        return status, output, error

    def run(self, *args: str, stdin: bytes = b"", env: dict[str, str] | None = None) -> str:
        status, output, error = self.call(*args, stdin=stdin, env=env)
        if status:
            raise GitError(f"git failed in the vault: {(error.strip().splitlines() or ['no message'])[0]}")
        return os.fsdecode(output)

    def head(self) -> str:
        return self.call("rev-parse", "-q", "--verify", "HEAD")[1].decode().strip()

    def file_at(self, commit: str, path: str) -> bytes | None:
        status, output, _ = self.call("cat-file", "blob", f"{commit}:{path}")
        return None if status else output

    def changed(self, paths: Iterable[str] = ()) -> list[str]:
        """Files that differ from HEAD or are new: under `paths`, or anywhere."""
        output = self.run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", *paths)
        return sorted({row[3:] for row in output.split("\0") if row})

    def commit(self, paths: Iterable[str], message: str, before_landing: Callable[[str], None] | None = None) -> str:
        """Commit exactly `paths`, whatever else is staged. Returns the commit, or nothing if they had not changed.

        Plumbing runs no hook and asks for no signing key, and takes any number of paths in linear time.
        `before_landing` is told of the commit before HEAD moves to it, so that a crash cannot come in between.
        """
        self.require_no_merge()
        self.clear_stale_locks()
        listing = b"".join(os.fsencode(path) + b"\0" for path in paths)
        stage = ("update-index", "--add", "--remove", "-z", "--stdin")
        self._update_index(*stage, stdin=listing)
        parent, _, old_tree = self.call("log", "-1", "--format=%H %T", "HEAD", "--")[1].decode().strip().partition(" ")
        # An index of its own each time: the git of a writer that died may still be at work on the last one.
        scratch = self.git_dir / "aios" / "staged"
        scratch.mkdir(parents=True, exist_ok=True)
        index = scratch / f"index-{os.urandom(4).hex()}"
        env = {"GIT_INDEX_FILE": str(index)}
        self.run("read-tree", parent or "--empty", env=env)
        self.run(*stage, stdin=listing, env=env)
        tree = self.run("write-tree", env=env).strip()
        index.unlink()
        if tree == old_tree:
            return ""
        commit = self.commit_tree(tree, [parent] if parent else [], message)
        if before_landing:
            before_landing(commit)
        self.run(*_FALLBACK_IDENTITY, "update-ref", "-m", message.partition("\n")[0], "HEAD", commit, parent)
        return commit

    def advance(self, old: str, new: str) -> bool:
        """Move HEAD and the index from `old` to `new`, leaving the files alone. False if HEAD has gone elsewhere."""
        if (head := self.head()) != old:
            return head == new
        self.require_no_merge()
        self.clear_stale_locks()
        fields = self.run("diff-tree", "-r", "-z", "--no-renames", old, new).split("\0")[:-1]
        changes = [(change.split(), path) for change, path in zip(fields[::2], fields[1::2], strict=True)]
        listing = "".join(f"{words[1]} {words[3]}\t{path}\0" for words, path in changes)
        self._update_index("update-index", "-z", "--index-info", stdin=os.fsencode(listing))
        self.call("update-index", "-q", "--refresh")  # else every later `git status` reads those files whole
        self.run(*_FALLBACK_IDENTITY, "update-ref", "-m", "Sync", "HEAD", new, old)
        return True

    def require_no_merge(self) -> None:
        if operation := self.operation_under_way():
            raise GitError(f"a {operation} is under way in the vault; finish or abort it")

    def operation_under_way(self) -> str:
        """The name of the git command that has stopped halfway in the vault; empty if none has."""
        git_dir = self.git_dir
        keeps_refs_in_files = not (git_dir / "reftable").exists()
        for mark, operation in _HALFWAY_MARKS.items():
            if (git_dir / mark).exists():
                return operation
            if not keeps_refs_in_files and mark.endswith("_HEAD") and not self.call("rev-parse", "--verify", mark)[0]:
                return operation
        return ""

    def branch(self) -> str:
        """The branch that is checked out; empty on a detached HEAD."""
        return os.fsdecode(self.call("symbolic-ref", "-q", "HEAD")[1]).strip().removeprefix("refs/heads/")

    def commit_tree(self, tree: str, parents: list[str], message: str) -> str:
        args = ("commit-tree", "--no-gpg-sign", *(word for parent in parents for word in ("-p", parent)), "-m", message)
        status, output, _ = self.call("-c", "user.useConfigOnly=true", *args, tree)
        return (self.run(*_FALLBACK_IDENTITY, *args, tree) if status else output.decode()).strip()

    def clear_stale_locks(self, *others: Path) -> None:
        """Wait for a git that is at work in the vault, and remove the locks of one that died."""
        git_dir = self.git_dir
        locks = [git_dir / name for name in ("index.lock", "HEAD.lock", "reftable/tables.list.lock")]
        locks += [*(git_dir / "refs" / "heads").rglob("*.lock"), *others]
        deadline = time.monotonic() + _LOCK_WAIT_SECONDS
        while any(lock.exists() for lock in locks) and time.monotonic() < deadline:
            time.sleep(0.1)
            for lock in locks:
                if self._is_stale(lock):
                    lock.unlink(missing_ok=True)

    def _update_index(self, *args: str, stdin: bytes) -> None:
        """A power cut can leave git's index empty or torn. It holds nothing that HEAD and the files do not."""
        try:
            self.run(*args, stdin=stdin)
        except GitError:
            error = self.call("ls-files", "--", ".gitignore", env={"LC_ALL": "C"})[2]
            if "index file corrupt" not in error and "index file smaller" not in error:
                raise
            (self.git_dir / "index").unlink()
            self.run("read-tree", self.head() or "--empty")
            self.run(*args, stdin=stdin)

    def _is_stale(self, lock: Path) -> bool:
        try:
            age = abs(time.time() - lock.stat().st_mtime)  # the clock may have been set back
        except FileNotFoundError:
            return False
        at_work = is_git_at_work(self.root)
        if at_work is None:
            return age > 600
        return not at_work and age > 0.5  # an editor's own git library holds a lock only for an instant


def require_usable_git() -> None:
    try:
        said = subprocess.run(["git", "--version"], capture_output=True, check=True).stdout.decode(errors="replace")
    except (OSError, subprocess.CalledProcessError):
        raise AiosError("git was not found, or does not run. Install git, or put it on PATH.") from None
    version = re.search(r"(\d+)\.(\d+)", said)
    if version and (int(version[1]), int(version[2])) < (2, 30):
        raise AiosError(f"AIOS needs git 2.30 or later, and this is {version[0]}. Install a newer git.")
