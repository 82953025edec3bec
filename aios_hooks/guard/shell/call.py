"""One program that a command would start."""

import os

from aios_hooks.guard.shell.programs import GNU_NAMES

# Stands for text that only running the command would reveal. No real argument can hold a NUL.
UNKNOWN = "\0"

HERE = "here"
REMOTE = "remote"  # behind ssh, or in a container that lives on: its files cannot be looked at
THROWAWAY = "throwaway"  # in a fresh container with nothing mounted


class Input:
    """A standard input: given text, a file, or the output of the calls before the pipe."""

    __slots__ = ("calls", "path", "text")

    def __init__(self, text: str | None = None, path: str = "", calls: "list[Call] | None" = None) -> None:
        self.text = text
        self.path = path
        self.calls = calls or []


class Call:
    __slots__ = (
        "args",
        "captured",
        "cwd",
        "env",
        "name",
        "place",
        "quoted_calls",
        "reader",
        "stdin",
        "used",
        "wraps_another",
        "writes",
    )

    def __init__(self, argv: list[str], cwd: str, place: str, stdin: Input) -> None:
        name = argv[0].rpartition("/")[2].removeprefix("=") if argv else ""  # zsh finds `=rm` on PATH
        self.name = GNU_NAMES.get(name, name)
        self.args = argv[1:]
        self.cwd = cwd
        self.place = place
        self.stdin = stdin
        self.env: dict[str, str] = {}  # the variables that the command itself sets or unsets for it
        self.writes: list[tuple[str, bool]] = []  # each redirect's target, and whether it appends
        self.used: list[str] = []  # the variables in `args` whose values are not known
        self.quoted_calls: list[Call] = []  # the calls whose output is in `args`, by `$(…)` or xargs
        self.reader: Call | None = None  # the call that this one's output is piped to
        self.wraps_another = False  # what it runs is a call of its own
        self.captured = False  # its output goes to a file or a substitution

    @property
    def writes_a_file(self) -> bool:
        """Whether a redirect sends its output to a file."""
        return any(target not in ("/dev/null", "/dev/stdout", "/dev/stderr") for target, _ in self.writes)

    def path(self, argument: str) -> str:
        """The argument as an absolute path, with `..` and links left for the file system to settle."""
        return argument if argument.startswith(UNKNOWN) else os.path.join(self.cwd, argument)

    def line(self) -> str:
        return " ".join([self.name, *self.args]).replace(UNKNOWN, "…")


def quote(argument: str) -> str:
    """The argument as one shell word."""
    if argument and all(character.isalnum() or character in "_-./:@=,+%" for character in argument):
        return argument
    return "'" + argument.replace("'", "'\\''") + "'"
