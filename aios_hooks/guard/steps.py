"""The steps of a shell command: each program that it would start, whatever wraps or chains it."""

from aios_hooks.guard.shell.call import Call
from aios_hooks.guard.shell.expansion import Shell
from aios_hooks.guard.shell.syntax import UnreadableError
from aios_hooks.guard.shell.walk import calls_in
from aios_hooks.guard.time_limit import OutOfTime, TimeLimit

_SECONDS = 0.75
_READERS = """
    cat head tail ls grep egrep fgrep rg ag wc pwd echo printf which type stat file diff cmp tree ps cd pushd popd
    true false test [ : sleep date whoami id uname hostname basename dirname realpath readlink du df nl cut tr jq column
    comm tac rev fold od strings printenv export set unset read exit seq lsof pgrep md5sum sha256sum shasum less more
"""
_GIT_READERS = """
    status diff log show blame grep describe rev-parse rev-list ls-files ls-tree ls-remote cat-file show-ref shortlog
    for-each-ref merge-base check-ignore branch tag remote fetch help version
"""
# These only read, unless an argument starts with one of these.
_WRITING_OPTIONS = {
    "sort": ("-o", "--output"),
    "find": ("-delete", "-exec", "-ok", "-fprint", "-fls"),
    "git": ("--output",),
}


def steps_of(command: str, cwd: str) -> list[Call]:
    """The steps in order, or none if the command cannot be read. A wrapper is listed, and so is what it runs."""
    try:
        with TimeLimit(_SECONDS):
            return calls_in(command, Shell(cwd, {}))
    except (UnreadableError, UnicodeError, OutOfTime):
        return []


def step_matches(pattern: str, step: Call) -> bool:
    """Whether the step begins as a wildcard pattern such as `git push` or `make deploy*` says."""
    from aios_hooks.guard.shell.globs import matches

    pattern, line = " ".join(pattern.split()), step.line()
    return matches(pattern, line) or matches(pattern + " *", line)


def only_reads(step: Call) -> bool:
    """Whether the step is known to change no file of the working tree."""
    if step.writes_a_file:
        return False
    if not step.name or step.name in _READERS.split():
        return True
    if step.name == "sed":
        return _prints_lines(step.args)
    if step.name == "git" and _git_verb(step.args) not in _GIT_READERS.split():
        return False
    writing = _WRITING_OPTIONS.get(step.name)
    return writing is not None and not any(arg.startswith(writing) for arg in step.args)


def _git_verb(args: list[str]) -> str:
    while args[:1] in (["-C"], ["--no-pager"]):
        args = args[2:] if args[0] == "-C" else args[1:]
    return args[0] if args else "help"


def _prints_lines(args: list[str]) -> bool:
    """Whether sed is used as in `sed -n 10,20p FILE`."""
    if len(args) < 2 or args[0] != "-n":
        return False
    return not args[1].strip("0123456789,;$p") and not any(arg.startswith("-") for arg in args[2:])
