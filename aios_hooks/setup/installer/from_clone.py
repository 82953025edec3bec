"""What install.py does, once it runs in a Python that is new enough."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from aios_hooks import machine
from aios_hooks.clients.claude.plugin import is_in_plugin_data
from aios_hooks.errors import AiosError
from aios_hooks.setup.installer.environment import build_environment
from aios_hooks.setup.installer.replace import install_lock, replace_environment
from aios_hooks.setup.launcher import command_link


def install(repo: str | None, scope: str | None) -> int:
    """Install or upgrade AIOS, and wire `repo` if one is given. Returns the exit status."""
    env, link = Path(machine.install_dir(), "env"), command_link()
    aios = env / "bin/aios"
    if link.exists() and link.resolve() != aios.resolve() and not is_in_plugin_data(link):
        raise AiosError(
            f"{link} exists, and this installer did not make it. Move it away, then run this again.\n"
            "If it is AIOS from pip, pipx or uv, upgrade it with that tool and run `aios init`."
        )
    with install_lock(wait=False):
        replace_environment(env, *([f"--scope={scope}"] if scope else []))
    if repo:
        status = subprocess.call([aios, "wire", "--", repo, *filter(None, [scope])])
    else:
        print("AIOS is installed. Give a repo a memory with `aios wire REPO`, or many with `aios wire --all DIR`.")
        sys.stdout.flush()
        status = subprocess.call([aios, "offer-auto"])
    _warn_about_path(link)
    return status


def demo() -> int:
    """Run the demo in a throwaway HOME. Returns the exit status."""
    with tempfile.TemporaryDirectory(prefix="aios-demo-") as scratch:
        home = Path(scratch).resolve()
        env = home / ".local/share/aios/env"
        print(f"Installing AIOS in a throwaway HOME, {home}", flush=True)
        build_environment(env, env)
        path = os.pathsep.join([str(env / "bin"), os.environ.get("PATH", os.defpath)])
        # No detached command may outlive the folder.
        variables = {"HOME": str(home), "PATH": path, "AIOS_BACKGROUND": "0"}
        status = subprocess.call([env / "bin/python", "-I", "-X", "utf8", "-m", "aios_hooks.setup.demo"], env=variables)
    print("\nThe throwaway HOME is gone. To install for real: python3 install.py REPO")
    return status


def _warn_about_path(link: Path) -> None:
    found = shutil.which("aios")
    if found is None:
        print(f"\n{link.parent} is not on your PATH. Add this to your shell's profile:")
        print('    export PATH="$HOME/.local/bin:$PATH"')
    elif Path(found).resolve() != link.resolve():
        print(f"\n{found} comes before {link} on your PATH. Remove it, or change the order.")
