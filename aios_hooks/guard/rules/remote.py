"""The one rule for every tool that may act on something remote: ask when it is told to delete, or to show a secret."""

from aios_hooks.guard.remote_words import is_destroying, is_revealing, is_small, only_reads, words_in
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import THROWAWAY, Call
from aios_hooks.guard.verdict import ASK, Verdict, clipped

_MAX_SUBCOMMANDS = 6
_HTTP_CLIENTS = ("curl", "wget", "http", "https", "xh", "curlie")
_TRIALS = (
    "--dryrun",
    "--dry-run",
    "-dry-run",
    "--preview-only",
    "--what-if",
    "--help",
    "-help",
    "help",
    "--noop",
    "--only-names",
)
_TEXT_OPTIONS = ("--message", "--title", "--body", "--search", "--label", "--name", "--query")
_PLAIN_FLAGS = ("-raw", "--raw", "--plain", "--json", "-json", "--force", "--yes")
_FLAG_VERBS = ("delete", "destroy", "purge", "drop", "prune", "truncate", "wipe")
_DESTROYING_FLAGS = ("--remove", "-replace", "--replace-all", "--reset-offsets")
_SQL_WORDS = frozenset(("sql", "query", "statement", "execute", "ddl"))
_STORE_WORDS = frozenset(("vault", "secret", "credential", "keychain"))
_REVEALING_FLAGS = ("--reveal", "--with-decryption", "--decrypt", "--show-token", "--show-secret", "--show-password")
_SECRET_STORES = ("bw", "bao", "sops", "doppler", "infisical", "chamber", "keyring", "pass", "gopass", "lpass")
# Their own rules know better what a deletion costs.
_JUDGED_ELSEWHERE = ("docker", "podman", "nerdctl", "docker-compose", "podman-compose", "kubectl", "oc", "helm")
# What says it in no such verb. Each is a program, and words that together make it so.
_ODD_DELETIONS = (
    *("terraform state push", "tofu state push", "terragrunt state push", "pulumi down", "azd down", "railway down"),
    *("rclone sync", "gsutil rsync -d", "docker stack rm", "docker service rm", "docker secret rm"),
    *("gh pr checkout --force", "gh repo sync --force"),
)
_ODD_REVELATIONS = (
    *(
        "gh auth status -t",
        "az keys list",
        "az list-keys",
        "git credential fill",
        "op read",
        "sops -d",
        "gpg --export-secret-keys",
    ),
    *("security find-generic-password -w", "security find-generic-password -g", "security find-internet-password -w"),
    "kubectl config view --raw",
)


def check(call: Call, scene: Scene) -> Verdict | None:
    if call.place == THROWAWAY or _is_trial(call):
        return None
    if _destroys(call):
        return destruction_verdict(call.line(), f"{call.name} --help")
    if not _reveals(call):
        return None
    from aios_hooks.guard.rules.secret_files import reaches_screen

    return revelation_verdict(call.line()) if reaches_screen(call) else None


def destruction_verdict(line: str, instead: str = "") -> Verdict:
    return Verdict(ASK, "clouds", f"`{clipped(line)}` would destroy live resources or their data.", instead)


def revelation_verdict(line: str) -> Verdict:
    reason = (
        f"`{clipped(line)}` prints a secret, and what is shown goes to the model and into the transcript. "
        "Pipe it to the program that needs it, or count it."
    )
    return Verdict(ASK, "secrets", reason, "COMMAND | wc -c")


def _is_trial(call: Call) -> bool:
    if call.args[-1:] == ["-h"] or any(arg.removesuffix("=true") in _TRIALS for arg in call.args):
        return True
    # To a tool that copies or backs up, -n means a dry run. To most others it is a name.
    return "-n" in call.args and call.name in ("gsutil", "rclone", "restic", "borg")


def _destroys(call: Call) -> bool:
    if call.name in _HTTP_CLIENTS or call.args[:1] in (["api"], ["rest"]):
        from aios_hooks.guard.rules.http_requests import is_deletion

        return is_deletion(call)
    if _is_one_of(_ODD_DELETIONS, call):
        return True
    if call.name in _JUDGED_ELSEWHERE:
        return False
    subcommands = _subcommands(call)
    if is_destroying(subcommands) or "delete" in words_in(call.name):
        return True
    if any(map(_is_destroying_flag, call.args)) and not only_reads(subcommands):
        return True
    return _sends_destructive_sql(call)


def _is_destroying_flag(arg: str) -> bool:
    flag = arg.partition("=")[0]
    words = words_in(flag)
    if not (flag.startswith("-") and words) or flag == "--delete-branch":  # which only follows a merge
        return False
    return flag in _DESTROYING_FLAGS or (words[0] in _FLAG_VERBS and not is_small(words))


def _sends_destructive_sql(call: Call) -> bool:
    """A sentence is read as SQL only where the subcommand or an option says that it is."""
    names = [arg.partition("=")[0] for arg in call.args]
    if _SQL_WORDS.isdisjoint(word for name in names if " " not in name for word in words_in(name)):
        return False
    from aios_hooks.guard.rules.sql import destructive_statement

    texts = [arg.partition("=")[2] if arg.startswith("--") else arg for arg in call.args if " " in arg]
    return any(map(destructive_statement, texts))


def _reveals(call: Call) -> bool:
    if call.name in _HTTP_CLIENTS:
        return False
    if _is_one_of(_ODD_REVELATIONS, call) or any(arg.startswith(_REVEALING_FLAGS) for arg in call.args):
        return not any(arg.startswith(("--in-place", "--output=")) for arg in call.args)
    if call.name in ("kubectl", "oc"):
        return _prints_kubernetes_secret(call) or call.args[:2] == ["create", "token"]
    subcommands = _subcommands(call)
    if (call.name, *subcommands[:1]) in (("heroku", "config"), ("railway", "variables")):
        return "--set" not in call.args
    if "get-credentials" in subcommands or call.name == "security":  # these write a file, or print only names
        return False
    is_store = call.name in _SECRET_STORES or not _STORE_WORDS.isdisjoint(words_in(call.name))
    return is_revealing(subcommands, is_secret_store=is_store)


def _prints_kubernetes_secret(call: Call) -> bool:
    """Only some output formats show a secret's data."""
    text = " ".join(call.args)
    names_secret = any(arg.partition("/")[0] in ("secret", "secrets") for arg in call.args)
    is_whole = any(form in text for form in ("yaml", "json")) and "jsonpath" not in text
    return "get" in call.args and names_secret and (is_whole or ".data" in text)


def _subcommands(call: Call) -> list[str]:
    """The first arguments that could be a verb or a noun: not an option, its value, a path or a sentence."""
    found = []
    for before, arg in zip(["", *call.args], call.args, strict=False):
        if arg == "--":
            break
        is_word = arg[:1].isalpha() and all(character.isalnum() or character in "-_:" for character in arg)
        # Which options take a value is not known, so after one only a bare word can be a verb.
        may_take_value = before.startswith("-") and "=" not in before and before not in _PLAIN_FLAGS
        is_value = before in _TEXT_OPTIONS or (may_take_value and not arg.isalpha())
        if is_word and not is_value:
            found.append(arg)
    return found[:_MAX_SUBCOMMANDS]


def _is_one_of(forms: tuple[str, ...], call: Call) -> bool:
    for form in forms:
        program, *words = form.split()
        if call.name == program and all(word in call.args for word in words):
            return True
    return False
