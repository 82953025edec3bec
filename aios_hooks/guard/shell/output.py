"""What a call would print, for the few programs where that can be told without running them."""

import os

from aios_hooks.guard.shell.call import UNKNOWN, Call, Input
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.shell.syntax import MAX_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # Answers for programs whose output takes a look at the disk or at git. None means "cannot tell".
    Probe = Callable[[Call], str | None]

# Each prints some of its input's lines, so all of them is a safe over-estimate.
_FILTERS = ("sort", "uniq", "head", "tail", "tee", "tac")


def input_text(stdin: Input, probe: "Probe | None" = None) -> str:
    if stdin.text is not None:
        return stdin.text
    return "".join(output_of(call, probe) for call in stdin.calls) if stdin.calls else UNKNOWN


def output_of(call: Call, probe: "Probe | None" = None) -> str:
    name, args = call.name, call.args
    if probe and (probed := probe(call)) is not None:
        return probed
    if name == "echo":
        return _echo(args)
    if name == "printf" and args:
        return _printf(args[0], args[1:])
    if name == "pwd":
        return call.cwd + "\n"
    if name in ("cd", "true", ":", ""):
        return UNKNOWN if call.stdin.path else ""
    if _is_random(call):
        return "0a1b2c3d\n"  # some fresh text, which is nobody's secret yet
    if name == "mktemp":
        return _mktemp(call)
    if name in ("dirname", "basename") and len(args) == 1 and UNKNOWN not in args[0]:
        folder, base = os.path.split(args[0].rstrip("/") or "/")
        return (folder or "." if name == "dirname" else base) + "\n"
    if name in ("realpath", "readlink") and args and (name == "realpath" or "-f" in args):
        return call.path(args[-1]) + "\n"
    if name == "find":
        from aios_hooks.guard.shell.find import Find

        return "\n".join(Find(args).outline())
    if (name == "cat" and args in ([], ["-"])) or (name in _FILTERS and call.stdin.calls):
        return input_text(call.stdin, probe)
    if name in ("grep", "egrep") and call.stdin.calls:
        return _grep(args, input_text(call.stdin, probe))
    return UNKNOWN


def _is_random(call: Call) -> bool:
    """Whether the call, or the start of its pipeline, makes a random value."""
    if call.name in ("uuidgen", "pwgen") or [call.name, *call.args[:1]] == ["openssl", "rand"]:
        return True
    if "/dev/urandom" in (*call.args, call.stdin.path):
        return True
    is_encoder = call.name in ("base64", "tr", "head", "cut", "xxd", "fold")
    return is_encoder and bool(call.stdin.calls) and all(map(_is_random, call.stdin.calls))


def _echo(args: list[str]) -> str:
    flags = args[0] if args and args[0] in ("-n", "-e", "-ne", "-en") else ""
    text = " ".join(args[bool(flags) :])
    if "e" in flags:
        from aios_hooks.guard.shell.escapes import unescape

        text = unescape(text)
    return text if "n" in flags else text + "\n"


def _printf(template: str, values: list[str]) -> str:
    from aios_hooks.guard.shell.escapes import unescape

    pieces = unescape(template).split("%s")
    if any("%" in piece for piece in pieces) or len(template) * len(values) > MAX_BYTES:
        return UNKNOWN
    slots = len(pieces) - 1
    if not slots:
        return pieces[0]
    values = values + [""] * (-len(values) % slots if values else slots)
    template = "%s".join(pieces)
    return "".join(template % tuple(values[start : start + slots]) for start in range(0, len(values), slots))


def _mktemp(call: Call) -> str:
    options = Options(call.args, "-p --suffix")
    folder = options.value("-p --tmpdir") or ("" if options.operands and not options.has("-t --tmpdir") else "/tmp")
    return os.path.join(folder, (options.operands or ["tmp.XXXXXXXXXX"])[0]) + "\n"


def _grep(args: list[str], text: str) -> str:
    options = Options(args)
    if UNKNOWN in text or len(options.operands) != 1 or set(options.flags) - {"-v", "-E", "-F", "-z"}:
        return UNKNOWN
    from aios_hooks.guard.shell.globs import matches

    patterns = []
    for choice in options.operands[0].replace("\\|", "|").split("|"):
        core = choice.removeprefix("^").removesuffix("$").replace(".*", "\n").replace("\\.", "\t")
        if any(character in core for character in "\\[](){}*+?"):
            return text
        core = core.replace(".", "?").replace("\t", ".").replace("\n", "*")
        patterns.append("*" * (not choice.startswith("^")) + core + "*" * (not choice.endswith("$")))
    lines = text.splitlines()
    return "\n".join(line for line in lines if any(matches(p, line) for p in patterns) != options.has("-v"))
