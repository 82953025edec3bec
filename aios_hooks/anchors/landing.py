"""Whether the code that an anchor pinned has ever reached this checkout's history.

Asked only when the code here differs, to tell "it has changed since" from "it has not arrived yet".
"""

import os

from aios_hooks.anchors.versions import Versions
from aios_hooks.formats.anchor import Anchor

_MAX_VERSIONS = 30
_MAX_BRANCHES = 5
_MAX_FILES = 200
_PATCH = ("-U0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames")


def why_unmerged(versions: Versions, anchor: Anchor) -> str | None:
    """Where the pinned code is waiting, or None if it has landed."""
    if not anchor.commit or not versions.head():
        return None
    commit = (versions.ask("rev-parse", "--verify", "-q", anchor.commit + "^{commit}") or "").strip()
    if not commit:
        if versions.ask("rev-parse", "--is-shallow-repository") == "true\n" or _version_in(versions, anchor, "HEAD"):
            return None
        return f"commit {anchor.commit} is not in this clone"
    if _base(versions, commit) != commit and (reason := _why_commit_waits(versions, anchor, commit)):
        return reason
    return _why_edit_waits(versions, anchor, commit)


def _why_edit_waits(versions: Versions, anchor: Anchor, commit: str) -> str | None:
    """Where an edit is waiting that was uncommitted when pinned: it may be on a branch made after `commit`."""
    elsewhere = ("--branches", "--remotes", "--not", "HEAD")
    checkouts = _other_checkouts(versions)
    if not (checkouts or _commits(versions, anchor.path, *elsewhere)) or _holds(versions, anchor, commit):
        return None
    if later := _version_in(versions, anchor, *elsewhere):
        return _why_commit_waits(versions, anchor, later)
    for checkout in checkouts:
        document = versions.on_disk(anchor.path, checkout)
        if document and document.holds(anchor.symbol, anchor.fingerprint):
            return None if _version_in(versions, anchor, f"{commit}..HEAD") else f"in the worktree {checkout}"
    return None


def _why_commit_waits(versions: Versions, anchor: Anchor, commit: str) -> str | None:
    base = _base(versions, commit)
    if not base:
        return None if _version_in(versions, anchor, "HEAD") else f"commit {commit[:10]} shares no history with HEAD"
    if _holds(versions, anchor, base) or _version_in(versions, anchor, f"{base}..HEAD"):
        return None
    listed = versions.ask("for-each-ref", "--format=%(refname)", "--contains", commit, "refs/heads", "refs/remotes")
    branches = (listed or "").split()[:_MAX_BRANCHES]
    if any(_was_applied(versions, tip, anchor.path) for tip in branches):
        return None
    if branches:
        committed = _holds(versions, anchor, commit)
        if committed and _was_applied(versions, commit, anchor.path):
            return None
        return "on the branch " + branches[0].split("/", 2)[2]
    # The branch is gone: dropped if the code here is as it was when the branch began, and otherwise squashed.
    before, now = (
        document.fingerprint(anchor.symbol) if document else None
        for document in (versions.at(base, anchor.path), versions.on_disk(anchor.path))
    )
    if before != now or _was_applied(versions, commit, anchor.path):
        return None
    return f"commit {commit[:10]} is on no branch"


def _was_applied(versions: Versions, tip: str, path: str) -> bool:
    """Whether HEAD's history made the same edits. Squashes and rebases keep a branch's lines, but not its commits."""
    base = _base(versions, tip)
    if not base:
        return False
    touched = versions.paths("diff", "--name-only", "-z", "--relative", "--no-renames", base, tip, "--")
    paths = [path] if path in touched else touched[:_MAX_FILES]
    if not paths:
        return False
    edits = _edited_lines(versions.ask("diff", *_PATCH, base, tip, "--", *paths))
    # A line that was only moved shows as added and removed, and another diff may not show it at all.
    wanted = {line for line in edits if ("-" if line[0] == "+" else "+") + line[1:] not in edits}
    made = _edited_lines(versions.ask("log", "-p", "--format=", *_PATCH, f"{base}..HEAD", "--", *paths))
    return bool(wanted) and wanted <= made


def _edited_lines(patch: str | None) -> set[str]:
    lines = (line for line in (patch or "").split("\n") if not line.startswith(("+++ ", "--- ")))
    return {line[0] + line[1:].strip() for line in lines if line.startswith(("+", "-")) and line[1:].strip()}


def _base(versions: Versions, commit: str) -> str:
    return (versions.ask("merge-base", commit, "HEAD") or "").strip()


def _commits(versions: Versions, path: str, *revisions: str) -> list[str]:
    return (versions.ask("rev-list", f"--max-count={_MAX_VERSIONS}", *revisions, "--", path) or "").split()


def _version_in(versions: Versions, anchor: Anchor, *revisions: str) -> str | None:
    """A commit among these that holds the pinned code."""
    commits = reversed(_commits(versions, anchor.path, *revisions))
    return next((commit for commit in commits if _holds(versions, anchor, commit)), None)


def _holds(versions: Versions, anchor: Anchor, commit: str) -> bool:
    document = versions.at(commit, anchor.path)
    return document is not None and document.holds(anchor.symbol, anchor.fingerprint)


def _other_checkouts(versions: Versions) -> list[str]:
    lines = (versions.ask("worktree", "list", "--porcelain") or "").split("\n")
    checkouts = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
    if len(checkouts) < 2:
        return []
    return [checkout for checkout in checkouts if os.path.realpath(checkout) != os.path.realpath(versions.root)]
