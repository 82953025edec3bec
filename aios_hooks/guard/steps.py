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
# What follows one of these names a script or a program, and is no subcommand.
_RUNNING_VERBS = ("run", "exec", "help")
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
    """Whether the step is one that a wildcard pattern such as `make deploy*` or `git push --force` describes.

    More arguments may follow, and the pattern's options may stand anywhere among them.
    """
    from aios_hooks.guard.shell.globs import matches

    words = [word.strip("'\"") for word in pattern.split()]
    if not words or not step.name:
        return False
    program, wanted = words[0].rpartition("/")[2], words[1:]
    spelt_out = " ".join([program, *wanted])
    if matches(spelt_out, step.line()) or matches(spelt_out + " *", step.line()):
        return True
    name, args = _without_launcher(step)
    if not matches(program, name) and program != name.rstrip("0123456789."):  # `pip` is `pip3` too
        return False
    if not _begins_with_operands(args, [word for word in wanted if not word.startswith("-")]):
        return False
    given = _options_among(args)
    wanted_options = _options_among(wanted)
    return all(any(matches(option, each) for each in given) for option in wanted_options)


def _begins_with_operands(args: list[str], wanted: list[str]) -> bool:
    """A word after an option may be that option's value, as in `npm --prefix web install`, so it can be passed over."""
    from aios_hooks.guard.shell.globs import matches

    found = 0
    for before, arg in zip(["", *args], args, strict=False):
        if found == len(wanted) or arg.startswith("-"):
            continue
        if matches(wanted[found], arg):
            found += 1
        elif not before.startswith("-") or "=" in before or arg in _RUNNING_VERBS:
            return False
    return found == len(wanted)


def _without_launcher(step: Call) -> tuple[str, list[str]]:
    """The program and its arguments, as if `python -m pip` were `pip`, and `git -C FOLDER` were `git`."""
    if step.name.startswith("python") and step.args[:1] == ["-m"] and step.args[1:]:
        return step.args[1], step.args[2:]
    return step.name, _after_git_options(step.args) if step.name == "git" else step.args


def _options_among(args: list[str]) -> list[str]:
    """Each option by itself: `-rf` is `-r` and `-f`, and `--env=prod` is also `--env`."""
    options = []
    for arg in args:
        if arg.startswith("--"):
            options += [arg.partition("=")[0], arg]
        elif arg.startswith("-"):
            options += [f"-{letter}" for letter in arg[1:]]
    return options


def only_reads(step: Call) -> bool:
    """Whether the step is known to change no file of the working tree."""
    if step.writes_a_file:
        return False
    if not step.name or step.name in _READERS.split():
        return True
    if step.name == "sed":
        return _prints_lines(step.args)
    if step.name == "git" and [*_after_git_options(step.args), "help"][0] not in _GIT_READERS.split():
        return False
    writing = _WRITING_OPTIONS.get(step.name)
    return writing is not None and not any(arg.startswith(writing) for arg in step.args)


def _after_git_options(args: list[str]) -> list[str]:
    """Git's arguments from its verb on."""
    while args and args[0].startswith("-"):
        args = args[2:] if args[0] in ("-C", "-c") else args[1:]
    return args


def _prints_lines(args: list[str]) -> bool:
    """Whether sed is used as in `sed -n 10,20p FILE`."""
    if len(args) < 2 or args[0] != "-n":
        return False
    return not args[1].strip("0123456789,;$p") and not any(arg.startswith("-") for arg in args[2:])
