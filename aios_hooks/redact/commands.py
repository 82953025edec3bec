"""Secrets that are known by their place in a command: after a flag, as its argument, or piped into it."""

from aios_hooks.redact.labels import NOT_VALUES, value_at
from aios_hooks.redact.text import DIGITS, Span, Text, stands_in
from aios_hooks.redact.values import is_name

_REACH = 256
_COMMAND_ENDS = ("\n", " && ", " | ", "; ")
# A program, and the flag after which it takes a secret.
_FLAGS = (
    ("mysql", " -p"),
    ("mariadb", " -p"),
    ("sshpass", " -p "),
    ("sshpass", " -p"),
    (" login", " -p "),
    ("mongo", " -p "),
    ("redis-cli", " -a "),
    ("sqlcmd", " -P "),
    ("mosquitto_", " -P "),
    ("zip ", " -P "),
    ("ldap", " -w "),
    ("security add-", " -w "),
    ("security ", "keychain -p "),
    ("ssh-keygen", " -N "),
    ("openssl", " pass:"),
    ("openssl enc", " -k "),
    ("curl", " -u "),
    ("curl", " --user "),
)
_JAVA_FLAGS = ("-storepass ", "-keypass ", "-srcstorepass ", "-deststorepass ", "-srckeypass ", "-destkeypass ")
# Commands whose first argument is a secret. Prose names them too, so the argument must not be a word.
_FIRST_ARGUMENTS = ("vault login ", "bao login ", "operator unseal ", "add-authtoken ", "cargo login ", "wandb login ")
# What shows that a command reads a secret from its standard input.
_READERS = (
    "-stdin", "--with-token", "--with-api-key", "sudo -s ", "passphrase-fd", "chpasswd", "vault login", "kinit",
    "secret set ", "secret put ", "secret create ", "env add ", "pass stdin", "passin stdin",
)  # fmt: skip
_ACCOUNT_STATEMENTS = ("create user", "alter user", "create role", "alter role", "grant all", "grant select")


def flag_values(text: Text) -> list[Span]:
    spans = []
    for program, flag in _FLAGS:
        if flag not in text.source:
            continue
        done = 0
        for place in text.places(program):
            command = _command_at(text, place)
            start = place + command.find(flag) + len(flag)
            if flag not in command or start < done:
                continue
            start, done, _quoted = value_at(text, start)
            if program == "curl":
                start = text.source.find(":", start, done) + 1 or done
            spans += _password(text, start, done)
    for flag in _JAVA_FLAGS if "pass " in text.lower else ():
        for place in text.places(flag):
            start, end, _quoted = value_at(text, text.skip(place + len(flag), " "))
            before = text.before(place, _REACH)
            if "keytool" in before or "jarsigner" in before or not is_name(text.source[start:end]):
                spans += _password(text, start, end)
    return spans


def first_arguments(text: Text) -> list[Span]:
    spans = []
    for command in _FIRST_ARGUMENTS:
        for place in text.places(command):
            start = place + len(command)
            for word in _command_at(text, start).split(" "):
                if word and word[0] != "-" and "=" not in word.rstrip("="):
                    break
                start += len(word) + 1
            start, end, _quoted = value_at(text, start)
            if end - start >= 6 and not is_name(text.source[start:end]):
                spans += _password(text, start, end)
    return spans


def piped_values(text: Text) -> list[Span]:
    """As in `echo X | docker login --password-stdin`, or the same with `<<< X`."""
    spans = []
    for place in text.places("|") if "echo " in text.lower or "printf " in text.lower else ():
        before = text.before(place, 4 * _REACH).replace("\\\n", "  ").rpartition("\n")[2].rpartition("|")[2]
        printer = max(before.rfind("echo "), before.rfind("printf "))
        if printer >= 0 and _reads_secret(_command_at(text, place + 1)):
            start = place - len(before) + printer
            for word in before[printer:].split(" "):
                if word.strip("'\"") not in ("echo", "printf", "-n", "-e", "--", "%s", "%s\\n", ""):
                    break
                start += len(word) + 1
            if start < place:
                start, end, is_quoted = value_at(text, start)
                spans += _password(text, start, end if is_quoted else min(end, place))
    for place in text.places("<<<"):
        if _reads_secret(text.before(place, _REACH).rpartition("\n")[2]):
            spans += _password(text, *value_at(text, text.skip(place + 3, " "))[:2])
    return spans


def sql_passwords(text: Text) -> list[Span]:
    """What follows IDENTIFIED BY. English has those words too, so something must show that this is SQL."""
    spans = []
    for place in text.places("identified "):
        clause = text.lower[place : place + 64].split(" ")
        words = clause[:4] if clause[1] == "with" else clause[:2]
        if words[-1] != "by":
            continue
        start, end, is_quoted = value_at(text, place + len(" ".join(words)) + 1)
        before = text.lower[max(place - _REACH, 0) : place]
        is_sql = text.source.startswith("IDENTIFIED", place) or (is_quoted and before.endswith("' "))
        is_english = before.endswith((" is ", " are ", " be ", "ly "))
        if is_sql or (not is_english and any(statement in before for statement in _ACCOUNT_STATEMENTS)):
            spans += _password(text, start, end)
    return spans


def _command_at(text: Text, start: int) -> str:
    command = text.source[start : start + _REACH].replace("\\\n", "  ")
    for end in _COMMAND_ENDS:
        command = command.partition(end)[0]
    return command


def _reads_secret(command: str) -> bool:
    command = command.replace("sudo -s ", "").lower()  # only -S reads the password
    return any(sign in command for sign in _READERS) and ("-stdin" not in command or _names_secret(command))


def _names_secret(command: str) -> bool:
    return any(word in command for word in ("pass", "token", "secret", "key-stdin"))


def _password(text: Text, start: int, end: int) -> list[Span]:
    value = text.source[start:end]
    is_port = ":" in value and not value.strip(DIGITS + ":.")
    if stands_in(value) or is_port or value[0] == "-" or value.lower() in NOT_VALUES.split():
        return []
    return [(start, end, "password")]
