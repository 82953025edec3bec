"""Running an engine's program so that nothing it starts outlives the call."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from aios_hooks.background import ENGINE_VARIABLE
from aios_hooks.ingest.engines.call import MAX_ANSWER_BYTES, Answer, Call, out_of_time


@dataclass(frozen=True)
class Exit:
    status: int
    output: str
    errors: str

    def complaint(self) -> str:
        last = " / ".join((self.errors.strip() or self.output.strip()).splitlines()[-2:])
        return f"it exited with status {self.status}" + (f": {last}" if last else "")


def run_program(argv: list[str], stdin: str, env: dict[str, str], call: Call, folder: str = "") -> Exit | Answer:
    """An Answer means that it never exited by itself. It runs in an empty folder, where it finds no project's files."""
    # Files, not pipes: a child that holds a pipe open would stall the read.
    with (
        tempfile.TemporaryDirectory(prefix="aios-engine-", ignore_cleanup_errors=True) as scratch,
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        given.write(stdin.encode("utf-8", "replace"))
        given.seek(0)
        folder = folder or scratch
        env = {**env, ENGINE_VARIABLE: "1", "PWD": folder}
        try:
            process = subprocess.Popen(
                argv, stdin=given, stdout=output, stderr=errors, cwd=folder, env=env, start_new_session=True
            )
        except OSError as error:
            return Answer(failure=f"{argv[0]} cannot be run: {error.strerror}")
        deadline = time.monotonic() + call.seconds
        with _ending_group(process):
            while process.poll() is None:
                if time.monotonic() > deadline:
                    return out_of_time(call)
                if max(os.fstat(file.fileno()).st_size for file in (output, errors)) > MAX_ANSWER_BYTES:
                    return Answer(failure=f"it wrote more than {MAX_ANSWER_BYTES >> 20} MB")
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
        return Exit(process.returncode, _text(output), _text(errors))


def json_values(output: str) -> list[dict[str, Any]]:
    """The objects that a program printed: as one document, as an array, or one a line among other lines."""
    values = []
    for texts in ([output], output.split("\n")):
        for text in texts:
            with contextlib.suppress(ValueError, RecursionError):
                value = json.loads(text)
                values += value if isinstance(value, list) else [value]
        if values:
            break
    return [value for value in values if isinstance(value, dict)]


@contextlib.contextmanager
def _ending_group(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """If this process is killed outright, a shell sees its pipe close and ends the group instead."""
    watcher = None
    try:
        argv = ["/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"', str(process.pid)]
        watcher = subprocess.Popen(
            argv, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
        )
        yield
    finally:
        with contextlib.suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        if watcher:
            watcher.kill()
            watcher.communicate()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MAX_ANSWER_BYTES).decode("utf-8", "replace")
