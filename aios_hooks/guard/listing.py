"""What `find`, `ls` and git's listings would print, for a command that hands them to something destructive."""

import os

from aios_hooks.guard.git_call import parse_git
from aios_hooks.guard.places import is_temporary, repo_root
from aios_hooks.guard.scene import Scene, is_within
from aios_hooks.guard.shell.call import HERE, UNKNOWN, Call
from aios_hooks.guard.shell.find import Find
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.worktree import worktree_at

# The only git commands that are ever repeated, each with the only options that it may carry. All are read-only.
_GIT_LISTINGS = {
    "ls-files": "-z -o -m -d -c -i --others --modified --deleted --cached --ignored --exclude-standard --directory",
    "diff": "-z --name-only --cached --staged",
    "rev-parse": "--show-toplevel --abbrev-ref --short",
    "merge-base": "",
    "branch": "--show-current --merged --no-merged",
}


def listing(call: Call, scene: Scene) -> str | None:
    if call.place != HERE or UNKNOWN in call.cwd + "".join(call.args):
        return None
    if call.name == "find":
        find = Find(call.args)
        roots = [os.path.realpath(call.path(root)) for root in find.roots]
        if all(repo_root(root) or is_temporary(root + "/x", scene) for root in roots):
            paths = find.search(call.cwd)
            projects = [folder for folder in (scene.home, scene.cwd) for root in roots if is_within(folder, root)]
            if paths is None and not (projects or any(map(repo_root, roots))) and "-name" in call.args:
                return ""  # a temp folder too large to search, with neither HOME nor the project in it
            return None if paths is None else "\n".join(paths)
    if call.name == "ls" and set((options := Options(call.args)).flags) <= {"-1", "-d", "-t", "-r", "-A"}:
        names: list[str] = []
        for path in options.operands or ["."]:
            is_listed = os.path.isdir(call.path(path)) and not options.has("-d")
            inside = os.listdir(call.path(path)) if is_listed and os.access(call.path(path), os.R_OK) else [path]
            names += [name for name in inside if not is_listed or options.has("-A") or not name.startswith(".")]
        return "\n".join(names)
    return _git_listing(call, scene) if call.name == "git" else None


def _git_listing(call: Call, scene: Scene) -> str | None:
    git = parse_git(call)
    root = repo_root(os.path.realpath(git.cwd)) if UNKNOWN not in git.cwd else None
    flags = set(Options(git.args).flags)
    if not root or git.verb not in _GIT_LISTINGS or not flags <= set(_GIT_LISTINGS[git.verb].split()):
        return None
    if (git.verb == "branch" and not flags) or (git.verb == "diff" and "--name-only" not in flags):
        return None
    only_lists = (
        ["--list", "--format=%(refname:short)"] if git.verb == "branch" and "--show-current" not in flags else []
    )
    answer = worktree_at(root, scene).ask(git.verb, *only_lists, *git.args, cwd=git.cwd)
    return None if answer is None else answer.replace("\0", "\n")
