"""Git commands that throw away work in the working tree. They pass when there is none to throw away."""

import os

from aios_hooks.guard.changes import REPLACE, Change
from aios_hooks.guard.destruction import check_change, verdict_on
from aios_hooks.guard.git_call import GitCall
from aios_hooks.guard.loss import Loss
from aios_hooks.guard.rules.git_repo import run_in
from aios_hooks.guard.scene import Scene, is_within
from aios_hooks.guard.shell.call import UNKNOWN, quote
from aios_hooks.guard.shell.globs import matches
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.verdict import ASK, DENY, Verdict, listed
from aios_hooks.guard.worktree import CONFLICTED, IGNORED, TRACKED, UNSTAGED, UNTRACKED, Worktree, worktree_at

_RULE = "git-discard"


def check(git: GitCall, worktree: Worktree, scene: Scene) -> Verdict | None:
    options = Options(git.args, "-b -B -c -C -s -e --source --exclude --orphan --force-create --pathspec-from-file")
    operands = options.operands
    if git.verb == "reset":
        return _reset("".join(operands[:1]) or "HEAD", worktree, scene)
    if git.verb in ("checkout", "switch"):
        return _checkout(git, options, worktree, scene)
    if git.verb == "restore":
        kinds = TRACKED if options.has("-s --source -S --staged") else UNSTAGED
        return _changes(worktree, scene, kinds, git.cwd, operands)
    if git.verb == "clean":
        return _clean(git, options, worktree, scene)
    if git.verb == "rm":
        return _changes(worktree, scene, TRACKED, git.cwd, operands)
    if git.verb == "mv":
        return _move(git, operands, scene)
    if git.verb == "apply":
        undoes_diff = any(call.name == "git" and "diff" in call.args for call in git.call.stdin.calls)
        return _changes(worktree, scene, UNSTAGED) if undoes_diff else None
    if git.verb == "checkout-index":
        return _changes(worktree, scene, UNSTAGED, git.cwd, operands)
    if git.verb == "worktree":
        return _remove_worktree(git, operands[1:], worktree, scene)
    if git.verb == "submodule":
        return _submodule(git, worktree, scene)
    return _changes(worktree, scene, TRACKED)


def _changes(
    worktree: Worktree, scene: Scene, kinds: str, cwd: str = "", pathspecs: list[str] | None = None
) -> Verdict | None:
    loss = Loss(scene)
    for path in worktree.unsaved(kinds, cwd, pathspecs):
        # Git leaves a submodule's own tree alone.
        if not os.path.lexists(os.path.join(path, ".git")):
            loss.add_entry(path, TRACKED, path)
    at_stake = loss.work[0] if len(loss.work) == 1 and pathspecs else worktree.root
    verdict = verdict_on(loss, _RULE, "This would discard", at_stake)
    if verdict:
        verdict.instead = verdict.instead.replace(" --include-untracked", "", 1)
    return verdict


def _move(git: GitCall, operands: list[str], scene: Scene) -> Verdict | None:
    if len(operands) < 2:
        return None
    target = os.path.realpath(os.path.join(git.cwd, operands[-1]))
    return check_change(Change(REPLACE, target), git.call, scene)


def _reset(target: str, worktree: Worktree, scene: Scene) -> Verdict | None:
    if target not in ("HEAD", "@"):
        scene.committed.clear()  # a commit made a moment ago is dropped with the rest
    if verdict := _changes(worktree, scene, TRACKED):
        return verdict
    if UNKNOWN in target:
        return Verdict(ASK, _RULE, "There is no telling which commits this would drop.", "git log -5", unsure=True)
    if target in ("HEAD", "@") or (commit := worktree.commit(target)) is None:
        return None
    return _overwritten(commit, worktree, scene) or moved_branch(worktree.branch(), commit, worktree, scene)


def _overwritten(commit: str, worktree: Worktree, scene: Scene) -> Verdict | None:
    """Untracked files that the commit has too."""
    untracked = worktree.unsaved(UNTRACKED)
    if not untracked:
        return None
    loss = Loss(scene)
    for name in worktree.lines("diff", "-z", "--name-only", "--no-renames", "--diff-filter=A", "HEAD", commit, "--"):
        path = os.path.join(worktree.root, name)
        if any(is_within(path, entry) for entry in untracked):
            loss.add(path)
    return verdict_on(loss, _RULE, "This would overwrite", worktree.root)


def moved_branch(branch: str, commit: str, worktree: Worktree, scene: Scene) -> Verdict | None:
    """The verdict on pointing `branch` (or a detached HEAD) at `commit`."""
    tip = worktree.commit(f"refs/heads/{branch}" if branch else "HEAD")
    lost = worktree.only_in(tip, f"refs/heads/{branch}", kept=commit) if tip else []
    if not lost or ("keep HEAD" in scene.git_steps and branch == worktree.branch()):
        return None
    git = "git" if worktree.root == scene.cwd else f"git -C {quote(worktree.root)}"
    reason = f"This would drop commits that no other branch or remote has: {listed(lost)}. Keep them on a branch first."
    return Verdict(DENY, "git-history", reason, f"{git} branch backup/{lost[0].split()[0]} {lost[0].split()[0]}")


def _checkout(git: GitCall, options: Options, worktree: Worktree, scene: Scene) -> Verdict | None:
    operands = options.operands
    forced = options.has("-f --force --discard-changes")
    if branch := options.value("-B -C --force-create"):
        start = worktree.commit("".join(operands[:1]) or "HEAD")
        if forced and (verdict := _changes(worktree, scene, TRACKED)):
            return verdict
        return moved_branch(branch, start, worktree, scene) if start else None
    if options.dashes is not None:
        source, paths = operands[: options.dashes], operands[options.dashes :]
    elif git.verb == "switch" or options.has("-b") or (operands and worktree.commit(operands[0])):
        source, paths = operands[:1], operands[1:]
    else:
        source, paths = [], operands
    is_path = bool(source) or any(
        path[:1] == ":" or "*" in path or os.path.lexists(f"{git.cwd}/{path}") for path in paths
    )
    if forced and not (paths and is_path):
        return _changes(worktree, scene, TRACKED + CONFLICTED)
    if paths or options.has("--pathspec-from-file"):
        return _changes(worktree, scene, TRACKED if source else UNSTAGED, git.cwd, paths)
    return None


def _clean(git: GitCall, options: Options, worktree: Worktree, scene: Scene) -> Verdict | None:
    kinds = [UNTRACKED]
    if options.has("-X"):
        kinds = [IGNORED]
    elif options.has("-x"):
        kinds = [UNTRACKED, IGNORED]
    spared = [pattern.strip("/") for pattern in options.values("-e --exclude")]
    loss = Loss(scene)
    for kind in kinds:
        for path in worktree.unsaved(kind, git.cwd, options.operands or ["."]):
            names = (os.path.basename(path), os.path.relpath(path, worktree.root))
            if os.path.isdir(path) and not (options.has("-d") or options.operands):
                continue
            if not any(matches(pattern, name) for pattern in spared for name in names):
                loss.add_entry(path, kind, path)
    return verdict_on(loss, _RULE, "This would delete", worktree.root)


def _remove_worktree(git: GitCall, names: list[str], worktree: Worktree, scene: Scene) -> Verdict | None:
    known = [line[9:] for line in worktree.lines("worktree", "list", "--porcelain") if line.startswith("worktree ")]
    for name in names:
        for path in map(os.path.realpath, known):
            if path == os.path.realpath(os.path.join(git.cwd, name)) or path.endswith("/" + name):
                loss = Loss(scene)
                loss.add(path)
                return verdict_on(loss, _RULE, "This would delete", path)
    return None


def _submodule(git: GitCall, worktree: Worktree, scene: Scene) -> Verdict | None:
    entries = worktree.lines("ls-files", "-z", "--stage") if os.path.exists(f"{worktree.root}/.gitmodules") else []
    paths = [os.path.join(worktree.root, entry.partition("\t")[2]) for entry in entries if entry.startswith("160000")]
    paths = [path for path in paths if os.path.lexists(os.path.join(path, ".git"))]
    if "foreach" in git.args:
        script = " ".join(Options(git.args[git.args.index("foreach") + 1 :], leading=True).operands)
        # With no submodule in sight, an earlier step may yet bring some: judge the script by this repo.
        verdicts = (run_in(path, script, scene) for path in paths or [worktree.root])
    else:
        verdicts = (_changes(worktree_at(path, scene), scene, TRACKED) for path in paths)
    return next(filter(None, verdicts), None)
