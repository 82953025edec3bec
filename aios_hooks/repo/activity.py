"""What was done in a checkout: commits made in it, and work not yet committed."""

import os
import time

from aios_hooks.repo.git import Call, git

# The reflog tells a commit made here from one that a pull or a rebase only brought along.
_MADE_HERE = ("commit:", "commit (initial)", "commit (amend)", "commit (cherry-pick)", "revert:", "cherry-pick:")
_REFLOG = ("log", "--walk-reflogs", "-z", "--date=unix", "--format=%gd %H%x1f%gs%x1f%h%x1f%s%x1f%b")
_STATUS = ("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "-z")
_NUMSTAT = ("--literal-pathspecs", "diff-index", "--numstat", "-z", "--no-ext-diff", "--no-textconv", "HEAD", "--")
_WIRING = (".claude/", ".codex/", ".gemini/", ".github/hooks/", ".opencode/", ".cursor/")


class Commit:
    __slots__ = ("body", "sha", "subject")

    def __init__(self, sha: str, subject: str, body: str) -> None:
        self.sha, self.subject = sha, subject
        self.body = "\n".join(line for line in body.splitlines() if not _is_trailer(line)).strip()


class Activity:
    """`mark` is the reflog's newest entry: give it to the next look, to get only what came after."""

    def __init__(self, root: str, mark: str | None, timeout: float) -> None:
        calls = [Call(root, *_REFLOG, "-n", "20", "HEAD", "--", timeout=timeout), Call(root, *_STATUS, timeout=timeout)]
        reflog, status = (call.output() or "" for call in calls)
        entries = _reflog_entries(reflog)
        if len(entries) == 20 and all(entry[0] != mark for entry in entries):
            entries = _reflog_entries(git(root, *_REFLOG, "-n", "500", "HEAD", "--", timeout=timeout) or "")
        self.mark = entries[0][0] if entries else ""
        self.commits = _commits_after(entries, mark)
        self.branch, self.new_files, changed = _read_status(status)
        # Naming the files spares git a second look at the whole tree.
        named = changed if len(changed) <= 200 else []
        numstat = (git(root, *_NUMSTAT, *named, timeout=timeout) or "") if changed else ""
        rows = (row.split("\t", 2) for row in numstat.split("\0") if row)
        self.changes = [(path, added, removed) for added, removed, path in rows if not path.startswith(_WIRING)]
        if ".github/" in self.new_files and _holds_only_hooks(f"{root}/.github"):
            self.new_files.remove(".github/")  # git names only the top of a new folder


def current_mark(root: str) -> str:
    return (git(root, *_REFLOG, "-n", "1", "HEAD", "--", timeout=2) or "").partition("\x1f")[0]


def _reflog_entries(output: str) -> list[list[str]]:
    return [fields for entry in output.split("\0") if len(fields := entry.split("\x1f", 4)) == 5]


def _commits_after(entries: list[list[str]], mark: str | None) -> list[Commit]:
    marks = [entry[0] for entry in entries]
    if mark in marks:
        entries = entries[: marks.index(mark)]
    elif mark != "":  # no earlier look, or the mark has expired: the last hour is the best guess
        oldest = _seconds(mark) if mark else time.time() - 3600
        entries = [entry for entry in entries if _seconds(entry[0]) >= oldest]
    commits: list[Commit] = []
    follows_commit = False
    for _, action, sha, subject, body in reversed(entries):
        if follows_commit and action.startswith("commit (amend)"):
            commits.pop()
        if follows_commit := action.startswith(_MADE_HERE):
            commits.append(Commit(sha, subject, body))
    return commits


def _seconds(mark: str) -> int:
    return int(mark.partition("{")[2].partition("}")[0])


def _read_status(output: str) -> tuple[str, list[str], list[str]]:
    """The branch, the new files, and the tracked files that differ from HEAD."""
    branch, head, new, changed = "", "", [], []
    for row in output.split("\0"):
        if row.startswith("# branch.oid "):
            head = row[13:20]
        elif row.startswith("# branch.head "):
            branch = f"detached {head}" if row[14:] == "(detached)" else row[14:]
        elif row.startswith("? "):
            new.append(row[2:])
        elif row.startswith(("1 ", "u ")):
            changed.append(row.split(" ", 8 if row[0] == "1" else 10)[-1])
            if row.startswith("1 A"):
                new.append(changed[-1])
    return branch, [path for path in new if not path.startswith(_WIRING)], changed


def _holds_only_hooks(folder: str) -> bool:
    try:
        return os.listdir(folder) == ["hooks"]
    except OSError:
        return False


def _is_trailer(line: str) -> bool:
    key, colon, _ = line.partition(": ")
    return bool(colon and "-" in key and " " not in key) or "Generated with [" in line
