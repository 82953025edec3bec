"""The `aios` command, and the one boundary where an error becomes a short message."""

import atexit
import gc
import io
import os
import signal
import sys

from aios_hooks import machine
from aios_hooks.background import problems, spawn
from aios_hooks.cli.search import run_plain
from aios_hooks.errors import AiosError

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    _collect_seldom()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    limit = os.environ.get(spawn.VARIABLE, "")
    detached = limit.isdigit() and int(limit) > 0
    if detached:
        signal.signal(signal.SIGALRM, _out_of_time)
        signal.alarm(int(limit))
    try:
        if sys.argv[1:2] != ["search"] or not run_plain(sys.argv[2:]):
            from aios_hooks.cli.app import build_app  # late, so that a plain search never loads typer

            build_app("".join(sys.argv[1:2]))(prog_name="aios")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os._exit(1)
    except Exception as error:
        from aios_hooks.background.problems import describe

        message, detail = describe("The command", error)
        if isinstance(error, OSError) and error.filename:
            message = f"{os.fsdecode(error.filename)}: {error.strerror}."
        if detached:
            problems.report(f"A background command failed: {message}", detail)
        elif detail:
            machine.append_log(problems.log_path(), detail)
        print(f"aios: {message}", file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, AiosError) else 1)


def _collect_seldom() -> None:
    """Imports make many objects and no garbage. Looking through them, at the exit too, costs a tenth of the time."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _out_of_time(*_: object) -> None:
    raise AiosError("It ran out of time.")
