"""The vault's remote: every call that crosses the network."""

import os
import signal
import subprocess

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.text import one_line, shorten
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.redact.redactor import redact

_UNATTENDED_SECONDS = 300
# With no terminal either, git, ssh and the credential manager each fail at once instead of asking.
_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": "false", "SSH_ASKPASS": "false", "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}  # fmt: skip
_NO_UPKEEP = ("-c", "gc.auto=0", "-c", "maintenance.auto=false")


class UnreachableError(AiosError):
    pass


class Remote:
    """The one that the vault's branch follows; else `origin`; else the only one."""

    def __init__(self, git: VaultGit, *, may_prompt: bool) -> None:
        self._git, self._may_prompt = git, may_prompt
        self._local = git.branch()
        names = git.run("remote").split()
        followed = self._config(f"branch.{self._local}.remote")
        self.name = followed if followed in names else names[0] if len(names) == 1 else "origin"
        self.url = self._config(f"remote.{self.name}.url")
        self._followed = self._config(f"branch.{self._local}.merge") if followed == self.name else ""
        self.branch = self._followed.removeprefix("refs/heads/") or self._local

    @property
    def shown(self) -> str:
        return redact(self.url)

    @property
    def ref(self) -> str:
        return f"refs/remotes/{self.name}/{self.branch}"

    def point_at(self, url: str) -> None:
        """An empty `url` removes the remote."""
        if url.startswith("-") or not url.isprintable():
            raise UsageError(f"{redact(url)!r} is not a git URL.")
        if url and ":" not in url.partition("/")[0]:  # git would take a relative path from the vault
            url = os.path.abspath(os.path.expanduser(url))
        self._git.clear_stale_locks(self._git.git_dir / "config.lock")
        if not url:
            self._git.run("remote", "remove", self.name)
        elif url != self.url:
            self._git.run("remote", "set-url" if self.url else "add", self.name, url)
        self.url = url

    def fetch(self) -> str:
        """The commit at the head of the vault's branch there; empty if there is none yet."""
        git_dir, prefix = self._git.git_dir, f"refs/remotes/{self.name}/"
        self._git.clear_stale_locks(git_dir / "packed-refs.lock", *(git_dir / prefix).rglob("*.lock"))
        options = ("--quiet", "--prune", "--no-tags", "--no-recurse-submodules")
        if error := self._call("fetch", *options, self.name, f"+refs/heads/*:{prefix}*")[1]:
            raise UnreachableError(
                f"Cannot reach {self.shown}: {error} Nothing is lost: your changes are committed here. "
                "Sync again when it can be reached."
            )
        rows = self._git.run("for-each-ref", "--format=%(refname) %(objectname)", prefix).splitlines()
        heads = {name.removeprefix(prefix): commit for name, commit in map(str.split, rows) if name != f"{prefix}HEAD"}
        if self.branch not in heads:
            self.branch = self._its_own_branch(list(heads))
        return heads.get(self.branch, "")

    def push(self, commit: str) -> str:
        """Why it failed; empty if it did not."""
        target = f"{commit}:refs/heads/{self.branch}"
        return self._call("push", "--quiet", "--no-follow-tags", "--no-recurse-submodules", self.name, target)[1]

    def follow(self) -> None:
        """So that plain git, and Obsidian's plugin for it, use the same branch."""
        if self._followed != f"refs/heads/{self.branch}":
            self._git.clear_stale_locks(self._git.git_dir / "config.lock")
            self._git.run("config", f"branch.{self._local}.remote", self.name)
            self._git.run("config", f"branch.{self._local}.merge", f"refs/heads/{self.branch}")
            self._followed = f"refs/heads/{self.branch}"

    def _its_own_branch(self, heads: list[str]) -> str:
        """The branch that a clone of the remote would be on."""
        if len(heads) == 1:
            return heads[0]
        if heads:
            named = self._call("ls-remote", "--symref", self.name, "HEAD")[0].partition("\t")[0]
        elif os.path.isdir(folder := self.url.removeprefix("file://")):  # ls-remote is silent on an empty repo
            named = VaultGit(folder).call("symbolic-ref", "-q", "HEAD")[1].decode().strip()
        else:
            named = ""
        return named.partition("refs/heads/")[2] or self.branch

    def _config(self, key: str) -> str:
        return os.fsdecode(self._git.call("config", "--get", key)[1]).strip()

    def _call(self, *args: str) -> tuple[str, str]:
        """Output, and the cause of a failure. Unattended, git and all that it starts are ended with this command."""
        unattended = not self._may_prompt
        with subprocess.Popen(
            self._git.argv(*_NO_UPKEEP, *args),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, "LC_ALL": "C", **(_NO_PROMPTS if unattended else {})},
            start_new_session=unattended,
        ) as process:
            try:
                output, error = process.communicate(timeout=_UNATTENDED_SECONDS if unattended else None)
            except subprocess.TimeoutExpired:
                return "", f"No answer came in {_UNATTENDED_SECONDS} s."
            finally:
                if process.poll() is None:
                    (os.killpg if unattended else os.kill)(process.pid, signal.SIGTERM)
        return os.fsdecode(output), _cause(error.decode("utf-8", "replace")) if process.returncode else ""


def _cause(error: str) -> str:
    lines = [line for line in error.partition("\n\n")[0].splitlines() if not line.startswith(("hint:", "To "))]
    said = " ".join(line.removeprefix("fatal: ").removeprefix("error: ").strip().rstrip(".") + "." for line in lines)
    return shorten(one_line(redact(said)), 400) or "git gave no reason."
