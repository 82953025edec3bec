"""A git command, split into its folder, verb and arguments."""

import os

from aios_hooks.guard.shell.call import UNKNOWN, Call
from aios_hooks.guard.shell.options import Options


class GitCall:
    __slots__ = ("args", "call", "cwd", "settings", "verb")

    def __init__(self, call: Call, cwd: str, words: list[str], settings: list[str]) -> None:
        self.call = call
        self.cwd = cwd
        self.verb = words[0] if words else "help"
        self.args = words[1:]
        self.settings = settings


def parse_git(call: Call) -> GitCall:
    if call.name == "git-filter-repo":
        return GitCall(call, call.cwd, ["filter-repo", *call.args], [])
    options = Options(call.args, "-C -c --git-dir --work-tree --namespace", leading=True)
    cwd = call.cwd
    git_folder = options.value("--git-dir") or call.env.get("GIT_DIR", "")
    tree = options.value("--work-tree") or call.env.get("GIT_WORK_TREE", "")
    for folder in [*options.values("-C"), *filter(None, [tree or os.path.dirname(git_folder.rstrip("/"))])]:
        cwd = folder if folder.startswith(UNKNOWN) else os.path.join(cwd, folder)
    if git_folder and os.path.basename(git_folder.rstrip("/")) != ".git":
        cwd = UNKNOWN
    return GitCall(call, cwd, options.operands, options.values("-c"))
