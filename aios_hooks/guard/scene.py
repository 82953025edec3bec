"""Where a tool call is made, and what the earlier steps of the same command will have done by then."""

import os
import time

from aios_hooks.guard.secret_names import is_secret_variable
from aios_hooks.guard.shell.call import UNKNOWN, Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from aios_hooks.guard.changes import Change
    from aios_hooks.guard.verdict import Verdict
    from aios_hooks.guard.worktree import Worktree

_SECONDS = 4.0


class CannotTellError(Exception):
    """Git gave no answer, or there was too much to look at."""


class Expendable:
    """Files that a snapshot holds, and whose loss is therefore not worth a stop."""

    def __init__(self, own_work: set[str], state_files: set[str]) -> None:
        self.own_work = own_work  # their unsaved work is all this session's, so any command may take it
        self.state_files = state_files  # they seem to be a program's, so a command may delete them by name


class Scene:
    """One tool call's surroundings. Make a new one for each call."""

    def __init__(self, cwd: str, env: dict[str, str]) -> None:
        self.cwd = os.path.realpath(cwd)
        # A reason may quote an expanded command, so no secret is ever expanded.
        self.env = {name: UNKNOWN if is_secret_variable(name) or "://" in env[name] else env[name] for name in env}
        self.env.setdefault("TMPDIR", "/tmp")
        self.env.pop("OLDPWD", None)  # the hook's, not the agent's
        self.home = os.path.realpath(env.get("HOME") or os.path.expanduser("~"))
        self.rules: list[dict[str, str]] = []  # the user's own, as user_rules.py reads them
        self.vault = ""
        self.protect: Callable[[Change], Verdict | None] | None = None  # the vault write-guard
        self.is_own: Callable[[str], bool] = lambda path: False  # whether this agent session created the path
        self.expendable = Expendable(set(), set())
        self.worktrees: dict[str, Worktree] = {}
        self.depth = 0
        self._deadline = time.monotonic() + _SECONDS
        self.rewind()

    def rewind(self) -> None:
        """Forget the steps followed so far."""
        self.calls: list[Call] = []
        self.created: set[str] = set()
        self.copies: dict[str, str] = {}  # a path, and where it was copied or moved to
        self.moved: set[str] = set()
        self.stashed: list[tuple[str, str]] = []  # a path, and the kinds of work (see worktree.py) stashed below it
        self.committed: list[tuple[str, str]] = []
        self.git_steps: list[str] = []
        self.branch = ""  # the branch that an earlier step switches to

    def seconds_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise CannotTellError("there is too much to look at")
        return left

    def show(self, path: str) -> str:
        if is_within(path, self.cwd) and self.cwd != "/":
            return path[len(self.cwd) + 1 :] or "."
        return "~" + path[len(self.home) :] if is_within(path, self.home) and self.home != "/" else path


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
