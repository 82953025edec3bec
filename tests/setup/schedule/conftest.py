"""Stand-ins for every scheduler's program come first on PATH in each test here, so that no real one is ever run."""

import shutil

import pytest

_CRONTAB = """
table="$HOME/table"
if [ "$1" = - ]; then cat >"$table"
elif [ -e "$HOME/unreadable" ]; then echo "crontab: permission denied" >&2; exit 1
elif [ -e "$table" ]; then cat "$table"
else echo "no crontab for dev" >&2; exit 1; fi
"""
_SERVICE_PROGRAM = """
name=$(basename "$0")
[ -e "$HOME/has-$name" ] || exit 1
echo "$name $*" >>"$HOME/calls"
if [ "$1" = bootstrap ] && rm "$HOME/unloading" 2>/dev/null; then echo "Bootstrap failed: 5" >&2; exit 5; fi
case "$*" in
*" enable "* | bootstrap*) if [ -e "$HOME/refuse" ]; then echo "not today" >&2; exit 1; fi; touch "$HOME/loaded" ;;
*" disable "*) rm "$HOME/loaded" ;;
bootout*) mv "$HOME/loaded" "$HOME/unloading" ;;
*is-enabled* | print*) [ -e "$HOME/loaded" ] ;;
esac
"""


@pytest.fixture(autouse=True)
def stand_ins(bare_home, monkeypatch):
    """With neither `has-systemctl` nor `has-launchctl` in HOME, the machine has only cron."""
    for name, script in (("crontab", _CRONTAB), ("systemctl", _SERVICE_PROGRAM), ("launchctl", _SERVICE_PROGRAM)):
        program = bare_home.path / ".local/bin" / name
        program.write_text(f"#!/bin/sh{script}")
        program.chmod(0o755)
        assert shutil.which(name) == str(program)
    monkeypatch.setattr("aios_hooks.setup.schedule.schedulers._IS_MACOS", False)
    monkeypatch.setattr("aios_hooks.setup.schedule.schedulers._BOOTSTRAP_PAUSES", (0, 0))
