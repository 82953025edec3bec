"""Git commands that drop commits or stashes, or the means of getting them back."""

from aios_hooks.guard.git_call import GitCall
from aios_hooks.guard.rules.git_discard import moved_branch
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import quote
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.verdict import ASK, Verdict, listed
from aios_hooks.guard.worktree import Worktree

_RULE = "git-history"


def check(git: GitCall, worktree: Worktree, scene: Scene) -> Verdict | None:
    options = Options(git.args, "-m" if git.verb == "update-ref" else "")
    operands = options.operands
    if git.verb == "branch":
        return _branch(options, worktree, scene)
    if git.verb == "stash":
        return _stash(operands, worktree, scene)
    if git.verb == "update-ref":
        ref = "".join(operands[:1])
        if ref == "refs/stash":
            return _stash(["clear"], worktree, scene)
        if not ref.startswith("refs/heads/") and ref != "HEAD":
            return None
        branch = worktree.branch() if ref == "HEAD" else ref.removeprefix("refs/heads/")
        return _deleted([branch], worktree) if options.has("-d") else _moved([branch, *operands[1:]], worktree, scene)
    if git.verb in ("filter-branch", "filter-repo"):
        reason = f"`git {git.verb}` rewrites the whole history of this repo. Try it on a fresh clone first."
        return Verdict(ASK, _RULE, reason, 'git clone --no-local . "$(mktemp -d)"')
    reason = f"`git {git.verb}` would erase git's means of bringing back dropped commits and stashes."
    return Verdict(ASK, _RULE, reason, "git gc")


def _branch(options: Options, worktree: Worktree, scene: Scene) -> Verdict | None:
    operands = options.operands
    if options.has("-r --remotes") or not operands:
        return None
    if options.has("-d -D --delete"):
        return _deleted(operands, worktree)
    if options.has("-m -M -c -C --move --copy"):
        return _moved([operands[-1], *operands[:-1]], worktree, scene)
    return _moved(operands, worktree, scene)


def _moved(operands: list[str], worktree: Worktree, scene: Scene) -> Verdict | None:
    commit = worktree.commit([*operands, "HEAD"][1])
    return moved_branch(operands[0], commit, worktree, scene) if commit else None


def _deleted(branches: list[str], worktree: Worktree) -> Verdict | None:
    refs = [f"refs/heads/{branch}" for branch in branches]
    for branch, ref in zip(branches, refs, strict=True):
        tip = worktree.commit(ref)
        lost = worktree.only_in(tip, *refs) if tip else []
        if tip and lost and not _was_squashed(tip, worktree):
            reason = f"{branch} has commits that no other branch or remote has: {listed(lost)}."
            return Verdict(ASK, _RULE, reason, f"git branch -m {quote(branch)} {quote('archive/' + branch)}")
    return None


def _was_squashed(tip: str, worktree: Worktree) -> bool:
    """Whether HEAD already has every file that the branch changed, as the branch left it."""
    changed = worktree.ask("diff", "-z", "--name-only", "--no-renames", f"HEAD...{tip}", "--")
    differing = worktree.ask("diff", "-z", "--name-only", "--no-renames", "HEAD", tip, "--")
    if not changed or differing is None:
        return False
    return not set(changed.split("\0")[:-1]) & set(differing.split("\0"))


def _stash(operands: list[str], worktree: Worktree, scene: Scene) -> Verdict | None:
    steps = [step for step in scene.git_steps if step.startswith("stash ")][:-1]
    if operands[0] == "drop" and steps[-1:] == ["stash apply"]:
        return None
    stashes = worktree.lines("stash", "list", "--format=%gd %s")
    if operands[0] == "drop":
        number = "".join(character for character in "".join(operands[1:2]) if character.isdecimal()) or "0"
        stashes = [line for line in stashes if line.startswith(f"stash@{{{number}}} ")]
        if stashes and _is_applied(f"stash@{{{number}}}", worktree):
            stashes = []
    if scene.stashed and worktree.status():
        stashes = ["the stash that this command makes"]
    if not stashes:
        return None
    return Verdict(ASK, _RULE, f"This would drop stashed work: {listed(stashes)}.", "git stash list --stat")


def _is_applied(name: str, worktree: Worktree) -> bool:
    """Whether the working tree has every change of the stash, whatever has been done there since."""
    stash = worktree.commit(name)  # git would read all of `@{0}^3^{commit}` as a date if there is no third parent
    if not stash:
        return False
    if worktree.commit(stash + "^3") and not _has_untracked_files(stash + "^3", worktree):
        return False
    stashed = _changed_lines(worktree, stash + "^", stash)
    undone = _changed_lines(worktree, "-R", stash)
    return not stashed & undone


def _changed_lines(worktree: Worktree, *revisions: str) -> set[tuple[str, str]]:
    """Each added or removed line of a diff, with its file. A binary file, or a change of mode, counts as one line."""
    options = ("-U0", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--no-prefix")
    changed, header = set(), ""
    for line in worktree.lines("diff", *options, *revisions, "--"):
        if line.startswith("diff --git "):
            header = line
        elif line.startswith(("Binary files ", "new mode ", "new file ", "deleted file ")):
            changed.add((header, line[:8]))
        elif line[0] in "+-" and not line.startswith(("+++ ", "--- ")):
            changed.add((header, line))
    return changed


def _has_untracked_files(commit: str, worktree: Worktree) -> bool:
    entries = [entry.partition("\t") for entry in worktree.lines("ls-tree", "-r", "-z", commit)]
    blobs = [fields.split()[2] for fields, _, _ in entries]
    names = [name for _, _, name in entries]
    return not names or (worktree.ask("hash-object", "--", *names) or "").split() == blobs
