"""Drive the real agent clients offline, against a scripted model.

Every run gets a new network namespace (loopback only), an environment built from nothing, a scratch HOME and a
made-up API key. Linux only; needs `unshare` and `ip`. Install the clients with `npm install --prefix tests/harness`,
or point AIOS_TEST_CLIENTS at another folder that holds their node_modules.
"""

import functools
import os
import shutil
import subprocess
from pathlib import Path

CLIENTS = ("claude", "codex", "gemini", "copilot", "opencode")
SYSTEM_PATH = os.pathsep.join([os.defpath, "/usr/sbin", "/sbin"])
UNSHARE = ["unshare", "-n"] if os.geteuid() == 0 else ["unshare", "-rn"]

# Read once, at import: fixtures replace the environment while a test runs.
_FOLDER = Path(os.environ.get("AIOS_TEST_CLIENTS") or Path(__file__).parent).resolve()
_REQUIRED = os.environ.get("AIOS_TEST_REQUIRE") == "1"
NODE = shutil.which("node")


def program(name):
    """Where npm puts the client. PATH is never searched: a client found there is somebody's own, and logged in."""
    modules = _FOLDER if _FOLDER.name == "node_modules" else _FOLDER / "node_modules"
    return modules / ".bin" / name


def require(name):
    """Return the client's path, if it can be run here."""
    if reason := _client_obstacle(name) or _namespace_obstacle():
        unavailable(reason)
    return program(name)


def unavailable(reason):
    """Skip the test with the reason. With AIOS_TEST_REQUIRE=1, fail it instead."""
    import pytest  # The process inside the namespace imports this package too, and has no use for pytest.

    if _REQUIRED:
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def _client_obstacle(name):
    if not program(name).exists():
        return f"{name} is not in {program(name).parent}: run `npm install --prefix tests/harness`"
    if name != "claude" and not NODE:
        return f"{name} needs node, which is not on PATH"
    return None


@functools.cache
def _namespace_obstacle():
    try:
        probe = subprocess.run(
            [*UNSHARE, "ip", "link", "set", "lo", "up"], env={"PATH": SYSTEM_PATH}, capture_output=True, text=True
        )
    except FileNotFoundError:
        return "real clients run in a network namespace, which needs Linux and `unshare`"
    return f"cannot make a network namespace: {probe.stderr.strip()}" if probe.returncode else None
