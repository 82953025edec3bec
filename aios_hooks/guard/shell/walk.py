"""Following a script as the shell would, taking every branch, and listing the calls that it makes."""

import os

from aios_hooks.guard.shell.call import HERE, UNKNOWN, Call, Input
from aios_hooks.guard.shell.expansion import Expansion, Shell
from aios_hooks.guard.shell.parser import parse
from aios_hooks.guard.shell.programs import LOCAL_PROGRAMS, WRAPPED_PROGRAMS
from aios_hooks.guard.shell.state import operands_of, run_builtin, split_assignments
from aios_hooks.guard.shell.syntax import MAX_DEPTH, Command, Part, Script, UnreadableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.shell.output import Probe
    from aios_hooks.guard.shell.wrappers import Inner

_MAX_CALLS = 5_000
_MAX_ROUNDS = 200
_WRAPPER_NAMES = """
    sudo doas env timeout gtimeout nice ionice stdbuf time exec flock taskset strace npx uvx dotenv env-cmd nohup
    command builtin setsid chronic caffeinate busybox unbuffer noglob bunx pnpx cross-env xvfb-run sh bash zsh dash
    ksh ash fish su runuser script nix-shell watch xargs parallel find fd fdfind ssh docker podman nerdctl
    docker-compose podman-compose kubectl oc fly flyctl gcloud vagrant uv poetry pipenv pdm hatch rye pixi pipx conda
    mamba micromamba bundle npm pnpm yarn bun direnv aws-vault mise doppler op infisical dotenvx railway heroku rtk
"""
_WRAPPERS = frozenset(_WRAPPER_NAMES.split())


def calls_in(text: str, shell: Shell, probe: "Probe | None" = None) -> list[Call]:
    """Every call that `text` may make, in order. A wrapper is listed, and so is what it runs."""
    walk = _Walk(probe)
    try:
        walk.text(text, shell, Input())
        for trap in walk.traps[:]:
            walk.text(trap, shell, Input())
    except RecursionError:
        raise UnreadableError("it is nested too deeply") from None
    return walk.calls


class _Walk:
    """Each step returns the calls that print to its standard output."""

    def __init__(self, probe: "Probe | None") -> None:
        self.probe = probe
        self.calls: list[Call] = []
        self.traps: list[str] = []
        self.functions: dict[str, Script] = {}
        self.written: dict[str, Call] = {}  # the call that filled each file, in case it is then run as a script
        self.outcome: bool | None = None  # whether the last command succeeds, where that is certain
        self.depth = 0

    def text(self, text: str, shell: Shell, stdin: Input) -> list[Call]:
        return self.script(parse(text, self.depth), shell, stdin)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise UnreadableError(f"it is nested more than {MAX_DEPTH} levels deep")

    def script(self, script: Script, shell: Shell, stdin: Input) -> list[Call]:
        self.descend()
        printers: list[Call] = []
        before = ";"
        for pipeline, operator in script:
            if (before, self.outcome) in (("&&", False), ("||", True)):
                before = operator
                continue
            stage_input = stdin
            for command in pipeline:
                own = shell.fork() if len(pipeline) > 1 or operator == "&" else shell
                stage = self.command(command, own, stage_input)
                if shell.stray_cwd and before != "&&" and command.kind == "simple" and len(self.calls) > 1:
                    self._where_cd_failed(command, shell, stage_input)
                stage_input = Input(calls=stage)
            printers += stage_input.calls
            before = operator
        self.depth -= 1
        return printers

    def _where_cd_failed(self, command: Command, shell: Shell, stdin: Input) -> None:
        """After `cd missing; rm -rf *`, the `rm` runs where the shell already was."""
        name = self.calls[-1].name
        if name in ("exit", "return") or shell.exits_on_error:
            shell.stray_cwd = ""
        elif name not in ("cd", "pushd"):
            stray = shell.fork()
            stray.cwd, stray.stray_cwd = shell.stray_cwd, ""
            self.command(command, stray, stdin)

    def substitute(self, part: Part, shell: Shell) -> tuple[str, list[Call]]:
        from aios_hooks.guard.shell.output import output_of

        printers = self.script(part.script, shell.fork(), Input())
        for call in printers:
            call.captured = True
        return "".join(output_of(call, self.probe) for call in printers), printers

    def command(self, command: Command, shell: Shell, stdin: Input) -> list[Call]:
        if len(self.calls) > _MAX_CALLS:
            raise UnreadableError("it has too many steps to follow")
        expansion = Expansion(shell, self.substitute)
        env: dict[str, str] = {}
        argv: list[str] = []
        if command.kind == "simple":
            env, argv = split_assignments(command.words, expansion)
        call = Call(argv, shell.cwd, shell.place, stdin)
        call.env, call.used, call.quoted_calls = shell.exported | env, expansion.used, expansion.quoted_calls
        self._redirect(command, call, Expansion(shell, self.substitute))
        if command.kind == "simple" and not command.words and call.stdin.path:
            call.name = "cat"  # zsh prints a bare `< file`
        if command.kind == "simple":
            printers = self._start(call, argv[0] if argv else "", shell)
            is_test, tested = call.name in ("[", "test"), call.args
        else:
            self.calls.append(call)
            items = expansion.arguments(command.words)
            printers = self._compound(command, shell, call.stdin, items)
            is_test, tested = command.kind == "test", items
        self.outcome = None
        if is_test and not command.negated:
            self.outcome = _finds_file(tested, call)
        if not call.captured:
            return printers
        for printer in printers:
            printer.captured = True
        return []

    def _redirect(self, command: Command, call: Call, expansion: Expansion) -> None:
        for redirect in command.redirects:
            operator = redirect.operator
            if operator.startswith("<<"):
                call.stdin = Input(text=expansion.text(redirect.target) + "\n" * (operator == "<<<"))
                continue
            target = (expansion.arguments([redirect.target]) or [UNKNOWN])[0]
            if operator == "<":
                from_process = redirect.target[0].kind == "process"
                call.stdin = Input(calls=expansion.quoted_calls[:]) if from_process else Input(path=target)
            elif operator != "<&" and not (operator == ">&" and (target.isdecimal() or target == "-")):
                call.writes.append((target, ">>" in operator or operator == "<>"))
                if redirect.descriptor in ("", "1") and target not in ("/dev/stdout", "/dev/stderr", "/dev/tty"):
                    call.captured = True
                    self.written[os.path.normpath(call.path(target))] = call

    def _compound(self, command: Command, shell: Shell, stdin: Input, items: list[str]) -> list[Call]:
        if command.kind == "function":
            self.functions[command.name] = command.bodies[0]
            return []
        if command.kind == "subshell":
            shell = shell.fork()
        name, rounds = command.name, [""]
        if command.kind == "for":
            rounds = items
        elif command.kind == "while":
            name, rounds = self._lines_read(command.bodies[0], stdin)
        if len(rounds) > _MAX_ROUNDS:
            rounds = [UNKNOWN]
        printers = []
        for item in rounds:
            for index, body in enumerate(command.bodies):
                if index == 1 and not command.words and self.outcome is False:
                    continue  # the `then` of `if [ ! -f existing ]`
                before = dict(shell.variables) if command.kind == "branch" else {}
                if name:
                    shell.variables[name] = item
                printers += self.script(body, shell, stdin)
                # Which branch runs is not known, so neither is a variable that two of them set.
                changed = [key for key, value in before.items() if shell.variables.get(key) != value]
                shell.variables.update(dict.fromkeys(changed, UNKNOWN))
        return printers

    def _lines_read(self, condition: Script, stdin: Input) -> tuple[str, list[str]]:
        """The variable and the lines of `while read NAME`."""
        words = [word[0].text for word in condition[0][0][0].words] if condition else []
        if "read" not in words or sum(word.isidentifier() for word in words) != 2:
            return "", [""]
        from aios_hooks.guard.shell.output import input_text

        return words[-1], input_text(stdin, self.probe).splitlines()

    def _start(self, call: Call, program: str, shell: Shell) -> list[Call]:
        self.calls.append(call)
        for printer in call.stdin.calls:
            printer.reader = call
        if program in self.functions:
            outer = dict(shell.arrays)
            shell.arrays["@"] = call.args
            printers = self.script(self.functions[program], shell, call.stdin)
            shell.arrays = outer
            return printers
        if call.name == "eval":
            return self.text(" ".join(call.args), shell, call.stdin)
        if self.written and (author := self.written.pop(os.path.normpath(call.path(program)), None)):
            return self._run_written(author, call, shell)
        if call.name == "trap":
            self.traps += operands_of(call)[:1]
        run_builtin(call, shell, self.calls)
        if call.name in _WRAPPERS or (call.name not in LOCAL_PROGRAMS and _names_a_program(call.args)):
            return self._unwrap(call, shell)
        return [call]

    def _run_written(self, author: Call, call: Call, shell: Shell) -> list[Call]:
        from aios_hooks.guard.shell.output import output_of

        script = output_of(author)
        if script.startswith("#!") and "sh" not in script.partition("\n")[0]:
            return [call]
        child = shell.fork()
        child.arrays["@"] = call.args
        return self.text(script, child, call.stdin)

    def _unwrap(self, call: Call, shell: Shell) -> list[Call]:
        from aios_hooks.guard.shell.wrappers import unwrap, unwrap_unknown

        self.descend()
        if call.name in _WRAPPERS:
            inners = unwrap(call, self.probe)
            call.wraps_another = bool(inners)
        else:
            inners = unwrap_unknown(call)
        printers = []
        for inner in inners:
            printers += self._run_inner(call, inner, _shell_for(call, inner, shell))
        self.depth -= 1
        return printers if inners else [call]

    def _run_inner(self, wrapper: Call, inner: "Inner", shell: Shell) -> list[Call]:
        shell.cwd = inner.cwd
        if inner.script is not None:
            shell.variables.update(inner.env)
            shell.exported = inner.env
            shell.arrays["@"] = inner.argv
            return self.text(inner.script, shell, inner.stdin)
        call = Call(inner.argv, inner.cwd, inner.place, inner.stdin)
        call.env, call.used = inner.env, wrapper.used
        call.quoted_calls = list(wrapper.quoted_calls)
        if wrapper.name == "xargs":
            call.quoted_calls += wrapper.stdin.calls
        program = ""  # `command` passes over a function of that name
        if inner.argv and wrapper.name != "command":
            program = inner.argv[0]
        return self._start(call, program, shell)


def _shell_for(wrapper: Call, inner: "Inner", shell: Shell) -> Shell:
    """The shell in which a wrapper runs its command: the same one, a child of it, or one on another machine."""
    if wrapper.name in ("command", "builtin", "time"):
        return shell
    if inner.place == shell.place:
        return shell.fork()
    return Shell(inner.cwd, {}, inner.place)


def _names_a_program(args: list[str]) -> bool:
    return "--" in args or not WRAPPED_PROGRAMS.isdisjoint(args[:6])


def _finds_file(words: list[str], call: Call) -> bool | None:
    """The outcome of `[ -f PATH ]` for a file that is there. A missing one may yet be made by an earlier step."""
    negated = words[:1] == ["!"]
    words = [word for word in words[negated:] if word != "]"]
    is_test = len(words) == 2 and words[0] in ("-e", "-f") and call.place == HERE
    if is_test and os.path.isfile(call.path(words[1])):
        return not negated
    return None
