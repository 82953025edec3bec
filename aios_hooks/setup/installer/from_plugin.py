"""What the Claude Code plugin runs, through bin/aios: its one hook, the build behind it, and any `aios` command.

The plugin is another way to get the same installation. Wired repos call the same launcher, so nothing can run twice.
The environment is in the plugin's data folder, and so goes with the plugin. Where AIOS was installed in another way,
the plugin uses that and builds nothing.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from aios_hooks import __version__, machine
from aios_hooks.background import ENGINE_VARIABLE, spawn
from aios_hooks.clients.claude.plugin import data_folder
from aios_hooks.errors import AiosError
from aios_hooks.setup.installer.replace import InstallRunningError, install_lock, replace_environment
from aios_hooks.setup.installer.steps import output_of
from aios_hooks.setup.launcher import command_link, install_interim_launcher, is_interim, launcher_path

_FAILED = "The install failed: "
_SETTING_UP = "AIOS is setting itself up in the background. To give a repo a memory: /aios:aios-wire"


def main() -> None:
    try:
        match sys.argv[1:]:
            case ["plugin-start"]:
                _at_session_start()
            case ["plugin-build"]:
                _build_unwatched()
            case arguments:
                _run_command(arguments)
    except (AiosError, OSError) as error:
        sys.exit(f"aios: {error}")


def _at_session_start() -> None:
    """Start a build if one is due, and meanwhile serve the hooks from the plugin's source."""
    if script := os.environ.get("CLAUDE_ENV_FILE"):
        # The client leaves bin/ off the model's PATH if its path holds a character that is special to a shell.
        machine.append_log(script, f'export PATH="$PATH":{shlex.quote(f"{machine.package_parent()}/bin")}')
    if os.environ.get(ENGINE_VARIABLE) or not _needs_build():
        return
    reply, notice = {}, _last_failure()
    if not _is_serving():
        reply, notice = _serve_from_source(), notice or _SETTING_UP
    _start_build()
    if notice:
        reply["systemMessage"] = f"{reply.get('systemMessage', '')} {notice}".strip()
        print(json.dumps(reply))


def _serve_from_source() -> dict[str, object]:
    """The reply of the session-start hook."""
    install_interim_launcher()
    served = subprocess.run([launcher_path(), "session-start", "claude"], stdout=subprocess.PIPE)
    reply: dict[str, object] = json.loads(served.stdout or "{}")
    return reply


def _start_build() -> None:
    spawn.start_detached(["/bin/sh", f"{machine.package_parent()}/bin/aios", "plugin-build"], dict(os.environ))


def _build_unwatched() -> None:
    """All that is printed goes to the log, which ends with the cause of a failure."""
    try:
        with install_lock(wait=False):
            if _needs_build():
                _build_into_log()
    except InstallRunningError:
        return


def _build_into_log() -> None:
    data_folder().mkdir(parents=True, exist_ok=True)
    with _log().open("w", encoding="utf-8") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    try:
        replace_environment(_environment())
    except (AiosError, OSError) as error:
        print(f"{_FAILED}{error}", flush=True)


def _run_command(arguments: list[str]) -> None:
    """The first command waits for the build, or does it."""
    if not _is_installed_otherwise() and not _is_serving():
        with install_lock(wait=True):
            if _needs_build():
                _log().unlink(missing_ok=True)
                replace_environment(_environment())
    os.execv(command_link(), ["aios", *arguments])


def _last_failure() -> str:
    _, failed, cause = "\n".join(machine.read_log(str(_log()))).partition(_FAILED)
    if not failed:
        return ""
    summary = cause.partition("\n")[0].rstrip(":.")
    return f"AIOS could not install itself, and is trying again: {summary}. See {_log()}."


def _needs_build() -> bool:
    if _is_installed_otherwise():
        return False
    return not _is_serving() or _built_version() < _numbers(__version__)


def _is_installed_otherwise() -> bool:
    link = command_link()
    return link.exists() and not link.resolve().is_relative_to(data_folder().resolve())


def _is_serving() -> bool:
    return command_link().exists() and launcher_path().exists() and not is_interim() and bool(_built_version())


def _built_version() -> list[int]:
    """The version in the plugin's environment; empty if there is none, or its Python no longer runs it."""
    python = str(_environment() / "bin/python")
    return _numbers(output_of([python, "-I", "-c", "import aios_hooks; print(aios_hooks.__version__)"]) or "")


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.strip().split(".") if part.isdigit()]


def _environment() -> Path:
    return data_folder() / "env"


def _log() -> Path:
    return data_folder() / "install.log"
