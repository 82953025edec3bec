"""Noticing that the package was upgraded, as by pipx, with no `aios init` to bring repos and commands up to date."""

from aios_hooks import __version__, machine
from aios_hooks.background import problems


def note_upgraded() -> None:
    machine.write_atomically(_path(), __version__.encode())


def report_unfinished_upgrade() -> None:
    if machine.read_log(_path()) not in ([], [__version__]):
        problems.report(f"AIOS is now {__version__}: run `aios init` to bring wired repos and commands up to date.")


def _path() -> str:
    return f"{machine.install_dir()}/version"
