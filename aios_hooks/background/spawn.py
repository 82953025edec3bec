"""Starting a detached, time-limited `aios` command, for work that a hook must not wait on."""

import os
import sys

from aios_hooks import machine
from aios_hooks.vault.vault import Vault

# Holds a detached command's time limit in seconds. "0" forbids starting one.
VARIABLE = "AIOS_BACKGROUND"


def aios_argv() -> list[str]:
    """How to run this very installation's `aios`, whatever is on PATH."""
    code = "import sys; sys.path.append(sys.argv.pop(1)); from aios_hooks.cli.main import main; main()"
    return [sys.executable, "-I", "-c", code, machine.package_parent()]


def detach(vault: Vault, *args: str, seconds: int = 120) -> None:
    """Its failure is told at the next start."""
    if os.environ.get(VARIABLE) == "0":
        return
    env = {**os.environ, VARIABLE: str(seconds), "AIOS_VAULT": vault.root}
    streams = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
    os.posix_spawn(sys.executable, [*aios_argv(), *args], env, file_actions=streams, setsid=True)
