"""Putting a new environment in the place of the working one, so that a failure leaves AIOS as it was."""

import fcntl
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.setup.installer.environment import build_environment
from aios_hooks.setup.installer.steps import succeeds
from aios_hooks.setup.launcher import command_link


class InstallRunningError(AiosError):
    """Another process is installing AIOS for this user."""


@contextmanager
def install_lock(*, wait: bool) -> Iterator[None]:
    folder = machine.install_dir()
    os.makedirs(folder, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise InstallRunningError("another install is running. Wait for it to finish.") from None
    try:
        yield
    finally:
        if not os.listdir(folder):
            os.removedirs(folder)
        os.close(descriptor)


def replace_environment(env: Path, *init_options: str) -> None:
    """Build beside the working environment, and keep that one until the new one has opened the vault."""
    new, old, aios = env.with_suffix(".new"), env.with_suffix(".old"), env / "bin/aios"
    if old.is_dir() and not env.is_dir():
        old.rename(env)  # An earlier run was killed between its two renames.
    upgrading = env.is_dir()
    _remove(new, old)
    print(f"{'Upgrading' if upgrading else 'Installing'} AIOS in {env}", flush=True)
    try:
        build_environment(new, env)
        if upgrading:
            env.rename(old)
        new.rename(env)
        _link_command(aios)
        if subprocess.call([aios, "init", *init_options]) != 0:
            outcome = "The earlier version is back in place" if upgrading else "AIOS is installed, but has no vault"
            raise AiosError(f"`aios init` failed. {outcome}. Fix the cause above, then run this again.")
    except BaseException:
        if old.is_dir():
            _remove(env)
            old.rename(env)
            succeeds([str(aios), "init"])  # The new version may have got as far as rewriting the hooks' launcher.
        raise
    finally:
        _remove(new)
    _remove(old)


def _link_command(aios: Path) -> None:
    link = command_link()
    if link.resolve() != aios.resolve():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(aios)


def _remove(*folders: Path) -> None:
    for folder in folders:
        if folder.is_dir():
            shutil.rmtree(folder)
