"""Printing a secret from the environment or from a credential store."""

from aios_hooks.guard.scene import Scene
from aios_hooks.guard.secret_names import is_secret_variable
from aios_hooks.guard.shell.call import HERE, Call
from aios_hooks.guard.verdict import ASK, DENY, Verdict, clipped

_SHOWN = "and what is shown goes to the model and into the transcript"
# For each program, sets of words that together make it print a credential.
_READS = {
    "gh": ("auth token", "auth status --show-token", "auth status -t"),
    "aws": (
        *("secretsmanager get-secret-value", "ssm --with-decryption", "configure get aws_secret_access_key"),
        *("configure export-credentials", "ecr get-login-password", "sts get-session-token"),
    ),
    "gcloud": ("auth print-access-token", "auth print-identity-token", "secrets versions access"),
    "az": ("account get-access-token", "keyvault secret show", "storage keys list"),
    "kubectl": ("config view --raw",),
    "vault": ("kv get", "print token"),
    "op": ("read", "item get --reveal"),
    "pass": ("show",),
    "security": ("find-generic-password -w", "find-generic-password -g", "find-internet-password -w"),
    "heroku": ("auth:token", "config"),
    "doppler": ("secrets get",),
    "gpg": ("--export-secret-keys",),
}


def check(call: Call, scene: Scene) -> Verdict | None:
    names = _variables_printed(call, scene)
    if not names and not _reads_store(call):
        return None
    from aios_hooks.guard.rules.secret_files import reaches_screen

    if not reaches_screen(call):
        return None
    if names:
        instead = f'test -n "${names[0]}" && echo set' if names[0].isidentifier() else "env | cut -d= -f1"
        return Verdict(DENY, "secrets", f"This would print {names[0]}, {_SHOWN}.", instead)
    reason = f"`{clipped(call.line())}` prints a secret, {_SHOWN}. Pipe it to the program that needs it, or count it."
    return Verdict(ASK, "secrets", reason, "COMMAND | wc -c")


def _variables_printed(call: Call, scene: Scene) -> list[str]:
    if call.name in ("echo", "printf"):
        return [name for name in call.used if is_secret_variable(name)]
    if call.name == "printenv" and call.args:
        return [name for name in call.args if is_secret_variable(name)]
    if call.name not in ("env", "printenv", "set", "export", "declare") or call.args not in ([], ["-p"], ["-x"]):
        return []
    held = [name for name, value in scene.env.items() if value and call.place == HERE and is_secret_variable(name)]
    reader = call.reader
    while reader and not (reader.name.endswith("grep") or reader.name == "rg"):
        reader = reader.reader
    if not reader or "-v" in reader.args:
        return held
    patterns = [arg.upper().replace("\\|", "|") for arg in reader.args if not arg.startswith("-")]
    words = [word.strip("^$=()") for pattern in patterns for word in pattern.split("|")]
    if any(is_secret_variable("_" + word) for word in words):
        return ["the secrets in the environment"]
    return [name for name in held if any(word in name for word in words)]


def _reads_store(call: Call) -> bool:
    if call.name in ("kubectl", "oc") and "get" in call.args:
        text = " ".join(call.args)
        is_secret = any(arg.partition("/")[0] in ("secret", "secrets") for arg in call.args)
        whole = any(form in text for form in ("yaml", "json")) and "jsonpath" not in text
        return is_secret and (whole or ".data" in text)
    return any(all(word in call.args for word in words.split()) for words in _READS.get(call.name, ()))
