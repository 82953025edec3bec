"""PowerShell as the bash that would do the same, as far as the guard cares: programs, file cmdlets and redirects."""

from aios_hooks.guard.shell.call import quote
from aios_hooks.guard.shell.syntax import MAX_BYTES

_UNKNOWN_WORD = '"$POWERSHELL_VALUE"'  # a variable that nothing sets
_CMDLETS = {
    "rm": "remove-item ri del erase rd rmdir rm",
    "cat": "get-content gc type cat",
    "tee": "set-content out-file",
    "tee -a": "add-content ac",
    "truncate -s 0": "clear-content clc",
    "mv": "move-item mi move mv",
    "cp -r": "copy-item cpi copy cp",
    "cd": "set-location sl chdir cd push-location",
    "echo": "write-output write-host write echo",
    "ls": "get-childitem gci dir ls",
    "head": "select-object select sort-object out-string",
}
_BASH_NAMES = {alias: program for program, aliases in _CMDLETS.items() for alias in aliases.split()}
_IGNORED_VALUES = ("-erroraction", "-ea", "-encoding", "-value", "-exclude", "-totalcount", "-tail", "-first", "-last")
_SEPARATORS = ("&&", "||", "|", ";", "\n", "{", "}", "(", ")")
_REDIRECTS = ("2>&1", "*>&1", "2>", "*>", ">>", ">")


def as_bash(script: str) -> str:
    if len(script) > MAX_BYTES:
        return script  # the guard asks about it for its length
    pieces: list[str] = []
    words: list[str] = []
    is_piped = False
    for token in [*_tokens(script), ";"]:
        if token not in _SEPARATORS:
            words.append(token)
        elif words:
            pieces += [_command(words, is_piped), "|" if token == "|" else ";"]
            words, is_piped = [], token == "|"
    return " ".join(pieces[:-1])


def _command(words: list[str], is_piped: bool) -> str:
    if words[0].startswith("$") and words[1:2] == ["="]:
        return f"value=$({_command(words[2:], False)})" if words[2:] else ":"
    program, *args = words[1:] if words[0] in ("&", ".") and words[1:] else words
    name = _unquoted(program).replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    if name in _BASH_NAMES:
        return _cmdlet(_BASH_NAMES[name], args, is_piped)
    if program.startswith("$env:"):
        return f"echo {_word(program)}"
    # The path keeps a keyword such as `if` from being read as bash's.
    return " ".join([quote(f"/bin/{name}"), *map(_word, args)])


def _cmdlet(program: str, args: list[str], is_piped: bool) -> str:
    options = [arg.lower() for arg in args if arg.startswith("-")]
    if "-whatif" in options:
        return ":"
    operands = [
        _word(arg.replace("\\", "/").rstrip(","))
        for before, arg in zip(["", *args], args, strict=False)
        if not arg.startswith("-") and before.lower() not in _IGNORED_VALUES
    ]
    if program == "rm":
        program += " -r" if is_piped or any(option.startswith("-r") for option in options) else ""
        operands = operands or [_UNKNOWN_WORD]
    if program == "tee":
        program += " -a" if "-append" in options else ""
        operands = operands[:1]
    return " ".join([program, *operands])


def _word(token: str) -> str:
    if token in _REDIRECTS:
        return token.replace("*", "2")
    text = _unquoted(token)
    if text.lower() == "$null":
        return "/dev/null"
    if token.startswith("'") or "$" not in text:
        is_bare_path = text == token and all(character.isalnum() or character in "*?~/._-" for character in text)
        return text if is_bare_path else quote(text)
    name, slash, rest = text.removeprefix("$env:").removeprefix("$").partition("/")
    is_known = (
        text.startswith(("$env:", "$HOME", "$PWD")) and name.isascii() and name.isidentifier() and "$" not in rest
    )
    return f'"${name}"{quote(slash + rest) if slash else ""}' if is_known else _UNKNOWN_WORD


def _unquoted(token: str) -> str:
    return token[1:-1] if len(token) > 1 and token[0] in "'\"" and token[-1] == token[0] else token


def _tokens(script: str) -> list[str]:
    """Words with their quotes, separators and redirects."""
    tokens = []
    script = script.replace("\r\n", "\n").replace("`\n", " ")
    at = 0
    while at < len(script):
        mark = next((mark for mark in _SEPARATORS + _REDIRECTS if script.startswith(mark, at)), "")
        if mark:
            end = at + len(mark)
            tokens.append(mark)
        elif script[at] == "#":
            end = _end_of(script, "\n", at) - 1
        elif script.startswith(("@'", '@"'), at):
            end = _end_of(script, f"\n{script[at + 1]}@", at)
            tokens.append("'text'")
        elif script[at].isspace():
            end = at + 1
        else:
            end = _end_of_word(script, at)
            tokens.append(script[at:end])
        at = max(end, at + 1)
    return tokens


def _end_of_word(script: str, at: int) -> int:
    while at < len(script) and not script[at].isspace() and script[at] not in "|;{}()>":
        if script[at] in "'\"":
            at = _end_of(script, script[at], at + 1)
        else:
            at += 2 if script[at] == "`" else 1
    return at


def _end_of(script: str, closer: str, start: int) -> int:
    found = script.find(closer, start)
    return found + len(closer) if found >= 0 else len(script) + 1
