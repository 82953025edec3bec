"""Printing a file of secrets. Using one, or showing only its names or its size, passes."""

import os

from aios_hooks.guard.scene import Scene
from aios_hooks.guard.secret_names import is_secret_file
from aios_hooks.guard.shell.call import HERE, Call, quote
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.verdict import DENY, Verdict

GREPS = ("grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack")
_PROGRAM_FIRST = ("sed", "gsed", "awk", "gawk", "jq", "yq", "perl")
_PRINTERS = (
    *("cat", "tac", "nl", "head", "tail", "less", "more", "bat", "batcat", "sort", "uniq", "cut", "paste", "column"),
    *("tr", "rev", "fold", "fmt", "pr", "strings", "xxd", "od", "hexdump", "base64", "base32", "diff", "sdiff", "comm"),
    *("tee", "dd", "zcat", "iconv", "envsubst", "expand", "vi", "vim", "view", "nano", *GREPS, *_PROGRAM_FIRST),
)
_VALUE_PATTERNS = ("=.*", "=.+", "=).*", "=\\).*")
GREP_VALUES = "-e -f -m -A -B -C -g -t -T -d --regexp --file --glob --type --include --exclude --exclude-dir"


def check(call: Call, scene: Scene) -> Verdict | None:
    for path in filter(None, _files_read(call)):
        verdict = check_read(call.path(path), scene, look=call.place == HERE)
        if verdict and _shows_a_secret(call, call.path(path), scene):
            return verdict
    if call.name in GREPS and call.place == HERE and not hides_values(call) and reaches_screen(call):
        return _check_recursive(call, scene)
    return None


def _shows_a_secret(call: Call, path: str, scene: Scene) -> bool:
    """Whether any secret of the file gets through the call and the rest of its pipeline."""
    if hides_values(call) or not reaches_screen(call):
        # A mask may hide one name and not another.
        return any(not hides_values(call, name) and reaches_screen(call, name) for name in _secret_names(call, path))
    from aios_hooks.guard.rules.secret_output import prints_no_secret

    return call.place != HERE or not prints_no_secret(call, path, scene)


def _secret_names(call: Call, path: str) -> list[str]:
    if call.place != HERE or "env" not in os.path.basename(path):
        return []
    from aios_hooks.guard.rules.secret_output import secret_lines_printed
    from aios_hooks.guard.secret_lines import name_in

    return [name_in(line) for line in secret_lines_printed(call, path) if "=" in line]


def check_read(path: str, scene: Scene, look: bool = True) -> Verdict | None:
    """The verdict on showing one file, by any tool."""
    look = look and "\0" not in path
    path = os.path.normpath(path)
    if not (is_secret_file(path) or (look and is_secret_file(os.path.realpath(path)))):
        return None
    if look and (os.path.isdir(path) or _is_harmless(path)):
        return None
    reason = f"{scene.show(path)} holds secrets, and what is shown goes to the model and into the transcript."
    return Verdict(DENY, "secrets", reason, _harmless_look_at(path, scene))


def _harmless_look_at(path: str, scene: Scene) -> str:
    """A command that shows a secret file's names or size, and none of its values."""
    name = quote(path if scene.show(path).startswith("~") else scene.show(path))
    if "\0" in name:
        return "ls -la"
    if "env" in os.path.basename(path):
        return f"grep -o '^[A-Za-z_][A-Za-z0-9_]*=' {name}"
    return f"ls -l {name}"


def reaches_screen(call: Call, name: str = "") -> bool:
    """Whether what the call prints, or its value for `name`, is still readable at the end of its pipeline."""
    while call.reader:
        call = call.reader
        if not (call.name in _PRINTERS or call.line() == "xargs") or hides_values(call, name):
            return False
    return not call.captured


def hides_values(call: Call, name: str = "") -> bool:
    """Whether the call prints only names, counts or nothing. Given a variable's `name`, whether it hides that one."""
    if call.name in GREPS:
        options = Options(call.args, GREP_VALUES)
        pattern = options.value("-e --regexp") or "".join(options.operands[:1])
        names_only = pattern.startswith("^") and "." not in pattern and "=" not in pattern.replace("[^=", "[")[:-1]
        names_only &= "[^" not in pattern or "=" in pattern.partition("[^")[2].partition("]")[0]
        quiet = options.has("-q -c -l -L --quiet --silent --count --files-with-matches --files-without-match --files")
        return quiet or (options.has("-o --only-matching") and names_only)
    if call.name == "cut":
        options = Options(call.args, "-d -f --delimiter --fields")
        return options.value("-d --delimiter") in ("=", ":") and options.value("-f --fields") == "1"
    if call.name in ("sed", "gsed", "perl"):
        return any(_masks(arg, name) for arg in call.args) or Options(call.args, "-e -f").has("-i --in-place")
    if call.name in ("awk", "gawk"):
        text = " ".join(call.args)
        fields = {piece[:1] for piece in text.split("$")[1:]}
        return "print" in text and fields <= {"1"} and ("-F=" in text or "-F =" in text or "END" in text)
    if call.name in ("jq", "yq"):
        return any(arg.rpartition("|")[2].strip().startswith(("keys", "length", "empty", "has(")) for arg in call.args)
    return call.name == "diff" and Options(call.args).has("-q --brief")


def _masks(script: str, name: str) -> bool:
    """Whether a sed script replaces what follows `name=`. A script that spells out no name replaces every value."""
    for command in script.split(";") if "&" not in script else ():
        starts = [command.partition(tail)[0] for tail in _VALUE_PATTERNS if tail in command]
        for start in starts:
            spelt = "".join(each if each.isupper() or each == "_" else " " for each in start).split()
            parts = [part for part in spelt if len(part) > 2]
            is_open_ended = "*" in start or "+" in start or start.count("/") > 1
            if not (name and parts) or any(part in name if is_open_ended else name.endswith(part) for part in parts):
                return True
    return False


def _files_shown_by(last: Call) -> list[str]:
    """The files whose content comes out at the end of a pipeline."""
    if last.name not in _PRINTERS or hides_values(last):
        return []
    return _files_read(last) + [path for earlier in last.stdin.calls for path in _files_shown_by(earlier)]


def _files_read(call: Call) -> list[str]:
    """The files whose content the call may print."""
    if call.name in ("echo", "printf"):
        return _files_echoed(call)
    if call.name == "git":
        return _files_shown_by_git(call.args)
    if call.name.startswith("python") and call.args[:2] == ["-m", "json.tool"]:
        return [*call.args[2:3], call.stdin.path]
    if call.name == "openssl":
        return _keys_shown_by_openssl(call.args)
    if call.name == "cp" and call.args[-1:] in (["/dev/stdout"], ["/dev/stderr"]):
        return call.args[:-1]
    if call.name == "dd":
        if any(arg.startswith("of=") for arg in call.args):
            return []
        return [arg.removeprefix("if=") for arg in call.args if arg.startswith("if=")]
    if call.name in _PRINTERS or call.line() == "xargs":
        return _files_printed(call)
    return []


def _files_echoed(call: Call) -> list[str]:
    """As in `echo "$(cat .env)"`, and `while read line; do echo "$line"; done < .env`."""
    files = []
    if any(name.lower() not in ("k", "key", "name") for name in call.used):
        files.append(call.stdin.path)
    for quoted in call.quoted_calls:
        files += _files_shown_by(quoted)
    return files


def _files_shown_by_git(args: list[str]) -> list[str]:
    shows = any(verb in args for verb in ("show", "diff", "blame", "cat-file", "-p"))
    is_summary = any(arg.startswith(("--stat", "--name", "--quiet", "--numstat")) for arg in args)
    if not shows or is_summary:
        return []
    operands = Options(args, "-S -G --grep --author").operands
    return [arg.rpartition(":")[2] for arg in operands if not arg.startswith(":")]


def _keys_shown_by_openssl(args: list[str]) -> list[str]:
    options = Options(args, "-in -out")
    is_quiet = options.has("-out") or "-pubout" in args or ("-noout" in args and "-text" not in args)
    if is_quiet or args[:1] not in (["rsa"], ["ec"], ["pkey"]):
        return []
    return options.values("-in")


def _files_printed(call: Call) -> list[str]:
    args = list(call.args)
    while call.name == "jq" and "--arg" in args:
        del args[args.index("--arg") : args.index("--arg") + 3]
    valued = ""
    if call.name in GREPS:
        valued = GREP_VALUES
    elif "sed" in call.name:
        valued = "-e"
    options = Options(args, valued)
    if call.name in ("sort", "base64") and options.has("-o --output"):
        return []
    files = options.operands
    if call.name in ("tee", "tr"):
        files = []
    elif call.name in GREPS + _PROGRAM_FIRST and not (options.values("-e --regexp") or options.has("-f --file")):
        files = files[1:]  # the first is the pattern or the program
    if call.stdin.path:
        files.append(call.stdin.path)
    return files


def _check_recursive(call: Call, scene: Scene) -> Verdict | None:
    """A search of a folder is stopped only when a secret file at its top has a line that would match."""
    options = Options(call.args, GREP_VALUES)
    patterns = options.values("-e --regexp") or options.operands[:1]
    wanted = options.values("--include -g --glob")
    for folder in options.operands[not options.has("-e --regexp") :] or ["."]:
        for path in matching_secrets(call.path(folder), patterns, options.has("-i --ignore-case")):
            from aios_hooks.guard.shell.globs import matches

            name = os.path.basename(path)
            unwanted = options.values("--exclude") + [glob[1:] for glob in wanted if glob.startswith("!")]
            if not any(matches(glob, name) for glob in [g for g in wanted if g[:1] != "!"] or ["*"]):
                continue
            verdict = None if any(matches(glob, name) for glob in unwanted) else check_read(path, scene)
            if verdict and _shows_a_secret(call, path, scene):
                skip = f"--glob=!{name}" if call.name == "rg" else f"--exclude={name}"
                instead = " ".join(map(quote, [call.name, skip, *call.args]))
                return Verdict(
                    DENY, "secrets", f"The search matches a line of a secret file. {verdict.reason}", instead
                )
    return None


def matching_secrets(folder: str, patterns: list[str], ignore_case: bool) -> list[str]:
    try:
        paths = [os.path.join(folder, name) for name in os.listdir(folder)[:2000]]
    except (OSError, ValueError):
        return []
    words = [word.strip("^$") for pattern in patterns for word in pattern.replace("\\|", "|").split("|")]
    found = []
    for path in filter(is_secret_file, paths):
        text = "\n".join(line for line in start_of(path).splitlines() if not line.startswith("#"))
        if text and any(
            w in ("", ".", ".*") or w in text or (ignore_case and w.lower() in text.lower()) for w in words
        ):
            found.append(path)
    return found


def _is_harmless(path: str) -> bool:
    """Some of these names are as often used for plain settings or for a certificate, so the content decides."""
    text = start_of(path).lower()
    if not text:
        return False
    if path.endswith(".pem"):
        return "-----begin" in text and "private key" not in text
    if path.endswith((".npmrc", ".envrc")):
        return not any(word in text for word in ("_auth", "password", "secret", "token", "key", "_url"))
    return False


def start_of(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return file.read(1 << 18).decode("utf-8", "replace")
    except OSError:
        return ""
