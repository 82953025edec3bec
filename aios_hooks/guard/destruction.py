"""The verdict on one change that takes content away."""

import os

from aios_hooks.guard.changes import DELETE, MOVE, Change, resolved
from aios_hooks.guard.file_kinds import is_generated, is_output_folder, is_precious, is_scratch
from aios_hooks.guard.loss import Loss
from aios_hooks.guard.places import is_personal, is_system, is_temporary, is_vital, repo_root, true_spelling
from aios_hooks.guard.scene import Scene, is_within
from aios_hooks.guard.shell.call import HERE, UNKNOWN, Call, quote
from aios_hooks.guard.verdict import ASK, DENY, Verdict, clipped, listed

_INSTALLED = ("/usr/", "/opt/")  # where even node_modules is a program that someone installed
_GIT_RECORDS = (
    "HEAD",
    "index",
    "config",
    "objects",
    "refs",
    "packed-refs",
    "reftable",
    "logs",
    "modules",
    "worktrees",
    "shallow",
    "lfs",
)
_DRAFT_ENDINGS = (".tmp", ".new", ".bak", ".orig", ".backup")


def check_change(change: Change, call: Call, scene: Scene) -> Verdict | None:
    if call.place != HERE:
        return _check_remote(change, call)
    path = change.path = true_spelling(change.path)
    if change.action == MOVE:
        return _check_move(change, call, scene)
    if UNKNOWN in path:
        return _check_unknown(change, call, scene)
    if change.action == DELETE and not change.tree and os.path.isdir(path):
        return None  # without -r, only an empty folder goes
    verb = "delete" if change.action == DELETE else "overwrite"
    if change.action == DELETE and (verdict := _check_place(change, scene)):
        return verdict
    if change.tree and _empties_temp_folder(path, call):
        return Verdict(ASK, "files", "This would empty the temp folder, which other programs are using.", "ls -la /tmp")
    if "/.git/" in path + "/" and (verdict := _check_git_folder(path, verb, scene)):
        return verdict
    if not os.path.lexists(path) and change.action != DELETE:
        return _check_place(change, scene) if call.name == "shred" or is_system(path, scene) else None
    if _is_deliberate(change, call, scene):
        return None
    loss = Loss(scene)
    for source in [source for source, copy in scene.copies.items() if is_within(copy, path)]:
        del scene.copies[source]
        if source in scene.moved:
            loss.add(source)
    for victim in _overwritten(change) if change.action != DELETE else [path]:
        loss.add(victim)
    return verdict_on(loss, "files", f"This would {verb}", path)


def verdict_on(loss: Loss, rule: str, start: str, path: str) -> Verdict | None:
    """`start` begins the reason, and `path` is the folder or file at stake."""
    scene = loss.scene

    def names(paths: list[str]) -> str:
        return listed([scene.show(item) for item in paths])

    if loss.work:
        root = repo_root(os.path.dirname(loss.work[0])) or path
        git = "git" if root == scene.cwd else f"git -C {quote(root)}"
        only = f" -- {quote(os.path.relpath(path, root))}" if is_within(path, root) and path != root else ""
        if is_within(root, path) and os.path.isdir(f"{root}/.git") and rule == "files":
            # A stash would go with the repo.
            reason = f"{start} a repo with work that is in no commit: {names(loss.work + loss.precious)}."
            return Verdict(DENY, rule, f"{reason} Commit and push it first.", f"{git} status --short --branch")
        reason = f"{start} work that is in no commit: {names(loss.work + loss.precious)}. Save it first."
        return Verdict(DENY, rule, reason, f"{git} stash push --include-untracked{only}")
    if loss.history:
        repo = repo_root(path)
        instead = f"git -C {quote(repo)} log --branches --not --remotes" if repo else f"ls -la {quote(path)}"
        return Verdict(ASK, rule, f"{start} history that no remote has: {listed(loss.history)}.", instead)
    if loss.precious:
        reason = f"{start} {names(loss.precious)}, which git ignores and so could not bring back."
        return Verdict(ASK, rule, reason, f'cp -p {quote(loss.precious[0])} "$(mktemp -d)"')
    if loss.doubtful:
        return Verdict(ASK, rule, f"{start} {names(loss.doubtful)}, of which git has no copy.", f"ls -la {quote(path)}")
    return None


def _check_place(change: Change, scene: Scene) -> Verdict | None:
    """Stops that hold whether or not the path can be seen: sudo may see more than the guard does."""
    path, look = change.path, f"ls -la {quote(change.path)}"
    if os.path.islink(path) and not is_system(path, scene):
        return None
    if any(is_within(path, folder) for folder in scene.created) and not os.path.lexists(path):
        return None
    project = repo_root(scene.cwd)
    if is_vital(path, scene) or (project and is_within(project, path)):
        return Verdict(DENY, "files", f"This would delete all of {path}.", look)
    if repo_root(path) or is_temporary(path, scene):
        return None
    if any(map(is_generated, path.split("/"))) and not path.startswith(_INSTALLED):
        return None
    if is_system(path, scene) and not path.endswith((".pid", ".lock", ".sock")):
        return Verdict(ASK, "files", f"This would destroy {path}, which is outside the project and any repo.", look)
    name = os.path.basename(path)
    is_users = is_personal(path, scene) or (change.tree and not is_within(path, scene.cwd))
    if is_users and not (os.path.lexists(path) or is_scratch(name) or is_output_folder(name, ignored=False)):
        return Verdict(ASK, "files", f"This would destroy {scene.show(path)}, among the user's own files.", look)
    return None


def _empties_temp_folder(path: str, call: Call) -> bool:
    folder = os.path.dirname(path)
    if folder not in ("/tmp", "/private/tmp", "/var/tmp") or len(call.args) < 6:
        return False
    visible = [name for name in os.listdir(folder) if not name.startswith(".")]
    return len(call.args) > len(visible) and set(visible) <= {os.path.basename(arg) for arg in call.args}


def _check_git_folder(path: str, verb: str, scene: Scene) -> Verdict | None:
    root, _, inside = (path + "/").partition("/.git/")
    is_gits_record = not inside or inside.partition("/")[0] in _GIT_RECORDS
    if not is_gits_record or inside.endswith((".lock/", ".log/")):
        return None  # a hook, a message, or the state of some other tool
    if inside.startswith(("modules/", "worktrees/")) and not os.path.lexists(path):
        return None
    loss = Loss(scene)
    loss.add_history(root)
    if root != repo_root(scene.cwd) and (not loss or scene.is_own(root)):
        return None
    held = f" No remote has {listed(loss.history)}." if loss else ""
    reason = f"This would {verb} {scene.show(path)}, git's own record of the repo.{held}"
    return Verdict(DENY, "files", reason, "git fsck")


def _is_deliberate(change: Change, call: Call, scene: Scene) -> bool:
    """An edit made by way of a whole new file, or a file of the agent's own making."""
    path = change.path
    if len(call.args) <= 5 and (os.path.isfile(path) or is_temporary(path, scene)) and scene.is_own(path):
        return True
    if "/.git/" in path:
        return True  # git's own record does not get this far
    if change.action == DELETE:
        return len(call.args) <= 5 and not change.tree and path in scene.expendable.state_files
    if change.other:
        return change.other in scene.created or change.other in [path + ending for ending in _DRAFT_ENDINGS]
    if call.name == "cat" and any(resolved(call.path(arg), follow=True) in scene.created for arg in call.args):
        return True
    is_authored = call.name in ("cat", "tee") and bool((call.stdin.text or "").strip())
    return is_authored and not is_precious(path) and repo_root(path) is not None


def _overwritten(change: Change) -> list[str]:
    if not os.path.isdir(change.path):
        return [change.path]
    victims: list[str] = []
    for folder, _, names in os.walk(change.other) if change.tree else ():
        victims += [os.path.join(change.path + folder[len(change.other) :], name) for name in names]
        if len(victims) > 2000:
            return [change.path]
    return victims


def _check_move(change: Change, call: Call, scene: Scene) -> Verdict | None:
    path = change.path
    if change.other == "/dev/null":
        return check_change(Change(DELETE, path, True), call, scene)
    if UNKNOWN in path:
        return None
    is_settled = is_personal(path, scene) and os.path.dirname(path) == scene.home and os.path.isdir(path)
    in_system = path.count("/") == 2 and path.startswith(("/usr/", "/etc/", "/var/")) and os.path.exists(path)
    if (
        is_vital(path, scene)
        or in_system
        or path.endswith("/.git")
        or (is_settled and is_temporary(change.other, scene))
    ):
        return Verdict(ASK, "files", f"This would move {scene.show(path)} away.", f"ls -la {quote(path)}")
    return None


def _check_unknown(change: Change, call: Call, scene: Scene) -> Verdict | None:
    """It passes if nothing would be lost whatever the unknown part turns out to be."""
    known, name = change.path.partition(UNKNOWN)[0], os.path.basename(change.path.rstrip("/"))
    is_bounded = known != "/" and not known.startswith(_INSTALLED)
    if (is_generated(name) and is_bounded) or (is_scratch(name) and (not known or is_temporary(known + "x", scene))):
        return None
    if known:
        from aios_hooks.guard.shell.globs import escape, glob

        folder = os.path.dirname(known)
        candidates = glob(escape(known) + "*", "/", hidden=True)
        bounded = repo_root(folder) or is_temporary(known + "x", scene)
        if bounded and not any(UNKNOWN in path for path in candidates):
            changes = (Change(DELETE, path, True) for path in candidates)
            if not any(check_change(each, call, scene) for each in changes):
                return None
    reason = f"There is no telling what `{clipped(call.line())}` would destroy. Name the paths, or list them first."
    return Verdict(ASK, "files", reason, 'ls -ld -- "$PATHS"', unsure=True)


def _check_remote(change: Change, call: Call) -> Verdict | None:
    names = change.path.replace(UNKNOWN, "").split("/")
    expendable = is_scratch(names[-1]) or any(
        is_generated(name) or name in ("tmp", "cache", ".cache") for name in names
    )
    if change.action == MOVE or expendable or is_output_folder(names[-1], ignored=False):
        return None
    reason = f"`{clipped(call.line())}` runs on another machine or in a container, where git cannot be asked."
    return Verdict(ASK, "files", reason, "ls -la")
