"""The launcher that every hook entry calls, and the `aios` link. They are all that knows this machine's paths."""

import os
import shlex
import sys
from pathlib import Path

from aios_hooks import machine
from aios_hooks.background import handover
from aios_hooks.clients.registry import wiring

_SCRIPT = """\
#!/bin/sh
# Written by `aios init`. The hook entries in wired repos call this file.
python={python}
parent={parent}
{interim}\
code='import sys; sys.path.append(sys.argv.pop(1)); from aios_hooks.hooks.main import main; main()'
if [ -x "$python" ] && [ -f "$parent/aios_hooks/hooks/main.py" ]; then
    exec "$python" -I -S -c "$code" "$parent" "$@"
fi
if [ "$1" = session-start ] && [ ! -e "$0.told" ]; then
    echo '{{"systemMessage": "AIOS is off: its Python environment is gone. Install AIOS again; the vault is safe."}}'
    true 2>/dev/null >"$0.told"
fi
exit 0
"""

# The plugin's own hook gives the context, since at the first start the repo's entry may come before this file does.
# No background command can run until the dependencies are there.
_INTERIM = """\
# Interim: the plugin is still building its environment.
[ "$*" != session-start ] || exit 0
export AIOS_BACKGROUND=0
"""


def launcher_path() -> Path:
    return Path(machine.install_dir(), "hook")


def command_link() -> Path:
    return Path(machine.home(), ".local/bin/aios")


def entry_command(hook: str, client: str) -> str:
    """The shell line by which a client calls a hook."""
    return wiring(client).entry_command(hook)


def install_launcher() -> None:
    _write_launcher(interim="")
    machine.remove(f"{launcher_path()}.told")
    handover.make_key()
    # After a plain `pip install` into an environment, `aios` is on no PATH that an agent's shell will have.
    link, command = command_link(), Path(sys.executable).with_name("aios")
    if command.exists() and not link.exists():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(command)
        Path(machine.install_dir(), "linked").touch()


def install_interim_launcher() -> None:
    """Have the hooks run from this copy of the source, which has no dependencies beside it."""
    _write_launcher(interim=_INTERIM)


def is_interim() -> bool:
    return _INTERIM.partition("\n")[0] in machine.read_log(str(launcher_path()))


def _write_launcher(interim: str) -> None:
    python, parent = shlex.quote(sys.executable), shlex.quote(machine.package_parent())
    script = _SCRIPT.format(python=python, parent=parent, interim=interim)
    machine.write_atomically(str(launcher_path()), os.fsencode(script), 0o755)
