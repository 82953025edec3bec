"""Listing what git could not bring back: modified, untracked and staged files, and ignored ones that may matter."""

import os

from aios_hooks.guard.file_kinds import is_generated, is_output_folder, is_precious, is_scratch
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.repo.git import GitUnavailableError, git

_GIT_SECONDS = 3.0
_MAX_NESTED_REPOS = 10
_MAX_IN_IGNORED_FOLDER = 200
_MAX_WITHOUT_GIT = 3000
_STATUS = ("status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}


class Unsaved:
    """Names are relative to `root`. With `only`, the listing is of those files alone."""

    def __init__(self, root: str, only: list[str] | None = None) -> None:
        self._root = root
        self._repos_left = _MAX_NESTED_REPOS
        self._is_generated: dict[str, bool] = {}  # for each folder of untracked files
        self.modified: list[str] = []
        self.untracked: list[str] = []
        self.ignored: list[str] = []
        self.staged: dict[str, tuple[str, int]] = {}  # the blob and mode of a version that only the index has
        self.too_wide: list[str] = []  # folders that were not listed
        if only is None:
            self._add_checkout()
        else:
            for name in only:
                self._add_file(name)

    def by_worth(self) -> list[str]:
        """Every file, in the order in which to save them while room and time last."""
        precious = {name for name in self.ignored if is_precious(name)}
        others = [name for name in self.ignored if name not in precious]
        return [*self.modified, *precious, *_small_folders_first(self.untracked), *others]

    def _add_checkout(self) -> None:
        if checkout_at(self._root):
            self._add_repo("")
        else:
            self.untracked += self._walk("", _MAX_WITHOUT_GIT)

    def _add_file(self, name: str) -> None:
        path = os.path.join(self._root, name)
        if not os.path.lexists(path):
            return
        folder = os.path.dirname(name)
        while folder not in ("", "/") and not os.path.exists(os.path.join(self._root, folder, ".git")):
            folder = os.path.dirname(folder)
        if os.path.isabs(name) or not os.path.exists(os.path.join(self._root, folder, ".git")):
            self.untracked.append(name)
            return
        prefix = folder + "/" if folder else ""
        # The true spelling may differ in letter case, on a disk that ignores it.
        entries = self._status(prefix, f":(literal,icase){name.removeprefix(prefix)}")
        if any(entry.startswith("!") for entry in entries):
            self.ignored.append(name)
        elif entries:
            self.modified.append(name)

    def _status(self, prefix: str, *pathspecs: str) -> list[str]:
        folder = f"{self._root}/{prefix}"
        answer = git(folder, "-c", "core.fsmonitor=false", *_STATUS, "--", *pathspecs, timeout=_GIT_SECONDS)
        if answer is None:
            raise GitUnavailableError("`git status` failed")
        return [entry for entry in answer.split("\0") if entry[:1] in _FIELDS_BEFORE_PATH]

    def _add_repo(self, prefix: str) -> None:
        for entry in self._status(prefix):
            *fields, name = entry.split(" ", _FIELDS_BEFORE_PATH[entry[0]])
            if entry[0] == "?":
                self._add_untracked(prefix + name)
            elif entry[0] == "!":
                self._add_ignored(prefix + name)
            else:
                self._add_tracked(prefix + name, fields)

    def _add_nested_repo(self, folder: str) -> None:
        self._repos_left -= 1
        if self._repos_left < 0:
            self.too_wide.append(folder)
            return
        try:
            self._add_repo(folder + "/")
        except GitUnavailableError:
            self._repos_left = 0  # one slow or broken repo must cost neither the snapshot nor more time
            self.too_wide.append(folder)

    def _add_tracked(self, name: str, fields: list[str]) -> None:
        kind, code, submodule = fields[:3]
        in_index, in_tree = code[0], code[1]
        if submodule.startswith("S"):
            if os.path.exists(f"{self._root}/{name}/.git"):
                self._add_nested_repo(name)
            return
        self.modified.append(name)
        if kind == "1" and in_index in "AMT" and in_tree != ".":
            self.staged[name] = (fields[7], int(fields[4], 8))

    def _add_untracked(self, name: str) -> None:
        folder = name.rpartition("/")[0]
        if folder not in self._is_generated:
            self._is_generated[folder] = any(map(is_generated, folder.split("/")))
        if self._is_generated[folder]:
            return
        if name.endswith("/"):  # git lists a folder only when it is a repo of its own
            self._add_nested_repo(name[:-1])
        else:
            self.untracked.append(name)

    def _add_ignored(self, name: str) -> None:
        last = os.path.basename(name.rstrip("/"))
        if is_scratch(last) and not is_precious(name):
            return
        if not name.endswith("/"):
            self.ignored.append(name)
        elif not is_output_folder(last, ignored=True):
            files = self._walk(name, _MAX_IN_IGNORED_FOLDER)
            self.ignored += [file for file in files if not is_scratch(os.path.basename(file))]

    def _walk(self, top: str, limit: int) -> list[str]:
        """The files below a folder, nearest first, until `limit` entries have been seen."""
        files: list[str] = []
        folders = [top]
        for index, folder in enumerate(folders):
            entries = _entries(f"{self._root}/{folder}", limit + 1)
            names = {entry.name for entry in entries}
            if folder and names & {".git", "pyvenv.cfg", "CACHEDIR.TAG"}:
                continue  # an ignored clone or worktree, an environment, or a cache
            limit -= len(entries)
            if limit < 0:
                self.too_wide += [each.rstrip("/") for each in folders[index:]]
                break
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    files.append(folder + entry.name)
                elif not is_generated(entry.name):
                    folders.append(f"{folder}{entry.name}/")
        return files


def _entries(folder: str, limit: int) -> "list[os.DirEntry[str]]":
    try:
        with os.scandir(folder) as entries:
            return [entry for _, entry in zip(range(limit), entries, strict=False)]
    except OSError:
        return []


def _small_folders_first(names: list[str]) -> list[str]:
    """A few new source files must not wait behind a folder of ten thousand downloads."""
    counts: dict[str, int] = {}
    for name in names:
        top = name.partition("/")[0]
        counts[top] = counts.get(top, 0) + 1
    return sorted(names, key=lambda name: counts[name.partition("/")[0]])
