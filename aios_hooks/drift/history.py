"""What git knows of a checkout's past: which paths died, when, and where they went.

Only first parents are followed, so what lived and died on a side branch never existed.
"""

import os
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from aios_hooks.anchors.versions import Versions
from aios_hooks.drift.path_set import PathSet
from aios_hooks.errors import UsageError
from aios_hooks.formats.text import decode_loosely

# Listing every deletion costs about 0.3 ms a commit. Older history is asked only about paths that are written in full.
_RECENT_COMMITS = 1500
_MAX_MOVES = 8


@dataclass(frozen=True)
class Death:
    path: str
    last_alive: str  # a commit that still has it
    commit: str  # the one that removed it; empty when the checkout itself is the first to lack it


class History:
    def __init__(self, checkout: str, base: str = "") -> None:
        """With `base`, only what has happened since that revision is of interest."""
        self.checkout = checkout
        self.git = Versions(checkout)
        self.base = self._fork_point(base) if base else ""
        self._old_deaths: list[Death] = []

    @cached_property
    def is_whole(self) -> bool:
        return self.git.ask("rev-parse", "--is-shallow-repository") == "false\n"

    @cached_property
    def files(self) -> list[str]:
        """The checkout's files, committed or not."""
        deleted = set(self.git.paths("ls-files", "-z", "--deleted"))
        listed = self.git.paths("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return [path for path in listed if path not in deleted]

    @cached_property
    def alive(self) -> PathSet:
        return PathSet(self.files)

    @cached_property
    def at_base(self) -> PathSet:
        return PathSet(self.git.paths("ls-tree", "-r", "-z", "--name-only", self.base))

    @cached_property
    def dead(self) -> PathSet:
        """Paths that were deleted at some time, the latest first. Some have come back since."""
        return PathSet(self._deaths)

    def look_further_back_for(self, paths: list[str]) -> None:
        """Look for the deaths of these paths in older history too. Call it before `dead` is read."""
        if paths and (horizon := self._commit_back(_RECENT_COMMITS)):
            self._old_deaths = self._deletions(horizon, "--", *paths)

    def last(self, commits: int) -> str:
        """That many commits up to HEAD, as a range for `git log`."""
        start = self._commit_back(commits)
        return f"{start}..HEAD" if start else "HEAD"

    def death_of(self, path: str) -> Death:
        """The death of a path in `dead`. A folder dies with its last file."""
        last_file = self._deaths[self.dead.first_file(path)]
        return Death(path, last_file.last_alive, last_file.commit)

    def new_place_of(self, path: str) -> str:
        """Where a dead file or folder is now; empty if git does not know."""
        for _ in range(_MAX_MOVES):
            path = self._renamed_to(self.death_of(path))
            if path in self.alive:
                return path
            if path not in self.dead:
                break
        return ""

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores the path, as a file or as a folder: a dead one may have been either."""
        return bool(self.git.ask("--no-literal-pathspecs", "check-ignore", "--no-index", "--", path, f"{path}/"))

    def changes(self, *selection: str) -> list[tuple[str, str]]:
        """The commit and the path of each change that these arguments of `git log` select, the latest first."""
        options = ("-z", "--first-parent", "-m", "--name-only", "--no-renames", "--format=%x01%H")
        changes = []
        for entry in (self.git.ask("log", *options, *selection) or "").split("\x01")[1:]:
            commit, _, paths = entry.partition("\0")
            changes += [(commit, path) for path in paths.lstrip("\n").split("\0") if path]
        return changes

    def text_at(self, commit: str, path: str) -> str:
        return self.git.ask("cat-file", "blob", f"{commit}:{path}") or ""

    def text_now(self, path: str) -> str:
        return decode_loosely(self.git.read(path) or b"")

    def _fork_point(self, revision: str) -> str:
        commit = self.git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        if not commit:
            raise UsageError(f"This clone has no revision {revision!r}. Fetch it, or give another --base.")
        # A shallow clone may have both ends, and nothing between them.
        return (self.git.ask("merge-base", commit.strip(), "HEAD") or commit).strip()

    def _commit_back(self, steps: int) -> str:
        """The commit that many steps before HEAD. Empty if history is shorter than that."""
        return (self.git.ask("rev-parse", "--verify", "--quiet", f"HEAD~{steps}") or "").strip()

    @cached_property
    def _deaths(self) -> dict[str, Death]:
        deaths = self._lost_since("HEAD")
        if self.base:
            deaths += self._lost_since(self.base)
        deaths += self._deletions(self.last(_RECENT_COMMITS))
        latest: dict[str, Death] = {}
        for death in deaths + self._old_deaths:
            latest.setdefault(death.path, death)
        return latest

    def _lost_since(self, commit: str) -> list[Death]:
        paths = self.git.paths("diff", "-z", "--name-only", "--no-renames", "--diff-filter=D", commit, "--")
        return [Death(path, commit, "") for path in paths]

    def _deletions(self, *selection: str) -> list[Death]:
        deletions = self.changes("--diff-filter=D", *selection)
        return [Death(path, f"{commit}^", commit) for commit, path in deletions]

    def _renamed_to(self, death: Death) -> str:
        """The path that a dead one was renamed to. A folder went where most of its files went."""
        ends = filter(None, (death.last_alive, death.commit))
        fields = self.git.paths("diff", "-z", "--name-status", "--find-renames", "--diff-filter=R", *ends, "--")
        renames = dict(zip(fields[1::3], fields[2::3], strict=True))
        if death.path in renames:
            return renames[death.path]
        votes: Counter[str] = Counter()
        for old, new in renames.items():
            ending = old.removeprefix(death.path)
            if ending != old and ending.startswith(os.sep) and new.endswith(ending):
                votes[new.removesuffix(ending)] += 1
        return votes.most_common(1)[0][0] if votes else ""
