"""The vault's git pre-commit hook, which checks edits made by hand. A hook that was already there still runs."""

import os
import shlex
from pathlib import Path

from aios_hooks import machine
from aios_hooks.background.spawn import aios_argv
from aios_hooks.gateway.store.vault_git import VaultGit

_MARK = "# Written by `aios init`."
_EARLIER = "pre-commit.before-aios"
_SCRIPT = f"""\
#!/bin/sh
{_MARK} It stops secrets, crossings of the wall and changes to sources.
earlier="$(dirname "$0")/{_EARLIER}"
[ ! -x "$earlier" ] || "$earlier" "$@" || exit
[ -x {{python}} ] || {{{{ echo "aios: not installed, so this commit was not checked." >&2; exit 0; }}}}
exec {{command}} pre-commit
"""


def install_git_hook(git: VaultGit) -> None:
    folder = git.git_dir / "hooks"
    hook = folder / "pre-commit"
    theirs = Path(git.root, git.run("rev-parse", "--git-path", "hooks").strip())
    if theirs.resolve() != folder.resolve():
        # core.hooksPath names a folder that other repos may share. Leave it alone, and call its hooks from here.
        git.run("config", "aios.hooksPath", str(theirs))
        for each in theirs.iterdir() if theirs.is_dir() else []:
            name = _EARLIER if each.name == hook.name else each.name
            if each.is_file() and os.access(each, os.X_OK):
                _write(folder / name, f'#!/bin/sh\n{_MARK}\nexec {shlex.quote(str(each))} "$@"\n')
        git.run("config", "core.hooksPath", ".git/hooks" if folder == Path(git.root, ".git/hooks") else str(folder))
    elif os.path.lexists(hook) and not _is_ours(hook):
        _set_aside(folder / _EARLIER)  # the user's newer hook has replaced ours, and so that one too
        hook.replace(folder / _EARLIER)
    argv = aios_argv()
    _write(hook, _SCRIPT.format(python=shlex.quote(argv[0]), command=shlex.join(argv)))


def remove_git_hook(git: VaultGit) -> None:
    folder = git.git_dir / "hooks"
    for each in folder.iterdir() if folder.is_dir() else []:
        if _is_ours(each):
            each.unlink()
    if os.path.lexists(folder / _EARLIER) and not (folder / "pre-commit").exists():
        (folder / _EARLIER).replace(folder / "pre-commit")
    if theirs := git.call("config", "--local", "aios.hooksPath")[1].decode().strip():
        git.run("config", "--remove-section", "aios")
        git.call("config", "--unset", "core.hooksPath")
        if Path(git.root, git.run("rev-parse", "--git-path", "hooks").strip()) != Path(theirs):
            git.run("config", "core.hooksPath", theirs)


def _is_ours(path: Path) -> bool:
    return path.is_file() and _MARK.encode() in path.read_bytes()[:200]


def _write(path: Path, script: str) -> None:
    _set_aside(path)  # core.hooksPath had switched it off
    machine.write_atomically(str(path), os.fsencode(script), 0o755)


def _set_aside(path: Path) -> None:
    """A hook of the user's gets a name that git does not run, and that no other file has."""
    if os.path.lexists(path) and not _is_ours(path):
        aside = f"{path}.unused"
        while os.path.lexists(aside):
            aside += ".unused"
        path.replace(aside)
