"""The versions of a checkout's files, on disk and in git. Each is read once."""

import os
import time

from aios_hooks.repo.git import GitUnavailableError, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.anchors.symbols.document import Document

_GIT_SECONDS = 20.0
_MAX_WALKED = 20_000
_MAX_KEPT = 64


class OutOfTimeError(Exception):
    """The deadline passed before the answer was known."""


def path_within(root: str, written: str) -> str | None:
    """The path from the root, with links followed, or None if it leads out."""
    if "\0" in written:
        return None
    real_root = os.path.realpath(root)
    path = os.path.relpath(os.path.realpath(os.path.join(real_root, written)), real_root)
    return None if path.split("/")[0] in ("..", ".git") else path


class Versions:
    __slots__ = ("_answers", "_deadline", "_documents", "root")

    def __init__(self, root: str, deadline: float = float("inf")) -> None:
        self.root = root
        self._deadline = deadline
        self._answers: dict[tuple[str, ...], str | None] = {}
        self._documents: dict[tuple[str, str], Document | None] = {}

    def ask(self, *args: str) -> str | None:
        """Git's answer, or None when it has none, as in a folder without git."""
        if args not in self._answers:
            self._answers[args] = self._run(*args)
        return self._answers[args]

    def paths(self, *args: str) -> list[str]:
        return (self.ask(*args) or "").split("\0")[:-1]

    def head(self) -> str:
        return (self.ask("rev-parse", "--verify", "-q", "--short=10", "HEAD") or "").strip()

    def tracked(self) -> list[str]:
        """The files that git tracks, or where it tracks none, the files that are there."""
        if files := self.paths("ls-files", "-z"):
            return files
        if ("walk",) not in self._answers:
            for folder, folders, names in os.walk(self.root):
                folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
                files += [os.path.relpath(os.path.join(folder, name), self.root) for name in sorted(names)]
                if len(files) > _MAX_WALKED:
                    break
            self._answers["walk",] = "".join(path + "\0" for path in files)
        return self.paths("walk")

    def read(self, path: str, checkout: str = "") -> bytes | None:
        """A regular file's bytes. Anchors come from notes that anyone may edit, so none is followed out of the repo."""
        from aios_hooks.anchors.symbols.document import MAX_BYTES

        self._time_left()
        full = os.path.join(checkout or self.root, path)
        if path_within(checkout or self.root, path) is None or not os.path.isfile(full):
            return None
        try:
            with open(full, "rb") as file:
                return file.read(MAX_BYTES)
        except OSError:
            return None

    def on_disk(self, path: str, checkout: str = "") -> "Document | None":
        root = checkout or self.root
        if (root, path) not in self._documents:
            is_folder = path_within(root, path) is not None and os.path.isdir(os.path.join(root, path))
            self._keep(root, path, self.read(path, root), is_folder)
        return self._documents[root, path]

    def at(self, commit: str, path: str) -> "Document | None":
        if (commit, path) not in self._documents:
            name = f"{commit}:./{path}"
            text = self._run("cat-file", "blob", name)
            is_folder = text is None and self._run("cat-file", "-t", name) == "tree\n"
            self._keep(commit, path, None if text is None else text.encode("utf-8", "surrogateescape"), is_folder)
        return self._documents[commit, path]

    def _keep(self, where: str, path: str, data: bytes | None, is_folder: bool) -> None:
        from aios_hooks.anchors.symbols.document import Document

        if len(self._documents) >= _MAX_KEPT:
            del self._documents[next(iter(self._documents))]
        self._documents[where, path] = Document(path, data) if data is not None or is_folder else None

    def _run(self, *args: str) -> str | None:
        try:
            return git(self.root, "--literal-pathspecs", *args, timeout=min(self._time_left(), _GIT_SECONDS))
        except GitUnavailableError:
            self._time_left()
            return None

    def _time_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise OutOfTimeError
        return left
