"""Programs that run another program: sudo, xargs, `sh -c`, ssh, `docker exec` and their kin."""

from aios_hooks.guard.shell.call import REMOTE, THROWAWAY, UNKNOWN, Call, Input
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.shell.output import input_text
from aios_hooks.guard.shell.programs import WRAPPED_PROGRAMS
from aios_hooks.guard.shell.syntax import is_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.shell.output import Probe

SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")
# The options that take a value, and how many operands come before the program.
_PREFIXES = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C -S --unset --chdir --split-string", 0),
    "timeout": ("-k -s --kill-after --signal", 1),
    "gtimeout": ("-k -s --kill-after --signal", 1),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n", 0),
    "stdbuf": ("-i -o -e", 0),
    "time": ("-f -o", 0),
    "exec": ("-a", 0),
    "flock": ("-w -E --timeout", 1),
    "taskset": ("", 1),
    "strace": ("-o -e -p -s", 0),
    "npx": ("-p --package", 0),
    "uvx": ("--from --with -p --python", 0),
    "dotenv": ("-e -f -v --file", 0),
    "env-cmd": ("-e -f", 0),
}
_BARE_PREFIXES = "nohup command builtin setsid chronic caffeinate busybox unbuffer noglob bunx pnpx cross-env xvfb-run"
_PREFIXES.update(dict.fromkeys(_BARE_PREFIXES.split(), ("", 0)))
_PACKAGE_VERBS = ("rm", "remove", "unlink", "install", "add", "env", "set", "store", "cache", "pm", "global", "plugin")
_RUNNER_OPTIONS = (
    "-p -n -w -e -C -F -a --python --with --project --directory --group --extra --package --env-file --name --filter "
    "--workspace --prefix --dir --cwd --config --app --service --environment"
)
_SSH_OPTIONS = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
_FD_EXEC = ("-x", "-X", "--exec", "--exec-batch")
_CONTAINER_OPTIONS = (
    "-e -u -w -v -p -f -c -n -H -l -m --env --env-file --user --workdir --volume --mount --name --network --publish "
    "--entrypoint --platform --file --project-name --project-directory --profile --context --host --index --label"
)


class Inner:
    """What a wrapper runs: `script` if it goes through a shell, with `argv` as its parameters, or else `argv`."""

    __slots__ = ("argv", "cwd", "env", "place", "script", "stdin")

    def __init__(self, call: Call, argv: list[str], script: str | None = None) -> None:
        self.argv = argv
        self.script = script
        self.cwd, self.place, self.stdin, self.env = call.cwd, call.place, call.stdin, dict(call.env)

    def away(self, place: str = REMOTE) -> "Inner":
        self.cwd, self.place = UNKNOWN, place
        return self


def unwrap(call: Call, probe: "Probe | None") -> list[Inner]:
    """What a known wrapper runs."""
    name = call.name
    if name in _PREFIXES:
        return _prefixed(call)
    if name in SHELLS:
        return _shell(call, probe)
    if name in ("su", "runuser", "script", "nix-shell"):
        return _scripts_in_options(call, "-c --command --run")
    if name == "rtk":
        return _token_saver(call)
    if name == "watch":
        words = Options(call.args, "-n --interval", leading=True).operands
        return [Inner(call, [], " ".join(words))]
    if name in ("xargs", "parallel"):
        return _xargs(call, probe)
    if name in ("fd", "fdfind"):
        return _fd(call)
    if name == "find":
        return _find(call, probe)
    if name == "ssh":
        return _ssh(call)
    if name in ("docker", "podman", "nerdctl", "docker-compose", "podman-compose"):
        return _container(call)
    if name in ("kubectl", "oc"):
        return _pod(call)
    if name in ("fly", "flyctl", "gcloud", "vagrant"):
        return _hosted_ssh(call)
    return _runner(call)


def unwrap_unknown(call: Call) -> list[Inner]:
    """What a program that is not known here would run, if it is a wrapper: `NAME [run] git …` or `NAME … -- rm …`."""
    args = call.args
    for index, arg in enumerate(args):
        if arg in WRAPPED_PROGRAMS:
            return [Inner(call, args[index:])]
        is_option = arg.startswith("-") or (index > 0 and args[index - 1].startswith("-"))
        if arg == "--" or not (is_option or arg.isdecimal() or arg in ("run", "exec", "x", "shell", "proxy")):
            break
    argv = _after_dashes(args)
    if argv and argv[0].startswith("-"):
        return []
    return _running(call, argv)


def _running(call: Call, argv: list[str]) -> list[Inner]:
    """The one program that a wrapper runs, or none if `argv` is empty."""
    return [Inner(call, argv)] if argv else []


def _after_dashes(args: list[str]) -> list[str]:
    if "--" not in args:
        return []
    return args[args.index("--") + 1 :]


def _scripts_in_options(call: Call, flags: str) -> list[Inner]:
    return [Inner(call, [], script) for script in Options(call.args, flags).values(flags)]


def _shell(call: Call, probe: "Probe | None") -> list[Inner]:
    options = Options(call.args, "-o -O --rcfile", leading=True)
    if options.has("-n"):
        return []
    if options.has("-c"):
        return [Inner(call, options.operands[2:], script) for script in options.operands[:1]]
    if options.operands and options.operands != ["-"] and not options.has("-s"):
        return [Inner(call, options.operands)]
    inner = Inner(call, options.operands, input_text(call.stdin, probe))
    inner.stdin = Input()
    return [inner]


def _fd(call: Call) -> list[Inner]:
    args = call.args
    at = next((index for index, arg in enumerate(args) if arg in _FD_EXEC), len(args))
    argv = [arg for arg in args[at + 1 :] if arg not in ("{}", ";")]
    if not argv:
        return []
    endings = Options(args[:at], "-e --extension").values("-e --extension")
    found = [f"{UNKNOWN}.{ending}" for ending in endings] or [UNKNOWN]
    return [Inner(call, argv + found)]


def _ssh(call: Call) -> list[Inner]:
    after_host = Options(call.args, _SSH_OPTIONS, leading=True).operands[1:]
    command = Options(after_host, _SSH_OPTIONS, leading=True).operands
    if not command:
        return [Inner(call, ["sh"]).away()]
    return [Inner(call, [], " ".join(command)).away()]


def _hosted_ssh(call: Call) -> list[Inner]:
    if "ssh" not in call.args:
        return []
    return [inner.away() for inner in _scripts_in_options(call, "-C -c --command")]


def _pod(call: Call) -> list[Inner]:
    if "--" in call.args and ("exec" in call.args or "run" in call.args):
        return [Inner(call, _after_dashes(call.args)).away()]
    return []


def _token_saver(call: Call) -> list[Inner]:
    """rtk runs a program and shortens its output. It has a few verbs of its own."""
    argv = Options(call.args, leading=True).operands
    if argv[:1] in (["proxy"], ["err"], ["test"], ["summary"]):
        argv = argv[1:]
    if argv[:1] == ["read"]:
        argv = ["cat", *argv[1:]]
    return _running(call, argv)


def _prefixed(call: Call) -> list[Inner]:
    valued, skipped = _PREFIXES[call.name]
    options = Options(call.args, valued, leading=True)
    argv = options.operands[skipped:]
    if call.name == "command" and options.has("-v -V"):
        return []
    if call.name == "flock" and argv[:1] == ["-c"]:
        return [Inner(call, [], " ".join(argv[1:]))]
    if call.name == "env" and options.has("-S --split-string"):
        return [Inner(call, [], " ".join([options.value("-S --split-string"), *argv]))]
    inner = Inner(call, argv)
    if call.name == "env":
        cleared = ["HOME", "PATH"] if options.has("-i --ignore-environment") else options.values("-u --unset")
        inner.env.update(dict.fromkeys(cleared, ""))
    while argv and (argv[0] in ("--", "run") or ("=" in argv[0] and is_name(argv[0].partition("=")[0]))):
        name, _, value = argv.pop(0).partition("=")
        inner.env[name] = value
    if call.name in ("npx", "bunx", "pnpx", "uvx") and argv:
        argv[0] = argv[0][:1] + argv[0][1:].partition("@")[0]
    if folder := options.value({"env": "-C --chdir", "sudo": "-D --chdir"}.get(call.name, "")):
        inner.cwd = call.path(folder)
    return [inner] if argv else []


def _runner(call: Call) -> list[Inner]:
    """`uv run`, `bundle exec`, `pnpm prisma` and the like."""
    operands = Options(call.args, _RUNNER_OPTIONS, leading=True).operands
    if operands[:1] == ["workspace"]:
        operands = operands[2:]
    if not operands or (call.name, operands[0]) == ("npm", "run"):
        return []
    if operands[0] in ("run", "exec", "dlx", "x"):
        argv = Options(operands[1:], _RUNNER_OPTIONS, leading=True).operands
        if call.name in ("direnv", "aws-vault", "mise"):
            argv = _after_dashes(operands) if "--" in operands else argv[1:]
        if call.name == "heroku":
            return [Inner(call, [], " ".join(argv)).away()]
        return _running(call, argv)
    # These run any installed tool by name. Their own `rm` removes a package.
    if call.name in ("pnpm", "yarn", "bun") and operands[0] not in _PACKAGE_VERBS:
        return [Inner(call, operands)]
    return []


def _container(call: Call) -> list[Inner]:
    operands, composed = ["compose", *call.args], call.name.endswith("compose")
    for _ in range(2):
        if operands[:1] in (["compose"], ["container"]):
            operands = Options(operands[1:], _CONTAINER_OPTIONS, leading=True).operands
            composed |= operands[:1] == ["compose"]
    if operands[:1] not in (["exec"], ["run"]):
        return []
    options = Options(operands[1:], _CONTAINER_OPTIONS, leading=True)
    fresh = operands[0] == "run" and not composed and not options.has("-v --volume --mount --volumes-from")
    argv = options.values("--entrypoint") + options.operands[1:]
    place = THROWAWAY if fresh else REMOTE
    return [inner.away(place) for inner in _running(call, argv)]


def _xargs(call: Call, probe: "Probe | None") -> list[Inner]:
    if not call.args:
        return []
    options = Options(call.args, "-I -J -n -P -L -s -d -E -a -j --max-args --max-procs --delimiter", leading=True)
    argv = options.operands or ["echo"]
    marker = options.value("-I -J --replace")
    if not marker and (options.has("-i --replace") or "{}" in argv):
        marker = "{}"
    if ":::" in argv:
        argv, items = argv[: argv.index(":::")], argv[argv.index(":::") + 1 :]
    else:
        text = UNKNOWN if options.has("-a") else input_text(call.stdin, probe)
        items = text.split()
        if marker or options.has("-0 --null -d --delimiter"):
            items = [line.strip() for line in text.splitlines() if line.strip()]
    if not marker:
        argv, marker = [*argv, "{}"], "{}"
    return _for_each(call, argv, marker, items)


def _find(call: Call, probe: "Probe | None") -> list[Inner]:
    if not any(arg.startswith(("-exec", "-ok", "-delete")) for arg in call.args):
        return []
    from aios_hooks.guard.shell.find import Find
    from aios_hooks.guard.shell.output import output_of

    items = output_of(call, probe).splitlines()
    return [inner for argv in Find(call.args).commands for inner in _for_each(call, argv, "{}", items)]


def _for_each(call: Call, argv: list[str], marker: str, items: list[str]) -> list[Inner]:
    if not items:
        return []
    if argv[-1:] == [marker] and not any(marker in arg for arg in argv[:-1]):
        inners = [Inner(call, argv[:-1] + items)]
    else:
        inners = [Inner(call, [arg.replace(marker, item) for arg in argv]) for item in _at_most(items)]
    for inner in inners:
        inner.stdin = Input()
    return inners


def _at_most(items: list[str]) -> list[str]:
    return items if len(items) <= 200 else [UNKNOWN]
