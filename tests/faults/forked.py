"""Killing the real command line, or a hook, at a chosen step.

The product has no switch for this. Python's audit events tell of each file that it changes and each process that it
starts.
"""

import json
import os
import resource
import signal
import sys
import tempfile
from dataclasses import dataclass
from functools import partial

from tests import forking

_CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.link", "os.symlink", "os.chmod", "os.truncate"}
_SPAWNS = {"subprocess.Popen", "os.posix_spawn"}


@dataclass(frozen=True)
class Kill:
    """`before` a step; just `after` it, which leaves a file empty or a git running; or `inside` a git, which dies
    without cleaning up once a file that it writes reaches `size` bytes."""

    step: int
    moment: str = "before"
    size: int = 0


@dataclass(frozen=True)
class Done:
    code: int
    output: str
    steps: list[str]

    @property
    def killed(self):
        return self.code == -signal.SIGKILL


class Fork:
    """`argv` is that of `aios`, or `hook NAME`."""

    def __init__(self, home, *argv, cwd=None, stdin="", env=None, kill=None):
        self._steps = tempfile.TemporaryFile()  # noqa: SIM115 - `wait` closes it
        watch = partial(sys.addaudithook, _Watcher(self._steps.fileno(), kill))
        env = {**home.env, **(env or {})}
        self._fork = forking.Fork(argv, cwd=cwd or home.path, env=env, stdin=stdin, prepare=watch)

    def wait(self, code=0):
        """Asserts the exit code, unless `code` is None."""
        done = self._fork.wait()
        output = done.stdout + done.stderr
        assert code is None or done.returncode == code, f"{done.args} exited {done.returncode}: {output}"
        return Done(done.returncode, output, forking.read_and_close(self._steps).splitlines())


def run(home, *argv, code=0, **options):
    return Fork(home, *argv, **options).wait(code)


def run_json(home, *argv, **options):
    return json.loads(run(home, *argv, "--json", **options).output)


def run_hook(session, name, event, **fields):
    """A hook of `session`, an AgentSession."""
    return run(session.repo.home, "hook", name, cwd=session.cwd, stdin=session.payload(event, **fields))


def kills_in(steps):
    """Every way to die in a run that took these steps."""
    kills = [Kill(number) for number in range(len(steps))]
    for number, step in enumerate(steps):
        if step.startswith(("open", "spawn")):
            kills.append(Kill(number, "after"))
        if step.startswith("spawn") and any(f" {x} " in step for x in _WRITING_GIT):
            kills += [Kill(number, "inside", size) for size in (0, 20, 100)]
    return kills


_WRITING_GIT = ("update-index", "read-tree", "write-tree", "commit-tree", "update-ref", "hash-object", "fetch", "push")


class _Watcher:
    def __init__(self, record, kill):
        self._record, self._kill, self._count = record, kill, 0

    def __call__(self, event, args):
        if event in _SPAWNS:
            step = "spawn " + " ".join(map(str, args[1]))
        elif event in _CHANGES or (event == "open" and isinstance(args[0], str | os.PathLike) and _writes(args)):
            step = f"{event} {args[0]}"
        else:
            return
        number, self._count = self._count, self._count + 1
        if self._kill and number > self._kill.step:
            _die()
        os.write(self._record, ascii(step)[1:-1].encode() + b" \n")
        if self._kill and number == self._kill.step:
            self._strike(event)

    def _strike(self, event):
        if self._kill.moment == "before":
            _die()
        if self._kill.moment == "inside":
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (self._kill.size, self._kill.size))
            last = ("waitpid",)
        else:
            last = ("fork_exec", "posix_spawnp", "waitpid") if event in _SPAWNS else ("open", "write", "close")
        sys.setprofile(lambda _, what, function: what == "c_return" and function.__name__ in last and _die())


def _writes(args):
    return args[2] & (os.O_WRONLY | os.O_RDWR) and args[0] != os.devnull


def _die():
    os.kill(os.getpid(), signal.SIGKILL)
