"""Pushes that take commits away from a remote."""

from aios_hooks.guard.git_call import GitCall
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import UNKNOWN, quote
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.verdict import ASK, DENY, Verdict, listed
from aios_hooks.guard.worktree import Worktree

_RULE = "git-push"
_SHARED = ("main", "master", "trunk", "develop", "production", "prod", "staging", "release")


def check(git: GitCall, worktree: Worktree | None, scene: Scene) -> Verdict | None:
    options = Options(git.args, "-o --push-option --repo")
    if options.has("-n --dry-run"):
        return None
    if options.has("--mirror --prune"):
        reason = "This would delete or overwrite every branch of the remote that differs from this repo."
        return Verdict(ASK, _RULE, reason, "git push --dry-run --mirror")
    if worktree is None or UNKNOWN in "".join(git.args):
        if options.has("--force-with-lease") and not options.has("-f --force -d --delete"):
            return None
        reason = "There is no telling what this push would take from the remote."
        return Verdict(ASK, _RULE, reason, "git push --dry-run", unsure=True)
    remote, *specs = options.operands or ["origin"]
    for spec in specs or ["HEAD"]:
        source, colon, target = spec.removeprefix("+").partition(":")
        target = (target if colon else source).removeprefix("refs/heads/")
        target = worktree.branch() if target in ("HEAD", "@") else target
        if options.has("-d --delete") or not source:
            verdict = _deleted(remote, target, worktree)
        elif options.has("-f --force") or spec.startswith("+"):
            verdict = _forced(remote, source, target, worktree)
        else:
            verdict = _leased(remote, source, target, worktree) if options.has("--force-with-lease") else None
        if verdict:
            return verdict
    return None


def _dropped(remote: str, source: str, target: str, worktree: Worktree) -> list[str]:
    theirs, ours = worktree.commit(f"refs/remotes/{remote}/{target}"), worktree.commit(source)
    return worktree.lines("log", "--format=%H %s", "-n100", f"{ours}..{theirs}", "--") if theirs and ours else []


def _short(commits: list[str]) -> str:
    return listed([commit[:7] + " " + commit.partition(" ")[2] for commit in commits])


def _forced(remote: str, source: str, target: str, worktree: Worktree) -> Verdict:
    if verdict := _leased(remote, source, target, worktree):
        return verdict
    dropped = _dropped(remote, source, target, worktree)
    known = f"{_short(dropped)} and " if dropped else ""
    reason = f"A forced push would drop {known}whatever others have pushed to {target} since the last fetch."
    if target in _SHARED:
        return Verdict(ASK, _RULE, reason, f"git pull --rebase {quote(remote)} {quote(target)}")
    spec = target if source in (target, "HEAD") and target else f"{source}:{target}"
    return Verdict(DENY, _RULE, reason, f"git push --force-with-lease {quote(remote)} {quote(spec)}")


def _leased(remote: str, source: str, target: str, worktree: Worktree) -> Verdict | None:
    """A lease may replace commits that this branch once had, as after an amend or a rebase, and no others."""
    dropped = _dropped(remote, source, target, worktree)
    if not dropped:
        return None
    theirs = dropped[0].partition(" ")[0]
    local = f"refs/heads/{worktree.branch() if source in ('HEAD', '@') else source}"
    past_tips = (worktree.ask("log", "-g", "--format=%H", "-n200", local, "--") or "").split()
    never_had = not past_tips or worktree.lines("rev-list", "-n1", theirs, "--not", *past_tips, "--")
    only_removes = target in _SHARED and not worktree.lines("rev-list", "-n1", f"{theirs}..{worktree.commit(source)}")
    if not (never_had or only_removes):
        return None
    reason = f"This would drop commits from {remote}/{target}: {_short(dropped)}."
    return Verdict(ASK, _RULE, reason, f"git pull --rebase {quote(remote)} {quote(target)}")


def _deleted(remote: str, branch: str, worktree: Worktree) -> Verdict | None:
    ref = f"refs/remotes/{remote}/{branch}"
    tip = worktree.commit(ref) or worktree.commit(f"refs/heads/{branch}")
    lost = worktree.only_in(tip, ref, f"refs/heads/{branch}") if tip else []
    if tip and not lost and branch.partition("/")[0] not in _SHARED:
        return None
    held = f" Only that branch has {listed(lost)}." if lost else ""
    return Verdict(ASK, _RULE, f"This would delete {branch} from {remote}.{held}", f"git ls-remote {quote(remote)}")
