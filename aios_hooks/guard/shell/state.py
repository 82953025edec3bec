"""What a command does to the shell that runs it: assignments, and builtins such as `cd`, `set` and `unset`."""

import os

from aios_hooks.guard.shell.call import HERE, UNKNOWN, Call
from aios_hooks.guard.shell.expansion import Expansion, Shell
from aios_hooks.guard.shell.syntax import Part, Word, assigned_name

_DECLARERS = ("export", "local", "declare", "readonly", "typeset")


def split_assignments(words: list[Word], expansion: Expansion) -> tuple[dict[str, str], list[str]]:
    """A command's own variables, and its arguments. With no program after them, assignments stay in the shell."""
    shell = expansion.shell
    exports = bool(words) and words[0][0].text == "export"
    if len(words) > 1 and words[0][0].text in _DECLARERS and any(map(assigned_name, words)):
        expansion.arguments([word for word in words if not assigned_name(word)])
        words = [word for word in words if assigned_name(word)]
    count = next((index for index, word in enumerate(words) if not assigned_name(word)), len(words))
    assignments, command = words[:count], words[count:]
    variables = {} if command else shell.variables
    for word in assignments:
        name, value = _assigned(word, expansion)
        variables[name] = value
        if exports:
            shell.exported = shell.exported | {name: value}
    expansion.used, expansion.quoted_calls = [], []
    if not command:
        return {}, []
    return variables, expansion.arguments(command)


def run_builtin(call: Call, shell: Shell, calls: list[Call]) -> None:
    """Change the shell as the call would, if it is a builtin. `calls` are all so far, with this one last."""
    operands = operands_of(call)
    if call.name == "popd":
        _change_folder(call, shell, "-", calls)
    elif call.name in ("cd", "pushd"):
        target = operands[0] if operands else shell.variables.get("HOME", UNKNOWN)
        _change_folder(call, shell, target, calls)
    elif call.name == "unset":
        shell.variables.update(dict.fromkeys(operands, ""))
        shell.exported = shell.exported | dict.fromkeys(operands, "")
    elif call.name == "read":
        shell.variables.update(dict.fromkeys(operands, UNKNOWN))
    elif call.name == "shift" and operands:
        shell.arrays["@"] = [UNKNOWN]
    elif call.name == "shift":
        shell.arrays["@"] = shell.arrays.get("@", [UNKNOWN])[1:]
    elif call.name == "set" and call.args[:1] == ["--"]:
        shell.arrays["@"] = call.args[1:]
    elif call.name == "set":
        shell.exits_on_error |= any(arg.startswith("-") and "e" in arg for arg in call.args)


def operands_of(builtin: Call) -> list[str]:
    return [arg for arg in builtin.args if arg == "-" or not arg.startswith("-")]


def _assigned(word: Word, expansion: Expansion) -> tuple[str, str]:
    """The name and the value of `NAME=…` or `NAME+=…`. An array goes to the shell, and has no known value."""
    target, _, start = word[0].text.partition("=")
    name, adds = target.removesuffix("+"), target.endswith("+")
    if word[-1].kind == "array":
        arrays = expansion.shell.arrays
        kept = arrays.get(name, [UNKNOWN]) if adds else []
        arrays[name] = kept + expansion.arguments(word[-1].words)
        return name, UNKNOWN
    parts = [Part("text", start), *word[1:]]
    if adds:
        parts.insert(0, Part("variable", name))
    return name, expansion.text(parts)


def _change_folder(call: Call, shell: Shell, target: str, calls: list[Call]) -> None:
    folder = shell.variables.get("OLDPWD", UNKNOWN) if target == "-" else call.path(target)
    shell.variables["OLDPWD"] = shell.cwd
    shell.stray_cwd = ""
    if UNKNOWN not in folder:
        folder = os.path.normpath(folder)
        is_missing = shell.place == HERE and not os.path.isdir(folder)
        if is_missing and not _may_have_made(os.path.basename(folder), calls[-50:-1]):
            shell.stray_cwd = shell.cwd
    shell.cwd = folder


def _may_have_made(folder_name: str, earlier: list[Call]) -> bool:
    """Whether an earlier step may make the folder. A clone fails too often to be counted on."""
    makers = [call for call in earlier if "clone" not in call.args]
    return any(folder_name in call.line() or call.name == "mktemp" for call in makers)
