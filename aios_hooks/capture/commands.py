"""The shell commands of a session that are worth keeping: those that failed, and what then worked."""

from aios_hooks.capture.excerpts import excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.policy.screen import Screen

COMMAND_LENGTH = 160
_ERROR_LENGTH = 200
_OPEN_FAILURES = 5
# These answer "no" by failing, which is no news.
_PROBES = ("grep", "rg", "ls", "test", "[", "which", "diff", "cat", "find", "command", "aios")
# These print text that may tell of some other program's failure.
_VIEWERS = ("git", "gh", "tail", "head", "sed", "awk", "echo", "curl", "jq", "journalctl", "docker", "kubectl")
# How test runners, compilers and build tools begin a line that reports a failure.
_FAILURE_OPENINGS = (
    "FAIL", "--- FAIL", "ERROR ", "error:", "error[", "panic:", "npm ERR!", "npm error", "make: ***", "BUILD FAILED",
    "Traceback (most recent call last)",
)  # fmt: skip


class Commands:
    """`open_failures` outlives a turn: the fix often comes in the next."""

    def __init__(self, screen: "Screen", open_failures: list[str]) -> None:
        self._screen = screen
        self._open_failures = open_failures

    def outcome(self, command: str, output: str, *, failed: bool) -> tuple[str, str] | None:
        """The digest's entry for a finished command, if it earns one."""
        words = _significant_words(command)
        if not words or words[0] in _PROBES:
            return None
        if failed:
            return self._failure(command, output)
        if words[0] not in _VIEWERS and (reported := _hidden_failure(command, output)):
            return self._failure(command, reported)
        return self._fix(command, words)

    def _failure(self, command: str, error: str) -> tuple[str, str]:
        shown = excerpt(self._screen, command, COMMAND_LENGTH)
        others = [failure for failure in self._open_failures if failure != shown]
        self._open_failures[:] = [*others, shown][-_OPEN_FAILURES:]
        return "failed", f"{shown} → {self._cause(error)}"

    def _fix(self, command: str, words: list[str]) -> tuple[str, str] | None:
        for failure in self._open_failures:
            if _is_retry(words, _significant_words(failure)):
                self._open_failures.remove(failure)
                return "worked", excerpt(self._screen, command, COMMAND_LENGTH)
        return None

    def _cause(self, error: str) -> str:
        """An error's last lines, where most tools put the cause."""
        if len(error) > 64_000:
            return excerpt(self._screen, error, _ERROR_LENGTH)
        lines = [line for line in self._screen.mask(error).splitlines() if line.strip()]
        return excerpt(self._screen, " / ".join(lines[-2:]), _ERROR_LENGTH)


def _hidden_failure(command: str, output: str) -> str:
    """The output up to its last report of a failure, if the exit code was another program's, as in `pytest | tail`."""
    if "|" not in command and ";" not in command:
        return ""
    lines = output.splitlines()
    for end in range(len(lines), max(len(lines) - 30, 0), -1):
        if _reports_failure(lines[end - 1].strip()):
            return "\n".join(lines[:end])
    return ""


def _reports_failure(line: str) -> bool:
    words = line[:200].replace(",", " ").replace(";", " ").split()
    counts = (number for number, word in zip(words, words[1:], strict=False) if word in ("failed", "failing"))  # noqa: RUF007
    return line.startswith(_FAILURE_OPENINGS) or any(number.isdigit() and number != "0" for number in counts)


def _is_retry(words: list[str], failed_words: list[str]) -> bool:
    if words[0] == "git" and words[1:2] != failed_words[1:2]:
        return False
    earlier = set(failed_words)
    return 2 * len(earlier.intersection(words)) >= len(earlier) > 0


def _significant_words(command: str) -> list[str]:
    words = command[:400].rpartition("&& ")[2].partition(" |")[0].split()
    return [word for word in words if "=" not in word and word[0] != "-" and ">" not in word]
