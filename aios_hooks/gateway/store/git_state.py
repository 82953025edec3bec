"""The states of the vault's git in which a new commit could later vanish, as by `git rebase --abort`."""

import shlex

from aios_hooks import machine
from aios_hooks.errors import VaultUnavailableError
from aios_hooks.gateway.store.journal import cleared
from aios_hooks.gateway.store.vault_git import VaultGit


def require_settled(git: VaultGit) -> None:
    """Refuse to write unless the vault is on its own branch, with nothing under way."""
    command = f"git -C {shlex.quote(git.root)}"
    if operation := git.operation_under_way():
        raise VaultUnavailableError(
            f"A {operation} is under way in the vault, and undoing it would lose this, so nothing was written. "
            f"Run `{command} status`, finish or abort it, and try again."
        )
    current = git.branch()
    own = _own_branch(git, current)
    if not current or current != own:
        where = f"on the branch {current}, not {own}" if current else "on no branch"
        raise VaultUnavailableError(
            f"The vault is {where}, where a change would be left behind, so nothing was written. "
            f"Run `{command} switch {shlex.quote(own or 'main')}`, and try again."
        )


def _own_branch(git: VaultGit, current: str) -> str:
    """The branch that holds this clone's memory. It is chosen anew only once it has been renamed or deleted."""
    record = git.git_dir / "aios" / "branch"
    noted = "".join(machine.read_log(str(record)))
    if noted and noted == current:
        return noted
    existing = git.run("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").splitlines()
    remote_default = git.call("symbolic-ref", "-q", "refs/remotes/origin/HEAD")[1].decode(errors="replace").strip()
    candidates = (noted, remote_default.removeprefix("refs/remotes/origin/"), "main", "master")
    own = next((name for name in candidates if name in existing), current)
    if own and own != noted:
        machine.write_atomically(str(cleared(record)), own.encode(errors="replace"), 0o644)
    return own
