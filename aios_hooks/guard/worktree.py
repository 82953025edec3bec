"""What git knows about one working tree. Each question is read-only, and the status is asked for once."""

import os

from aios_hooks.guard.scene import CannotTellError, Scene, is_within
from aios_hooks.repo.git import GitUnavailableError, git

# Kinds of work, one letter each, so that a set of them is a string.
STAGED, UNSTAGED, UNTRACKED, IGNORED, CONFLICTED = "s", "u", "?", "!", "c"
TRACKED = STAGED + UNSTAGED


class Worktree:
    def __init__(self, root: str, scene: Scene) -> None:
        self.root = root
        self._scene = scene
        self._status: list[tuple[str, str]] | None = None

    def ask(self, *args: str, cwd: str = "") -> str | None:
        """Git's answer, or None when it says no."""
        try:
            return git(cwd or self.root, "-c", "core.fsmonitor=false", *args, timeout=self._scene.seconds_left())
        except GitUnavailableError as error:
            raise CannotTellError(str(error)) from error

    def lines(self, *args: str, cwd: str = "") -> list[str]:
        answer = self.ask(*args, cwd=cwd)
        if answer is None:
            raise CannotTellError(f"`git {args[0]}` failed in {self.root}")
        return [line for line in answer.split("\0" if "-z" in args else "\n") if line]

    def commit(self, name: str) -> str | None:
        if self._scene.branch and name.startswith("HEAD"):
            name = self._scene.branch + name.removeprefix("HEAD")
        answer = self.ask("rev-parse", "-q", "--verify", "--end-of-options", name + "^{commit}")
        return answer.strip() if answer else None

    def branch(self) -> str:
        return self._scene.branch or (self.ask("symbolic-ref", "-q", "--short", "HEAD") or "").strip()

    def only_in(self, commit: str, *dropped_refs: str, kept: str = "") -> list[str]:
        """The commits of `commit` that no branch or tag would hold once `dropped_refs` are gone."""
        others = [
            *(f"--exclude={ref}" for ref in (*dropped_refs, "refs/stash", "refs/remotes/*/HEAD")),
            "--glob=refs/*",
        ]
        return self.lines("log", "--format=%h %s", "-n100", commit, "--not", *others, *filter(None, [kept]), "--")

    def status(self, cwd: str = "", pathspecs: list[str] | None = None) -> list[tuple[str, str]]:
        """Each path that differs from HEAD, with its kinds. A folder with nothing tracked in it is one entry."""
        if not pathspecs and self._status is not None:
            return self._status
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored=matching")
        lines = self.lines("status", *options, "--", *(pathspecs or []), cwd=cwd)
        entries = [(os.path.join(self.root, line[3:].rstrip("/")), _kinds(line[:2])) for line in lines]
        if not pathspecs:
            self._status = entries
        return entries

    def unsaved(self, kinds: str, cwd: str = "", pathspecs: list[str] | None = None) -> list[str]:
        """The paths with work of these kinds that no earlier step of the command puts away."""
        put_away = self._scene.stashed + self._scene.committed
        steps = self._scene.git_steps
        kinds += STAGED if UNSTAGED in kinds and "unstage" in steps else ""
        kinds += UNTRACKED if STAGED in kinds and any(step.startswith("add su?") for step in steps) else ""
        paths = []
        for path, found in self.status(cwd, pathspecs):
            saved = "".join(saved_kinds for folder, saved_kinds in put_away if is_within(path, folder))
            if any(kind in kinds and kind not in saved for kind in found):
                paths.append(path)
        return paths


def worktree_at(root: str, scene: Scene) -> Worktree:
    if root not in scene.worktrees:
        scene.worktrees[root] = Worktree(root, scene)
    return scene.worktrees[root]


def _kinds(code: str) -> str:
    if code in ("??", "!!"):
        return code[0]
    if "U" in code or code in ("AA", "DD"):
        return CONFLICTED
    # A deleted file holds no work: HEAD still has it.
    return STAGED * (code[0] not in " D") + UNSTAGED * (code[1] not in " D")
