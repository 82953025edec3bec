"""Running git from a hook, without the import of `subprocess`."""

import os
import select
import time

_KILL = 9
# What `git` needs to find its own config. Any other GIT_* may point at another repo or index.
_KEPT = ("GIT_CONFIG_", "GIT_EXEC_PATH")


class GitUnavailableError(Exception):
    """Git is missing or ran out of time, so the answer is unknown."""


class GitTimeoutError(GitUnavailableError):
    """Git ran out of time."""


class Call:
    """One running git command. Start several before reading any, to run them side by side."""

    def __init__(self, directory: str, *args: str, timeout: float = 5.0) -> None:
        env = {key: value for key, value in os.environ.items() if not key.startswith("GIT_") or key.startswith(_KEPT)}
        env.update(GIT_OPTIONAL_LOCKS="0", GIT_TERMINAL_PROMPT="0", GIT_NO_LAZY_FETCH="1", LC_ALL="C")
        argv = ["git", "-C", directory, "-c", "core.quotePath=false", "-c", "log.showSignature=false", *args]
        if _is_among_repo_like_files(directory):
            argv.insert(1, f"--git-dir={os.devnull}")  # so git answers that this is no repo
        self._deadline = time.monotonic() + timeout
        self._pipe, write_end = os.pipe()
        actions = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, write_end, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        try:
            self._pid = os.posix_spawnp("git", argv, env, file_actions=actions)
        except (OSError, ValueError) as error:
            os.close(self._pipe)
            raise GitUnavailableError(f"git could not be started: {error}") from error
        finally:
            os.close(write_end)

    def output(self) -> str | None:
        """Wait for the command. None means that git answered with a failure."""
        chunks = []
        try:
            while True:
                if not select.select([self._pipe], [], [], max(0.0, self._deadline - time.monotonic()))[0]:
                    os.kill(self._pid, _KILL)
                    raise GitTimeoutError("git did not answer in time")
                if not (chunk := os.read(self._pipe, 1 << 16)):
                    break
                chunks.append(chunk)
        finally:
            os.close(self._pipe)
            status = os.waitpid(self._pid, 0)[1]
        return None if status else b"".join(chunks).decode("utf-8", "surrogateescape")


def git(directory: str, *args: str, timeout: float = 5.0) -> str | None:
    """Git's output, or None when it failed."""
    return Call(directory, *args, timeout=timeout).output()


def _is_among_repo_like_files(directory: str) -> bool:
    """Whether git would take plain files at or above `directory` for a bare repo, and obey their `config`.

    Such files can be committed, unlike a `.git`, so any clone or synced vault may hold some that name a program.
    """
    folder = os.path.realpath(directory)
    while folder != "/" and not os.path.lexists(f"{folder}/.git"):
        has_store = os.path.lexists(f"{folder}/objects") or os.path.lexists(f"{folder}/commondir")
        if has_store and os.path.lexists(f"{folder}/HEAD"):
            return "/.git/" not in f"{folder}/"
        folder = os.path.dirname(folder)
    return False
