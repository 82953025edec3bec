"""Building the private Python environment that holds AIOS and its dependencies."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.setup.installer.steps import output_of, run_step, succeeds

# pip's own script names the folder in which it was built, and breaks on a path that holds both a space and a `$`.
_COMMAND = """#!/bin/sh
broken='aios: its Python was upgraded or removed. Run install.py again; the vault is safe.'
[ -x {python} ] || {{ echo "$broken" >&2; exit 1; }}
exec {python} -I -c "
import sys
try:
    from aios_hooks.cli.main import main
except ImportError:
    sys.exit('$broken')
main()" "$@"
"""

# Wheels only, so that no compiler is needed: where the newest release has no wheel, an older one is taken. With the
# extra, because a package added by hand would be lost at the next upgrade.
_PACKAGES = ["--only-binary", ":all:", "--no-binary", "aios-hooks", ".[pdf]"]
# Only AIOS is compiled ahead, for the hooks' sake. Its dependencies would take longer than all the rest of the install,
# and Python compiles the few that are used as it meets them.
_COMPILE_AND_START = "import compileall, aios_hooks.cli.main; compileall.compile_dir(aios_hooks.__path__[0], quiet=1)"
# uv reads none of pip's settings. Any but these may name a mirror, a proxy, a certificate or a limit on versions.
_SETTINGS_THAT_UV_MAY_IGNORE = {
    "break-system-packages", "cache-dir", "config-file", "default-timeout", "disable-pip-version-check",
    "no-cache-dir", "no-color", "no-input", "progress-bar", "require-virtualenv", "retries", "root-user-action",
    "timeout", "user",
}  # fmt: skip


def build_environment(folder: Path, destination: Path) -> None:
    """Build, in `folder`, an environment that will work once it has been moved to `destination`."""
    python = str(folder / "bin/python")
    run_step("make an environment", [sys.executable, "-I", "-m", "venv", "--without-pip", str(folder)])
    _install_packages(python)
    run_step("start the new version", [python, "-I", "-c", _COMPILE_AND_START])
    command = _COMMAND.format(python=shlex.quote(str(destination / "bin/python")))
    machine.write_atomically(str(folder / "bin/aios"), os.fsencode(command), 0o755)


def _install_packages(python: str) -> None:
    """With uv, which is several times faster, unless pip has been set up to get packages in a way of its own."""
    pip = _find_pip(python)
    has_uv = shutil.which("uv")
    if not pip and not has_uv:
        raise AiosError(
            "this Python has neither pip nor ensurepip. On Debian or Ubuntu, run "
            f"`sudo apt install python3.{sys.version_info.minor}-venv`; anywhere, installing uv will do. "
            "Then run this again."
        )
    if has_uv and not (pip and _has_own_settings(pip)):
        # Without --reinstall, uv reuses its last build of this folder for as long as pyproject.toml is unchanged.
        uv = ["uv", "pip", "install", "--python", python, "--reinstall", "--link-mode=copy"]
        try:
            run_step("install the packages with uv", uv + _PACKAGES)
            return
        except AiosError:
            if not pip:
                raise
            print("  uv failed, so pip will try.", flush=True)
    options = ["install", "--no-user", "--no-compile", "--no-input", "--disable-pip-version-check"]
    run_step("install the packages with pip", pip + options + _PACKAGES)


def _find_pip(python: str) -> list[str]:
    """The command of a pip that installs for `python`; empty if there is none."""
    outer_pip = [sys.executable, "-m", "pip", "--python", python]
    if succeeds([*outer_pip, "--version"]):
        return outer_pip
    if succeeds([python, "-m", "ensurepip"]):
        return [python, "-m", "pip"]
    return []


def _has_own_settings(pip: list[str]) -> bool:
    listed = output_of([*pip, "config", "list"]) or ""  # as in: global.index-url='…'
    names = {line.partition("=")[0].rpartition(".")[2] for line in listed.splitlines() if "=" in line}
    return not names <= _SETTINGS_THAT_UV_MAY_IGNORE
