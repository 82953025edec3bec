"""Running the programs of an install, with a sign of life and without their chatter."""

import os
import subprocess
import sys
import time

from aios_hooks import machine
from aios_hooks.errors import AiosError

# Each of these would make pip put packages elsewhere, or take them for installed already.
MISLEADING_VARIABLES = ("PYTHONPATH", "PYTHONHOME", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_PYTHON")
_TICK_SECONDS = 1
_LINES_SHOWN = 15


def run_step(purpose: str, argv: list[str]) -> None:
    """Show the step and how long it takes. Its output is shown only if it fails."""
    line = f"  {purpose[0].upper()}{purpose[1:]} ..."
    print(line, end="", flush=True)
    started = time.monotonic()
    with _start(argv) as process:
        while (output := _output_if_done(process)) is None:
            if sys.stdout.isatty():
                print(f"\r{line} {time.monotonic() - started:.0f} s", end="", flush=True)
    if sys.stdout.isatty():
        print(f"\r{line}", end="")
    print(f" {time.monotonic() - started:.0f} s", flush=True)
    if process.returncode:
        last_lines = "\n".join(output.strip().splitlines()[-_LINES_SHOWN:])
        raise AiosError(f"could not {purpose}, so nothing was changed:\n{last_lines}")


def output_of(argv: list[str]) -> str | None:
    """What a program prints; None if it fails or is not there."""
    try:
        with _start(argv) as process:
            output = process.communicate()[0]
    except OSError:
        return None
    return None if process.returncode else output


def succeeds(argv: list[str]) -> bool:
    return output_of(argv) is not None


def _start(argv: list[str]) -> "subprocess.Popen[str]":
    variables = {name: value for name, value in os.environ.items() if name not in MISLEADING_VARIABLES}
    return subprocess.Popen(
        argv,
        cwd=machine.package_parent(),
        env=variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def _output_if_done(process: "subprocess.Popen[str]") -> str | None:
    try:
        return process.communicate(timeout=_TICK_SECONDS)[0]
    except subprocess.TimeoutExpired:
        return None
