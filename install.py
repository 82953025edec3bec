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
import subprocess
import sys

OLDEST_PYTHON = (3, 11)
SOURCE = os.path.dirname(os.path.realpath(__file__))


class InstallError(Exception):
    """Names a cause and its fix."""


def main():
    # type: () -> int
    options = parse_arguments()
    try:
        if sys.version_info[:2] < OLDEST_PYTHON:
            restart_in_newer_python()
        check_machine()
        return run(options)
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


def run(options):
    # type: (argparse.Namespace) -> int
    """Only now can this Python read the rest of AIOS."""
    sys.path.insert(0, SOURCE)
    from aios_hooks.errors import AiosError
    from aios_hooks.setup.installer import from_clone

    try:
        if options.demo:
            return from_clone.demo()
        return from_clone.install(options.repo, options.scope)
    except AiosError as error:
        raise InstallError(str(error))


def succeeds(argv):
    # type: (list[str]) -> bool
    try:
        with open(os.devnull, "wb") as nowhere:
            return subprocess.call(argv, stdout=nowhere, stderr=nowhere) == 0
    except OSError:
        return False


if __name__ == "__main__":
    sys.exit(main())
