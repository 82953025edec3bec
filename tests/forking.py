"""Running the real command line, or a hook, in a fork of this process. Start-up is most of a command's time."""

import importlib
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from functools import cache

import aios_hooks

_TIME_LIMIT = 120


class Fork:
    """`argv` is that of `aios`, or `hook NAME`. The child calls `prepare` just before the product's `main`."""

    def __init__(self, argv, *, cwd, env, stdin="", prepare=None):
        _warm_up()
        self._argv = [str(word) for word in argv]
        self._streams = [tempfile.TemporaryFile() for _ in range(3)]  # noqa: SIM115 - `wait` closes them
        self._streams[0].write(stdin.encode("utf-8", "surrogateescape"))
        self._streams[0].seek(0)
        self._pid = os.fork()
        if not self._pid:
            code = 70
            try:
                self._become_a_new_process(cwd, env)
                code = self._run(prepare)
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(code)

    def wait(self):
        code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        _, stdout, stderr = map(read_and_close, self._streams)
        return subprocess.CompletedProcess(self._argv, code, stdout, stderr)

    def _become_a_new_process(self, cwd, env):
        os.setsid()
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        time.tzset()
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(_TIME_LIMIT)
        for number, stream in enumerate(self._streams):
            os.dup2(stream.fileno(), number)
        sys.stdin, sys.stdout, sys.stderr = (open(n, "w" if n else "r", 1, "utf-8") for n in range(3))  # noqa: SIM115
        sys.dont_write_bytecode = True

    def _run(self, prepare):
        is_hook = self._argv[:1] == ["hook"]
        sys.argv = self._argv if is_hook else ["aios", *self._argv]
        main = sys.modules["aios_hooks.hooks.main" if is_hook else "aios_hooks.cli.main"].main
        if prepare:
            prepare()
        try:
            main()
        except SystemExit as stop:
            return stop.code or 0
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
        return 0


def read_and_close(file):
    with file:
        file.seek(0)
        return file.read().decode("utf-8", "surrogateescape")


@cache
def _warm_up():
    importlib.import_module("git")
    for module in pkgutil.walk_packages(aios_hooks.__path__, "aios_hooks."):
        if not module.name.startswith(("aios_hooks.mcp.", "aios_hooks.guard.")):
            importlib.import_module(module.name)
