"""The files and folders that a tool call touched, whether through a file tool or through the shell."""

import os
import time

from aios_hooks.clients.event import Event
from aios_hooks.recall.places.folders import in_checkout
from aios_hooks.vault.layout import Project

_HOOK_DELAY = 1.0  # seconds from the end of a command to its hook, at most
_MAX_COMMAND, _MAX_WORDS = 2000, 40
_SEPARATORS = dict.fromkeys(map(ord, "\"'<>|;&()\0"), " ")
_PRINTERS = frozenset(("cat", "head", "tail", "sed", "nl", "less", "bat", "awk", "grep", "rg", "diff", "show", "blame"))
_GIT_PRINTERS = (["git", "diff"], ["git", "show"], ["git", "log"], ["git", "grep"], ["git", "blame"])


class Touched:
    """Paths are relative to the checkout, and absolute if they lie outside it.

    files    Those that the call read or wrote.
    changed  Those of them that it wrote. A turn's digest has the ones that a command changes without naming them.
    places   Every file and folder that it named, and the folder that it ran in.
    """

    def __init__(self, event: Event, project: Project) -> None:
        self.files = [in_checkout(project, path) for path in event.paths]
        self.changed = self.files if event.writes_file else []
        self.places = self.files
        self.prints = event.tool != "shell"  # its output is the content of files
        if event.tool == "shell":
            self._read_command(event, project)

    def _read_command(self, event: Event, project: Project) -> None:
        """A rough reading will do, as a word that names no file finds nothing."""
        words = event.command[:_MAX_COMMAND].translate(_SEPARATORS).split()[:_MAX_WORDS]
        named = {in_checkout(project, path): status for path, status in _existing_paths(words, event.cwd).items()}
        files = {path: status for path, status in named.items() if not _is_folder(status)}
        started = time.time() - event.seconds - _HOOK_DELAY
        self.changed = [path for path, status in files.items() if status.st_ctime >= started and path[0] != "/"]
        self.files = self.changed if _PRINTERS.isdisjoint(words) else list(files)
        self.places = list(filter(None, dict.fromkeys([*named, in_checkout(project, event.cwd)])))
        self.prints = _prints_files(words)


def _existing_paths(words: list[str], cwd: str) -> dict[str, os.stat_result]:
    """A client may report the folder from before a `cd` or from after it, so each word is tried in both."""
    folders = [cwd]
    found = {}
    for previous, word in zip(["", *words], words, strict=False):
        if word[0] == "-":
            continue
        for folder in reversed(folders):
            path = os.path.join(folder, word)
            try:
                status = os.stat(path)
            except (OSError, ValueError):
                continue
            # A bare word is more often a subcommand than a folder: `npm test`, `make docs`.
            if not _is_folder(status) or "/" in word or previous in ("cd", "ls", "-C"):
                found[path] = status
            if previous == "cd":
                folders.append(path)
            break
    return found


def _is_folder(status: os.stat_result) -> bool:
    return status.st_mode & 0o170000 == 0o040000


def _prints_files(words: list[str]) -> bool:
    """Whether a command begins by printing files or history, as `cat a.py` does and `make | tail` does not."""
    if words[:1] == ["cd"]:
        words = words[2:]
    return bool(words) and (words[0] in _PRINTERS or words[0] == "aios" or words[:2] in _GIT_PRINTERS)
