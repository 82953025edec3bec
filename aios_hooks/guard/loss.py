"""What deleting a path would destroy for good."""

import os

from aios_hooks.guard.file_kinds import is_generated, is_output_folder, is_precious, is_scratch
from aios_hooks.guard.places import is_temporary, repo_root
from aios_hooks.guard.scene import Scene, is_within
from aios_hooks.guard.worktree import CONFLICTED, IGNORED, TRACKED, UNTRACKED, worktree_at

# Output lies at the top of a repo or a package. A new `src/build/` is source.
_TOPS = (".git", "package.json", "pyproject.toml", "Cargo.toml", "pom.xml", "build.gradle", "Makefile", "go.mod")
_ENOUGH = 50
_MAX_FOLDERS = 300


class Loss:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.work: list[str] = []  # changes that a stash would save
        self.precious: list[str] = []  # secrets and databases that git ignores
        self.doubtful: list[str] = []  # git has no copy, and nothing says that they can be made again
        self.history: list[str] = []  # commits and stashes that exist in one repo only

    def __bool__(self) -> bool:
        return bool(self.work or self.precious or self.doubtful or self.history)

    def add(self, path: str) -> None:
        """Count all that lies at or below `path`."""
        if not os.path.lexists(path) or os.path.islink(path) or self._is_safe(path):
            return
        root = repo_root(path)
        if root and is_within(root, self.scene.home) and is_temporary(path, self.scene):
            return  # a cache that holds a clone, or a cache inside a HOME that is itself a repo
        if root is None:
            self._add_outside(path)
            return
        if any(is_generated(name) for name in path[len(root) :].split("/")) and not os.path.isfile(path):
            return
        worktree = worktree_at(root, self.scene)
        for kinds in (TRACKED + CONFLICTED, UNTRACKED, IGNORED):
            for entry in worktree.unsaved(kinds):
                if is_within(entry, path) or is_within(path, entry):
                    self.add_entry(entry, kinds, max(entry, path, key=len))
        if root == path:
            self.add_history(root)

    def add_entry(self, entry: str, kinds: str, path: str) -> None:
        """Count `path`, which is git's status entry or lies inside it."""
        if kinds not in (UNTRACKED, IGNORED):
            self.work += [] if self._is_safe(path) or is_generated(os.path.basename(path)) else [path]
            return
        names = path[len(os.path.dirname(entry)) + 1 :].split("/")
        if any(map(is_generated, names)):
            return
        is_output = os.path.isdir(entry) and is_output_folder(names[0], kinds == IGNORED)
        is_output &= kinds == IGNORED or any(os.path.lexists(f"{os.path.dirname(entry)}/{name}") for name in _TOPS)
        for file in self._files(path, deep=not is_output):
            if is_precious(file):
                (self.precious if kinds == IGNORED else self.work).append(file)
            elif not (is_output or is_scratch(os.path.basename(file)) or _is_program(file)):
                (self.doubtful if kinds == IGNORED else self.work).append(file)

    def add_history(self, root: str) -> None:
        if not os.path.isdir(os.path.join(root, ".git")):
            return  # a linked worktree or a submodule keeps its commits elsewhere
        worktree = worktree_at(root, self.scene)
        self.history += worktree.lines("log", "--format=commit %h %s", "-n100", "--branches", "--not", "--remotes")
        self.history += worktree.lines("stash", "list", "--format=%gd")
        if any(is_within(folder, root) for folder, _ in self.scene.stashed + self.scene.committed):
            self.history.append("what this command stashes or commits")

    def _add_outside(self, path: str) -> None:
        temporary = is_temporary(path, self.scene)
        if not any(map(is_generated, path.split("/"))):
            files = self._files(path, deep=not temporary)
            self.doubtful += [] if temporary else files

    def _files(self, path: str, deep: bool) -> list[str]:
        """Files with content, leaving out what tools generate. A repo met on the way is counted as a repo."""
        files: list[str] = []
        level, folders = [path], 0
        for _ in range(100 if deep else 3):
            below: list[str] = []
            for item in level:
                if os.path.islink(item) or is_generated(os.path.basename(item)) or self._is_safe(item):
                    continue
                if not os.path.isdir(item):
                    files += [item] if os.path.isfile(item) and os.path.getsize(item) else []
                elif os.path.lexists(os.path.join(item, ".git")):
                    self.add(item)
                elif (folders := folders + 1) <= _MAX_FOLDERS:
                    below += _children(item)
                elif deep:
                    files.append(item)
            level = below[:5000]
            if not level or (deep and len(files) > _ENOUGH and not all(is_scratch(file) for file in files)):
                break
        return files

    def _is_safe(self, path: str) -> bool:
        """Whether an earlier step of the command copies it, or a snapshot has it and it is the agent's own."""
        return path in self.scene.expendable.own_work or any(is_within(path, source) for source in self.scene.copies)


def _children(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    return [] if "pyvenv.cfg" in names or "CACHEDIR.TAG" in names else [os.path.join(folder, name) for name in names]


def _is_program(path: str) -> bool:
    """A compiled executable."""
    try:
        with open(path, "rb") as file:
            return file.read(4) in (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
    except OSError:
        return False
