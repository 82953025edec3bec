import os
import shutil
import subprocess

import pytest
from hypothesis import settings

from tests.scratch import Home, Repo

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture
def bare_home(tmp_path, monkeypatch):
    """A HOME with no vault. This process moves into it too, so that library calls cannot reach the real one."""
    home = Home(tmp_path / "home")
    for name in list(os.environ):
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    for name, value in home.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(home.path)
    return home


@pytest.fixture
def home(bare_home):
    """After `aios init`, called in this process to save its start-up."""
    from aios_hooks.gateway.caller import Caller
    from aios_hooks.setup.init import init

    init(Caller())
    return bare_home


@pytest.fixture
def wire(home):
    """Wires a `Repo`, in this process."""
    from aios_hooks.gateway.caller import Caller
    from aios_hooks.setup.wiring.wire import Wiring
    from aios_hooks.vault.vault import open_vault

    def wire(repo, scope="", client="claude"):
        Wiring(open_vault(), str(repo.path), scope, "", client, local=False).apply(Caller())
        return repo

    return wire


@pytest.fixture
def repo(home, wire) -> Repo:
    """~/work/app, with one commit, wired to main/app."""
    return wire(home.repo())


@pytest.fixture
def read_only():
    """The words that run a command with one folder mounted read-only. File modes would not stop root."""

    def prefix(folder):
        mount = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"'
        argv = ["unshare", "-m" if os.geteuid() == 0 else "-rm", "sh", "-c", mount, str(folder)]
        if not shutil.which("unshare") or subprocess.run([*argv, "true"], capture_output=True).returncode:
            pytest.skip("needs a mount namespace")
        return argv

    return prefix
