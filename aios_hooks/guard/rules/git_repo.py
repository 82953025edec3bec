"""Finding the repo that a risky git command acts on, and seeing through aliases."""

import os

from aios_hooks.guard.check import check_script
from aios_hooks.guard.git_call import GitCall
from aios_hooks.guard.places import repo_root
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import THROWAWAY, UNKNOWN, quote
from aios_hooks.guard.shell.expansion import Shell
from aios_hooks.guard.verdict import ASK, Verdict, clipped
from aios_hooks.guard.worktree import worktree_at


def check_in_repo(family: str, git: GitCall, scene: Scene) -> Verdict | None:
    if git.call.place == THROWAWAY:
        return None
    root = None if UNKNOWN in git.cwd else repo_root(os.path.realpath(git.cwd))
    if family == "alias":
        return _check_alias(git, root, scene) if root else None
    if root and not os.path.isdir(git.cwd):
        root = None
    if root is None or UNKNOWN in "".join(git.args):
        is_new = UNKNOWN not in git.cwd and os.path.realpath(git.cwd).startswith(("/tmp/", "/private/tmp/"))
        is_new |= "clone" in scene.git_steps and not (UNKNOWN in git.cwd or scene.copies)
        if root is None and is_new and family != "git_push":
            return None  # a scratch repo that this very command makes
        if family != "git_push" and not (root and git.verb in ("reset", "submodule")):
            reason = f"There is no telling what `{clipped(git.call.line())}` would discard."
            return Verdict(ASK, family.replace("_", "-"), reason, "git status --short --branch", unsure=True)
    module = __import__(f"{__package__}.{family}", fromlist=["check"])
    verdict: Verdict | None = module.check(git, worktree_at(root, scene) if root else None, scene)
    return verdict


def run_in(folder: str, script: str, scene: Scene) -> Verdict | None:
    """The verdict on a script that git would run."""
    return check_script(script, Shell(folder, dict(scene.env)), scene)


def _check_alias(git: GitCall, root: str, scene: Scene) -> Verdict | None:
    key = f"alias.{git.verb}"
    given = [setting.partition("=")[2] for setting in git.settings if setting.startswith(key + "=")]
    alias = given[-1] if given else (worktree_at(root, scene).ask("config", "--get", key) or "").strip()
    if not alias:
        return None
    rest = " ".join(map(quote, git.args))
    return (
        run_in(root, f"{alias[1:]} {rest}", scene) if alias[0] == "!" else run_in(git.cwd, f"git {alias} {rest}", scene)
    )
