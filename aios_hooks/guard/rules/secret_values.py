"""Printing a secret from the environment."""

from aios_hooks.guard.scene import Scene
from aios_hooks.guard.secret_names import is_secret_file, is_secret_variable
from aios_hooks.guard.shell.call import HERE, UNKNOWN, Call
from aios_hooks.guard.verdict import DENY, Verdict

_LISTING = ("cat", "grep", "egrep", "sed", "xargs")


def check(call: Call, scene: Scene) -> Verdict | None:
    names = _variables_printed(call, scene)
    if not names:
        return None
    from aios_hooks.guard.rules.secret_files import reaches_screen

    shown = [name for name in names if reaches_screen(call, name if name.isidentifier() else "")]
    if not shown:
        return None
    instead = f'test -n "${shown[0]}" && echo set' if shown[0].isidentifier() else "env | cut -d= -f1"
    reason = f"This would print {shown[0]}, and what is shown goes to the model and into the transcript."
    return Verdict(DENY, "secrets", reason, instead)


def _variables_printed(call: Call, scene: Scene) -> list[str]:
    if call.name in ("echo", "printf"):
        return [name for name in call.used if is_secret_variable(name)]
    if call.name == "printenv" and call.args:
        return [name for name in call.args if is_secret_variable(name)]
    if call.name not in ("env", "printenv", "set", "export", "declare") or call.args not in ([], ["-p"], ["-x"]):
        return []
    held = [name for name, value in scene.env.items() if value and call.place == HERE and is_secret_variable(name)]
    held += _loaded_before(call, scene)
    reader = call.reader
    while reader and not (reader.name.endswith("grep") or reader.name == "rg"):
        reader = reader.reader
    if not reader or "-v" in reader.args:
        return held
    patterns = [arg.upper().replace("\\|", "|") for arg in reader.args if not arg.startswith("-")]
    words = [word.strip("$=()") for pattern in patterns for word in pattern.split("|")]
    found = [name for name in held if any(word.replace("^(", "^") in f"^{name}" for word in words)]
    if not found and any(is_secret_variable("_" + word.lstrip("^(")) for word in words):
        return ["the secrets in the environment"]
    return found


def _loaded_before(call: Call, scene: Scene) -> list[str]:
    """The secrets that earlier steps took from a file, as `source .env` and `export $(cat .env)` do."""
    earlier = scene.calls[: scene.calls.index(call)]
    is_exported = any(step.name == "export" and UNKNOWN in "".join(step.args) for step in earlier)
    loading = [step for step in earlier if step.name in ("source", ".") or (is_exported and step.name in _LISTING)]
    paths = [path for step in loading for path in map(step.path, step.args) if is_secret_file(path)]
    if not paths:
        return []
    from aios_hooks.guard.rules.secret_files import start_of
    from aios_hooks.guard.secret_lines import holds_secret, name_in

    lines = [line for path in paths for line in start_of(path).splitlines()]
    return [name_in(line) for line in lines if holds_secret(line) and name_in(line).isidentifier()]
