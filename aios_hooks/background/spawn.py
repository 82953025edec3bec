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
    """Start `aios ARGS` in the background. If that command fails, the next start tells of it."""
    if os.environ.get(VARIABLE) == "0":
        return
    env = {**os.environ, VARIABLE: str(seconds), "AIOS_VAULT": vault.root}
    start_detached([*aios_argv(), *args], env)


def start_detached(argv: list[str], env: dict[str, str]) -> None:
    """Start a program in a session of its own, so that it outlives the client and holds none of its pipes.

    `posix_spawn` cannot start a session on conda's and uv's Pythons, and `subprocess` is too slow to import.
    """
    os.stat(argv[0])  # the child could tell nobody that the program is gone
    if os.fork():
        return
    try:
        os.setsid()
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nothing, stream)
        os.execve(argv[0], argv, env)
    finally:
        os._exit(127)
