"""Noticing that the package was upgraded, as by pipx, with no `aios init` to bring repos and commands up to date."""

from aios_hooks import __version__, machine
from aios_hooks.background import problems


def note_upgraded() -> None:
    machine.write_atomically(_path(), __version__.encode())


def last_version() -> str:
    """The version that last ran `aios init` on this machine, if any."""
    return "".join(machine.read_log(_path()))


def report_unfinished_upgrade() -> None:
    if last_version() not in ("", __version__):
        problems.report(f"AIOS is now {__version__}: run `aios init` to bring wired repos and commands up to date.")


def _path() -> str:
    return f"{machine.install_dir()}/version"
