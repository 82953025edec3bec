#!/usr/bin/env python3
"""Install or upgrade AIOS for this user, and wire a repo to it.

The program goes into a private environment in ~/.local/share/aios, so this folder can be deleted afterwards.
`aios uninstall` removes everything but the vault.
"""

# Any Python from 2.7 on must parse this file and reach `restart_in_newer_python`: hence the type comments, the
# absence of f-strings, and the plain strings for paths.

# ruff: noqa: B904, RUF005

import argparse
import glob
import os
import shlex
import shutil
import subprocess
import sys
import tempfile

OLDEST_PYTHON = (3, 11)
SOURCE = os.path.dirname(os.path.realpath(__file__))

# pip's own script names the folder in which it was built, and breaks on a path that holds both a space and a `$`.
COMMAND = """#!/bin/sh
broken='aios: its Python was upgraded or removed. Run install.py again; the vault is safe.'
[ -x {python} ] || {{ echo "$broken" >&2; exit 1; }}
exec {python} -I -c "
import sys
try:
    from aios_hooks.cli.main import main
except ImportError:
    sys.exit('$broken')
main()" "$@"
"""

# Each of these would make pip put packages elsewhere, or take them for installed already.
MISLEADING_VARIABLES = ("PYTHONPATH", "PYTHONHOME", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_PYTHON")


class InstallError(Exception):
    """Names a cause and its fix."""


def main():
    # type: () -> int
    options = parse_arguments()
    try:
        if sys.version_info[:2] < OLDEST_PYTHON:
            restart_in_newer_python()
        check_machine()
        if options.demo:
            return demo()
        return install(os.path.expanduser("~"), options.repo, options.scope)
    except (InstallError, OSError) as error:
        sys.stderr.write("install.py: {}\n".format(error))
        return 1
    except KeyboardInterrupt:
        return 130


def parse_arguments():
    # type: () -> argparse.Namespace
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repo", metavar="REPO", nargs="?", help="the repo whose agent sessions get a memory")
    parser.add_argument("scope", metavar="SCOPE", nargs="?", help="the part of the vault that it belongs to")
    parser.add_argument("--demo", action="store_true", help="show the whole loop in a throwaway HOME, then remove it")
    options = parser.parse_args()
    if options.demo and options.repo is not None:
        parser.error("--demo makes a repo of its own: leave out REPO")
    if options.repo is not None and not os.path.isdir(options.repo):
        parser.error("'{}' is not a folder: give the path of the repo to wire".format(options.repo))
    return options


def restart_in_newer_python():
    # type: () -> None
    wanted = "import sys; sys.exit(sys.version_info[:2] < {} or sys.version_info[3] != 'final')".format(OLDEST_PYTHON)
    for python in other_pythons():
        if succeeds([python, "-c", wanted]):
            os.execv(python, [python, os.path.join(SOURCE, "install.py")] + sys.argv[1:])
    raise InstallError(
        "AIOS needs Python {}.{} or later. This is {}.{}, and no newer one was found.\n"
        "Get one with `uv python install`, `brew install python` or your system's package manager, "
        "then run this again.".format(*(OLDEST_PYTHON + sys.version_info[:2]))
    )


def other_pythons():
    # type: () -> list[str]
    folders = [folder for folder in os.environ.get("PATH", "").split(os.pathsep) if os.path.isabs(folder)]
    for pattern in ("~/.pyenv/versions/*/bin", "~/.local/share/uv/python/*/bin", "/opt/homebrew/bin"):
        folders += sorted(glob.glob(os.path.expanduser(pattern)), reverse=True)
    names = ["python3"] + ["python3.{}".format(minor) for minor in range(30, OLDEST_PYTHON[1] - 1, -1)]
    paths = [os.path.join(folder, name) for folder in folders for name in names]
    return [path for path in paths if os.path.isfile(path)]


def check_machine():
    # type: () -> None
    if os.name != "posix":
        raise InstallError("AIOS runs on Linux and macOS. On Windows, run this inside WSL.")
    if not succeeds(["git", "--version"]):
        raise InstallError("AIOS needs git, which is not on PATH. Install it, then run this again.")
    if not os.path.isdir(os.path.join(SOURCE, "aios_hooks")):
        raise InstallError("the rest of AIOS is not in {}. Run install.py from a whole clone.".format(SOURCE))


def install(home, repo, scope):
    # type: (str, str | None, str | None) -> int
    env = os.path.join(home, ".local", "share", "aios", "env")
    aios = os.path.join(env, "bin", "aios")
    link = os.path.join(home, ".local", "bin", "aios")
    if os.path.lexists(link) and os.path.realpath(link) != os.path.realpath(aios):
        raise InstallError(
            "{} exists, and this installer did not make it. Move it away, then run this again.\n"
            "If it is AIOS from pip, pipx or uv, upgrade it with that tool and run `aios init`.".format(link)
        )
    folder = os.path.dirname(env)
    os.makedirs(folder, exist_ok=True)
    lock(folder)
    try:
        replace_environment(env, link, [aios, "init"] + (["--scope=" + scope] if scope else []))
    finally:
        if not os.listdir(folder):
            os.removedirs(folder)
    status = subprocess.call([aios, "wire", "--", repo] + ([scope] if scope else [])) if repo else 0
    if not repo:
        say("AIOS is installed. Give a repo a memory with: aios wire REPO")
    if sys.stdin.isatty():
        subprocess.call([aios, "offer-auto"])
    warn_about_path(link)
    return status


def lock(folder):
    # type: (str) -> None
    """Held until this process ends."""
    import fcntl  # Windows has none, and must get as far as `check_machine`.

    try:
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InstallError("another install.py is running. Wait for it to finish.")


def replace_environment(env, link, init):
    # type: (str, str, list[str]) -> None
    """Build beside the working environment, and keep that one until the new one has opened the vault."""
    new, old = env + ".new", env + ".old"
    if os.path.isdir(old) and not os.path.isdir(env):
        os.rename(old, env)  # An earlier run was killed between its two renames.
    upgrading = os.path.isdir(env)
    remove(new, old)
    say("{} AIOS in {} ...".format("Upgrading" if upgrading else "Installing", env))
    try:
        build_environment(new, env)
        if upgrading:
            os.rename(env, old)
        os.rename(new, env)
        if not os.path.lexists(link):
            os.makedirs(os.path.dirname(link), exist_ok=True)
            os.symlink(init[0], link)
        if subprocess.call(init) != 0:
            outcome = "The earlier version is back in place" if upgrading else "AIOS is installed, but has no vault"
            raise InstallError("`aios init` failed. {}. Fix the cause above, then run this again.".format(outcome))
    except BaseException:
        if os.path.isdir(old):
            remove(env)
            os.rename(old, env)
            succeeds([init[0], "init"])  # The new version may have got as far as rewriting the hooks' launcher.
        raise
    finally:
        remove(new)
    remove(old)


def build_environment(folder, destination):
    # type: (str, str) -> None
    """Build, in `folder`, an environment that will work once it has been moved to `destination`."""
    python = os.path.join(folder, "bin", "python")
    run_step("make an environment", [sys.executable, "-m", "venv", "--without-pip", folder])
    # With the extra, because a package added by hand would be lost at the next upgrade.
    run_step("install the packages", package_installer(python) + [".[pdf]"])
    run_step("start the new version", [python, "-I", "-c", "import aios_hooks.cli.main"])
    with open(os.path.join(folder, "bin", "aios"), "wb") as command:
        command.write(os.fsencode(COMMAND.format(python=shlex.quote(os.path.join(destination, "bin", "python")))))
        os.fchmod(command.fileno(), 0o755)


def package_installer(python):
    # type: (str) -> list[str]
    """pip comes before uv, because a mirror or proxy is more often set up for pip."""
    pip_options = ["install", "--no-user", "--compile", "--no-input", "--disable-pip-version-check"]
    outer_pip = [sys.executable, "-m", "pip", "--python", python]
    if succeeds(outer_pip + ["--version"]):
        return outer_pip + pip_options
    if succeeds([python, "-m", "ensurepip"]):
        return [python, "-m", "pip"] + pip_options
    if shutil.which("uv"):
        # Without --reinstall, uv reuses its last build of this folder for as long as pyproject.toml is unchanged.
        return ["uv", "pip", "install", "--python", python, "--compile-bytecode", "--reinstall", "--link-mode=copy"]
    raise InstallError(
        "this Python has neither pip nor ensurepip. On Debian or Ubuntu, run `sudo apt install python{}.{}-venv`; "
        "anywhere, installing uv will do. Then run this again.".format(*sys.version_info[:2])
    )


def demo():
    # type: () -> int
    with tempfile.TemporaryDirectory(prefix="aios-demo-") as scratch:
        home = os.path.realpath(scratch)
        env = os.path.join(home, ".local", "share", "aios", "env")
        say("Installing AIOS in a throwaway HOME, {} ...".format(home))
        build_environment(env, env)
        path = os.pathsep.join([os.path.join(env, "bin"), os.environ.get("PATH", os.defpath)])
        python = os.path.join(env, "bin", "python")
        # No detached command may outlive the folder.
        variables = {"HOME": home, "PATH": path, "AIOS_BACKGROUND": "0"}
        status = subprocess.call([python, "-I", "-X", "utf8", "-m", "aios_hooks.setup.demo"], env=variables)
    say("\nThe throwaway HOME is gone. To install for real: python3 install.py REPO")
    return status


def warn_about_path(link):
    # type: (str) -> None
    found = shutil.which("aios")
    if found is None:
        say("\n{} is not on your PATH. Add this to your shell's profile:".format(os.path.dirname(link)))
        say('    export PATH="$HOME/.local/bin:$PATH"')
    elif os.path.realpath(found) != os.path.realpath(link):
        say("\n{} comes before {} on your PATH. Remove it, or change the order.".format(found, link))


def run_step(purpose, argv):
    # type: (str, list[str]) -> None
    status, output = capture(argv)
    if status != 0:
        last_lines = "\n".join(output.strip().splitlines()[-15:])
        raise InstallError("could not {}, so nothing was changed:\n{}".format(purpose, last_lines))


def succeeds(argv):
    # type: (list[str]) -> bool
    try:
        return capture(argv)[0] == 0
    except OSError:
        return False


def capture(argv):
    # type: (list[str]) -> tuple[int, str]
    variables = {name: value for name, value in os.environ.items() if name not in MISLEADING_VARIABLES}
    process = subprocess.Popen(argv, cwd=SOURCE, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    output = process.communicate()[0]
    return process.returncode, output.decode("utf-8", "replace")


def remove(*folders):
    # type: (*str) -> None
    for folder in folders:
        if os.path.isdir(folder):
            shutil.rmtree(folder)


def say(message):
    # type: (str) -> None
    sys.stdout.write(message + "\n")
    sys.stdout.flush()


if __name__ == "__main__":
    sys.exit(main())
