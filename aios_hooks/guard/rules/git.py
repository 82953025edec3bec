"""Sorting git commands. The everyday ones end here, with no call to git."""

import os

from aios_hooks.guard.git_call import GitCall, parse_git
from aios_hooks.guard.scene import Scene, is_within
from aios_hooks.guard.shell.call import UNKNOWN, Call
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.verdict import ASK, Verdict

_HARMLESS = """
    status diff log show fetch pull merge rebase cherry-pick revert tag remote config init clone blame grep describe
    rev-parse rev-list ls-files ls-tree ls-remote cat-file show-ref for-each-ref symbolic-ref merge-base shortlog bisect
    am format-patch archive bundle notes fsck help version lfs check-ignore count-objects range-diff cherry diff-tree
    name-rev hash-object sparse-checkout maintenance
"""
_CHANGING_FILES = (
    "checkout",
    "switch",
    "restore",
    "reset",
    "revert",
    "rm",
    "mv",
    "apply",
    "am",
    "cherry-pick",
    "rebase",
)


def check(call: Call, scene: Scene) -> Verdict | None:
    git = parse_git(call)
    if git.verb in ("branch", "tag") and len(git.args) == 1 and not git.args[0].startswith("-"):
        scene.git_steps.append("keep HEAD")
    if git.verb == "clone":
        scene.git_steps.append("clone")
    if git.verb in _CHANGING_FILES and scene.vault and UNKNOWN not in git.cwd and _is_in_vault(git, scene):
        reason = f"`git {git.verb}` would change the vault's notes and settings without the gateway."
        return Verdict(ASK, "vault", reason, "aios status")
    if git.verb in _HARMLESS.split() or "--help" in git.args:
        return None
    if git.verb in ("add", "commit", "stash"):
        _remember_saved(git, scene)
    family = _family(git)
    if family is None:
        _remember_moves(git, scene)
        return None
    from aios_hooks.guard.rules.git_repo import check_in_repo

    return check_in_repo(family, git, scene)


def _is_in_vault(git: GitCall, scene: Scene) -> bool:
    if not is_within(os.path.realpath(git.cwd), scene.vault):
        return False
    from aios_hooks.guard.places import repo_root

    return repo_root(os.path.realpath(git.cwd)) == scene.vault


def _family(git: GitCall) -> str | None:
    """Which rules have to look at the command, going by its words alone."""
    verb, options = git.verb, Options(git.args, "-b -B -c -C -m -o --orphan")
    first = "".join(options.operands[:1])
    if verb == "push":
        return "git_push" if _forces_or_deletes(options) else None
    if verb in ("checkout", "switch"):
        is_forced = options.has("-f -B -C --force --force-create --discard-changes --pathspec-from-file")
        return "git_discard" if is_forced or _checks_out_paths(git, options) else None
    discards = {
        "reset": options.has("--hard"),
        "restore": options.has("-W --worktree") or not options.has("-S --staged"),
        "clean": not options.has("-n --dry-run -i --interactive"),
        "rm": options.has("-f --force") and not options.has("--cached -n --dry-run"),
        "mv": options.has("-f --force"),
        "apply": options.has("-R --reverse") and not options.has("--check --cached"),
        "checkout-index": options.has("-f --force") and not options.has("--prefix"),
        "read-tree": options.has("-u") and options.has("--reset"),
        "worktree": first == "remove" and options.has("-f --force"),
        "submodule": first == "foreach" or (first in ("update", "deinit") and options.has("-f --force")),
    }
    rewrites = {
        "branch": any(flag in git.args for flag in ("-M", "-C")) or options.has("-D -f --force"),
        "stash": first in ("drop", "clear"),
        "reflog": first in ("expire", "delete", "drop") and not options.has("-n --dry-run"),
        "gc": options.value("--prune") in ("now", "all"),
        "prune": not options.has("-n --dry-run"),
        "update-ref": True,
        "filter-branch": True,
        "filter-repo": not options.has("--analyze --dry-run --version"),
    }
    if verb in discards:
        return "git_discard" if discards[verb] else None
    if verb in rewrites:
        return "git_history" if rewrites[verb] else None
    return None if verb in ("add", "commit") or UNKNOWN in verb else "alias"


def _forces_or_deletes(options: Options) -> bool:
    if options.has("-f -d --delete --mirror --prune"):
        return True
    if any(flag.startswith("--force") for flag in options.flags):
        return True
    return any(refspec[:1] in "+:" for refspec in options.operands)


def _checks_out_paths(git: GitCall, options: Options) -> bool:
    """Whether a checkout may name files, and not only a branch."""
    if git.verb != "checkout" or options.has("-b"):
        return False
    if options.dashes is not None:
        return True
    first = "".join(options.operands[:1])
    if first == UNKNOWN:
        return False
    if len(options.operands) > 1 or first.startswith((":", UNKNOWN)) or "*" in first:
        return True
    return bool(first) and (UNKNOWN in git.cwd or os.path.lexists(f"{git.cwd}/{first}"))


def _remember_moves(git: GitCall, scene: Scene) -> None:
    if git.verb in ("reset", "restore"):
        scene.git_steps.append("unstage")
    elif git.verb in ("checkout", "switch") and len(git.args) == 1 and git.args[0][:1] not in ("-", UNKNOWN):
        scene.branch = git.args[0]


def _remember_saved(git: GitCall, scene: Scene) -> None:
    """After `git stash` or `git commit`, a discard later in the same command has less to destroy."""
    options = Options(git.args, "-m -F -C -c --message --file")
    operands = options.operands
    if UNKNOWN in git.cwd + "".join(operands) or options.has("-p --patch --dry-run"):
        return
    cwd = root = os.path.realpath(git.cwd)
    while root != "/" and not os.path.lexists(os.path.join(root, ".git")):
        root = os.path.dirname(root)
    paths = [os.path.normpath(os.path.join(cwd, path)) for path in operands]
    if git.verb == "stash":
        _remember_stash(options, paths, root, scene)
    elif git.verb == "add":
        kinds = "su" if options.has("-u --update") else "su?"
        scene.git_steps += [f"add {kinds} {path}" for path in paths or [root]]
    else:
        scene.committed += _added(scene)
        scene.committed += [(path, "su") for path in paths]
        if not paths:
            scene.committed.append((root, "su" if options.has("-a --all") else "s"))


def _remember_stash(options: Options, paths: list[str], root: str, scene: Scene) -> None:
    """`paths` has one for each operand, of which the first may be the action."""
    action = "push"
    if options.operands and options.dashes != 0:
        action, paths = options.operands[0], paths[1:]
    scene.git_steps.append(f"stash {action}")
    if action in ("pop", "apply"):
        scene.stashed.clear()
    if action not in ("push", "save"):
        return
    kinds = "s" if options.has("-S --staged") else "su"
    if options.has("-a --all"):
        kinds += "?!"
    elif options.has("-u --include-untracked"):
        kinds += "?"
    if action == "push" and paths:  # the operands of `save` are its message
        scene.stashed += [(path, kinds) for path in paths]
    else:
        scene.stashed += [(root, kinds), *_added(scene)]


def _added(scene: Scene) -> list[tuple[str, str]]:
    steps = [step.split(" ", 2) for step in scene.git_steps if step.startswith("add ")]
    return [(path, kinds) for _, kinds, path in steps]
