"""launchd, systemd and cron, each told only to run the job's script once a day. Their programs come from PATH."""

import os
import plistlib
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Protocol

from aios_hooks import machine
from aios_hooks.background.scheduled_job import TIMEOUT_SECONDS, Job, script_path
from aios_hooks.errors import AiosError
from aios_hooks.formats.text import one_line
from aios_hooks.setup.empty_folders import remove_empty_parents

_IS_MACOS = sys.platform == "darwin"
# In seconds. `bootout` returns before the job is gone, and `bootstrap` fails until it is.
_BOOTSTRAP_PAUSES = (0.2, 0.5, 1, 2, 4)


class Scheduler(Protocol):
    name: str

    def entries(self, job: Job) -> dict[str, str]:
        """What `install` writes, by where it goes."""

    def install(self, job: Job) -> list[str]:
        """Returns warnings."""

    def is_registered(self, job: Job) -> bool: ...

    def remove(self, job: Job) -> None: ...


class Launchd:
    name = "launchd"
    _LABEL = "local.aios.ingest"  # the shell-script AIOS has `com.aios.*`

    def entries(self, job: Job) -> dict[str, str]:
        agent = {
            "Label": self._LABEL,
            "ProgramArguments": ["/bin/sh", script_path()],
            "StartCalendarInterval": dict(zip(("Hour", "Minute"), job.clock, strict=True)),
        }
        return {f"{machine.home()}/Library/LaunchAgents/{self._LABEL}.plist": plistlib.dumps(agent).decode()}

    def install(self, job: Job) -> list[str]:
        _call("launchctl", "bootout", self._service)  # launchd goes by the file as it was when loaded
        _write(self.entries(job))
        bootstrap = ("launchctl", "bootstrap", f"gui/{os.getuid()}", *self.entries(job))
        for pause in _BOOTSTRAP_PAUSES:
            if _call(*bootstrap).returncode == 0:
                return []
            time.sleep(pause)
        _require(*bootstrap)
        return []

    def is_registered(self, job: Job) -> bool:
        return _call("launchctl", "print", self._service).returncode == 0

    def remove(self, job: Job) -> None:
        _call("launchctl", "bootout", self._service)
        _erase(self.entries(job))

    @property
    def _service(self) -> str:
        return f"gui/{os.getuid()}/{self._LABEL}"


class Systemd:
    name = "systemd"
    _TIMER = "aios-ingest.timer"

    def entries(self, job: Job) -> dict[str, str]:
        folder = job.env.get("XDG_CONFIG_HOME", f"{machine.home()}/.config") + "/systemd/user"
        script = script_path().replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("$", "$$")
        unit = "[Unit]\nDescription=AIOS ingest\n\n"
        service = f'[Service]\nType=oneshot\nExecStart=/bin/sh "{script}"\nTimeoutStartSec={TIMEOUT_SECONDS + 60}\n'
        timer = f"[Timer]\nOnCalendar=*-*-* {job.at}:00\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n"
        return {f"{folder}/aios-ingest.service": unit + service, f"{folder}/{self._TIMER}": unit + timer}

    def install(self, job: Job) -> list[str]:
        _write(self.entries(job))
        _require("systemctl", "--user", "daemon-reload")
        _require("systemctl", "--user", "enable", "--now", self._TIMER)
        return ["A user timer runs only while you are logged in, unless you run `loginctl enable-linger`."]

    def is_registered(self, job: Job) -> bool:
        return _call("systemctl", "--user", "is-enabled", self._TIMER).returncode == 0

    def remove(self, job: Job) -> None:
        _call("systemctl", "--user", "disable", "--now", self._TIMER)
        _erase(self.entries(job))
        _call("systemctl", "--user", "daemon-reload")


class Cron:
    """python-crontab writes our line only. Given the whole table, it would rewrite the user's lines too."""

    name = "cron"
    _COMMENT = "aios-ingest"

    def entries(self, job: Job) -> dict[str, str]:
        from crontab import CronItem

        item = CronItem(command=f"/bin/sh {shlex.quote(script_path())}", comment=self._COMMENT)
        item.setall(f"{job.clock[1]} {job.clock[0]} * * *")
        return {"your crontab": f"{item.render()}\n"}

    def install(self, job: Job) -> list[str]:
        _require("crontab", "-", stdin="".join([*self._lines(ours=False), *self.entries(job).values()]))
        return []

    def is_registered(self, job: Job) -> bool:
        return any(not line.startswith("#") for line in self._lines(ours=True))

    def remove(self, job: Job) -> None:
        if shutil.which("crontab") and self._lines(ours=True):
            _require("crontab", "-", stdin="".join(self._lines(ours=False)))

    def _lines(self, *, ours: bool) -> list[str]:
        listed = _call("crontab", "-l")
        # To take any other failure for an empty table would be to erase it.
        if listed.returncode and not any(x in listed.stderr.lower() for x in (b"no crontab", b"no such file")):
            raise AiosError(f"Your crontab cannot be read, so it was left alone: {_said(listed)}")
        lines = os.fsdecode(listed.stdout).removesuffix("\n").split("\n") if listed.stdout else []
        return [line + "\n" for line in lines if line.rstrip().endswith(f"# {self._COMMENT}") == ours]


SCHEDULERS: dict[str, Scheduler] = {each.name: each for each in (Launchd(), Systemd(), Cron())}


def this_machines() -> Scheduler:
    if _IS_MACOS:
        return SCHEDULERS["launchd"]
    if _call("systemctl", "--user", "show-environment").returncode == 0:
        return SCHEDULERS["systemd"]
    if shutil.which("crontab"):
        return SCHEDULERS["cron"]
    raise AiosError(
        "This machine has neither a systemd user session nor cron. Install cron, use `aios schedule cloud`, "
        "or have any scheduler call `aios schedule run`."
    )


def _call(*argv: str, stdin: str = "") -> "subprocess.CompletedProcess[bytes]":
    try:
        env = {**os.environ, "LC_ALL": "C"}
        return subprocess.run(argv, input=os.fsencode(stdin), capture_output=True, timeout=30, env=env)
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(argv, 127, b"", f"{argv[0]} did not run ({type(error).__name__})".encode())


def _require(*argv: str, stdin: str = "") -> None:
    if (done := _call(*argv, stdin=stdin)).returncode:
        raise AiosError(f"`{shlex.join(argv)}` failed: {_said(done)}")


def _said(done: "subprocess.CompletedProcess[bytes]") -> str:
    return one_line(done.stderr.decode("utf-8", "replace")) or f"exit status {done.returncode}"


def _write(files: dict[str, str]) -> None:
    for path, text in files.items():
        machine.write_atomically(path, os.fsencode(text), 0o644)


def _erase(files: dict[str, str]) -> None:
    for path in filter(os.path.exists, files):
        machine.remove(path)
        remove_empty_parents(Path(path))
