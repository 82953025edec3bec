"""Reading a short script for calls that delete, write, run a command or print a secret.

It knows no language well. It tells strings from code, and works out paths that are built from literals.
"""

import os

from aios_hooks.guard.changes import APPEND, DELETE, EDIT, MOVE, REPLACE, Change
from aios_hooks.guard.check import check_script
from aios_hooks.guard.places import repo_root
from aios_hooks.guard.rules.files import check_changes
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.secret_names import is_secret_file, is_secret_variable
from aios_hooks.guard.shell.call import UNKNOWN, Call, quote
from aios_hooks.guard.shell.expansion import Shell
from aios_hooks.guard.verdict import ASK, DENY, Verdict

_TREE_DELETERS = ("rmtree", "remove_tree", "rm_rf", "rm_r", "remove_dir", "remove_entry", "rimraf", "rimrafSync")
_DELETERS = ("unlink", "unlinkSync", "rm", "rm_f", "rmSync", "rmdirSync", "removeSync", "emptyDirSync")
_FILE_MODULES = ("os", "File", "Deno", "fs", "fse", "shutil", "FileUtils")
_RUNNERS = ("system", "popen", "execSync", "spawnSync", "execFileSync", "check_call", "check_output", "shell_exec")
_WRITERS = ("write_text", "write_bytes", "writeFile", "writeFileSync", "file_put_contents", "writeTextFile")
_READERS = ("read_text", "read_bytes", "readFile", "readFileSync", "file_get_contents", "dotenv_values", "read")
_PRINTERS = ("print", "pprint", "puts", "log", "echo", "say", "p", "stdout")
_PATH_WORDS = (
    "os", "path", "pathlib", "Path", "join", "resolve", "expanduser", "expand_path", "abspath", "str", "r", "f",
    "process", "env", "environ", "ENV", "Dir", "File", "tempfile",
)  # fmt: skip
_TEMP_MAKERS = ("mkdtemp", "mkstemp", "gettempdir", "tmpdir", "mkdtempSync", "NamedTemporaryFile", "TemporaryDirectory")
_TEMP_PATH = "/tmp/tmp.XXXXXXXXXX"
_HOME_WORDS = ("home", "homedir", "HOME")

# A name, a mark, or a string, which keeps its opening quote so that it is never taken for a name.
_Tokens = list[str]


def check_code(code: str, call: Call, scene: Scene) -> Verdict | None:
    script = _Script(_tokens(code, call.name.startswith(("node", "deno", "bun", "ts"))), call, scene)
    for index, token in enumerate(script.tokens):
        scene.seconds_left()
        if verdict := script.check(index, token):
            return verdict
    return None


class _Script:
    def __init__(self, tokens: _Tokens, call: Call, scene: Scene) -> None:
        self.tokens, self.call, self.scene = tokens, call, scene
        self.has_subprocess = "subprocess" in tokens
        self.variables: dict[str, str] = {}
        self.items: dict[str, list[str]] = {}  # the strings that a loop's variable runs through

    def check(self, index: int, token: str) -> Verdict | None:
        tokens = self.tokens
        if token[0] == "`" and self.call.name.startswith(("perl", "ruby", "php")):
            return self._shell(token[1:])
        if not token.isidentifier() or tokens[index - 1 : index] == ["/"]:
            return None  # after a slash, a name is inside a regular expression or a path
        if value := self._bound_value(index):
            self.variables[token] = value
            self.items[token] = self._listed(index + 1) if tokens[index + 1 : index + 2] == ["in"] else []
            return None
        owner = tokens[index - 2] if index > 1 and tokens[index - 1] == "." else ""
        if token in _TREE_DELETERS + _DELETERS or (token in ("remove", "delete") and owner in _FILE_MODULES):
            arguments = self._arguments(index)
            tree = token in _TREE_DELETERS or any("recursive" in argument for argument in arguments)
            is_call = self.call.name.startswith(("perl", "ruby")) or tokens[index + 1 : index + 2] == ["("]
            paths = self.items.get("".join(arguments[0])) or [self._path(index, token == "unlink")]
            return next(filter(None, (self._change(DELETE, path, tree) for path in paths if is_call)), None)
        if token in ("rename", "renameSync", "move", "replace") and owner in _FILE_MODULES:
            return self._change(MOVE, self._path(index, False), True)
        if (
            token in _RUNNERS
            or token in ("exec", "spawn")
            or (token in ("run", "call", "Popen") and self.has_subprocess)
        ):
            return self._command(self._arguments(index))
        if token in ("execute", "executescript", "query", "drop_all", "flushall", "flushdb", "drop_database"):
            return self._database(token, self._arguments(index)[0])
        if token in _PRINTERS:
            return self._printed(self._arguments(index)[0])
        return self._file_use(index, token, owner)

    def _bound_value(self, index: int) -> str:
        """What a name is set to by `NAME = …`, `for NAME in …` or `with … as NAME`, if it is set here."""
        before, after = self.tokens[index - 1 : index], self.tokens[index + 1 : index + 3]
        if after[:1] == ["="] and after[1:] != ["="]:
            return self._value(self._arguments(index + 1)[0])
        if before == ["for"] and after[:1] == ["in"]:
            return self._match(self._arguments(index + 1)[0])
        if before == ["as"]:
            opener = self._arguments(next((at for at in range(index, 0, -1) if self.tokens[at] == "\n"), 0))[0]
            return _TEMP_PATH if any(token in _TEMP_MAKERS for token in opener) else UNKNOWN
        return ""

    def _listed(self, index: int) -> list[str]:
        """The items of a list of plain strings that follows a word."""
        inside = [token for token in self._arguments(index)[0] if token not in ("[", "]", ",", ":")]
        return [self._value([token]) for token in inside] if all(token[0] in "'\"" for token in inside) else []

    def _match(self, tokens: _Tokens) -> str:
        """The shape of the paths that `glob.glob(PATTERN)` or `FOLDER.rglob(PATTERN)` gives."""
        if len(tokens) < 6 or tokens[-1] != ":" or tokens[-5] not in ("glob", "iglob", "rglob"):
            return UNKNOWN
        folder = "" if tokens[0] == "glob" else self._value(tokens[:-6])
        pattern = self._value(tokens[-3:-2]).replace("?", "*").replace("*", UNKNOWN)
        depth = UNKNOWN + "/" if tokens[-5] == "rglob" else ""
        return UNKNOWN if "[" in pattern else os.path.join(folder, depth + pattern)

    def _file_use(self, index: int, token: str, owner: str) -> Verdict | None:
        if token not in (*_WRITERS, *_READERS, "open", "appendFileSync") and (owner, token) != ("File", "write"):
            return None
        path = self._path(index, token.endswith(("_text", "_bytes")))
        modes = [item[1:] for argument in self._arguments(index)[1:2] for item in argument if item[0] in "'\""]
        mode = _mode_of(token, "".join(modes[:1]))
        if mode.startswith("a"):
            return self._change(APPEND, path, tree=False)
        if mode.startswith("w") and self._writes_nothing(index, token):
            return self._change(REPLACE, path, tree=False)
        if mode.startswith(("w", "x")) or "+" in mode:
            return self._change(EDIT, path, tree=False)
        shows = "-p" in self.call.args or any(name in _PRINTERS for name in self.tokens)
        if shows and is_secret_file(path) and not any(name in ("keys", "len", "split") for name in self.tokens):
            from aios_hooks.guard.rules.secret_files import check_read, reaches_screen

            return check_read(self.call.path(path), self.scene) if reaches_screen(self.call) else None
        return None

    def _writes_nothing(self, index: int, token: str) -> bool:
        """Whether a file that is opened for writing is left empty."""
        if token == "open" and not any(name.startswith(("write", "dump", "print", "to_")) for name in self.tokens):
            return True
        return self._arguments(index)[1:2] in ([["'"]], [['"']])

    def _printed(self, argument: _Tokens) -> Verdict | None:
        names = [item.lstrip("'\"") for item in argument]
        if names[:1] not in (["os"], ["process"], ["ENV"]) or self.call.captured or self.call.reader:
            return None
        secret = next(filter(is_secret_variable, names[-3:]), "")
        reason = f"This would print {secret}, and what is shown goes to the model and into the transcript."
        return Verdict(DENY, "secrets", reason, f'test -n "${secret}" && echo set') if secret else None

    def _change(self, action: str, path: str, tree: bool) -> Verdict | None:
        text = "\n".join(token[1:] for token in self.tokens if token[0] in "'\"`" and token[1:] != path)
        return check_changes([Change(action, self.call.path(path), tree, text=text)], self.call, self.scene)

    def _command(self, arguments: list[_Tokens]) -> Verdict | None:
        words = [item[1:] for argument in arguments if "=" not in argument for item in argument if item[0] in "'\"`"]
        if not words:
            return None
        return self._shell(words[0] if " " in words[0] else " ".join(map(quote, words)))

    def _shell(self, script: str) -> Verdict | None:
        shell = Shell(self.call.cwd, dict(self.scene.env), self.call.place)
        verdict = check_script(script, shell, self.scene)
        return None if verdict and verdict.rule == "unreadable" else verdict

    def _database(self, token: str, argument: _Tokens) -> Verdict | None:
        from aios_hooks.guard.rules.databases import backup_command
        from aios_hooks.guard.rules.sql import destructive_statement

        found = destructive_statement(self._value(argument)) if token.startswith(("execute", "query")) else token
        if not found or any(item[1:] == ":memory:" for item in self.tokens) or self._opens_only_scratch():
            return None
        reason = f"`{found}` would destroy data that git cannot bring back. Take a backup first."
        return Verdict(ASK, "databases", reason, backup_command("sqlite" if "sqlite3" in self.tokens else "psql"))

    def _opens_only_scratch(self) -> bool:
        paths = [self._path(index, False) for index, token in enumerate(self.tokens) if token == "connect"]
        return bool(paths) and all(path.startswith("/tmp/") and not repo_root(path) for path in paths)

    def _arguments(self, index: int) -> list[_Tokens]:
        """The arguments after a name, with or without parentheses."""
        rest = self.tokens[index + 1 : index + 200]
        enclosed = rest[:1] == ["("]
        arguments: list[_Tokens] = [[]]
        level = 0
        for token in rest[enclosed:]:
            level += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            if level < 0 or (not level and not enclosed and token in (";", "\n", "or", "if")):
                break
            if token == "," and not level:
                arguments.append([])
            elif token != "\n":
                arguments[-1].append(token)
        return arguments

    def _path(self, index: int, may_be_method: bool) -> str:
        """The path that a call acts on: its first argument, or the object in `Path("x").unlink()`."""
        first = self._arguments(index)[0]
        is_method = may_be_method and index > 1 and self.tokens[index - 1] == "."
        if not is_method or (self.tokens[index] == "unlink" and first and "=" not in first):
            return self._value(first)
        start, level = index - 2, 0
        while start and (level := level + (self.tokens[start] == ")") - (self.tokens[start] == "(")):
            start -= 1
        return self._value(self.tokens[start : index - 1])

    def _value(self, tokens: _Tokens) -> str:
        """The path or the text that an expression builds."""
        value, is_new_part = "", False
        for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], " "], strict=False):
            if token.lstrip("'\"") in _HOME_WORDS and (token.isidentifier() or "environ" in tokens or "ENV" in tokens):
                piece = self.scene.home
            elif token[0] in "'\"`":
                piece = self._string_value(token)
            elif token in _TEMP_MAKERS:
                return _TEMP_PATH
            elif token.isidentifier():
                piece = self._name_value(before, token, after)
            else:
                is_new_part = is_new_part or token in (",", "/")
                continue
            if piece:
                value = os.path.join(value, piece) if is_new_part else value + piece
                is_new_part = False
        return value[:4096] or UNKNOWN

    def _string_value(self, token: str) -> str:
        """A string's text, up to the first thing that is put into it."""
        text = token[1:].replace("$ENV{HOME}", "~").replace("${process.env.HOME}", "~")
        if text.startswith("~"):
            text = self.scene.home + text[1:]
        if "{" in text:
            return text.partition("{")[0].rstrip("$#") + UNKNOWN
        return text

    def _name_value(self, before: str, name: str, after: str) -> str:
        """What a name adds to a path: a variable's value, or nothing for a word such as `join`."""
        may_be_variable = before != "." and after[0] not in "'\""  # not in os.path or f"…"
        if may_be_variable and name in self.variables:
            return self.variables[name]
        if name in _PATH_WORDS:
            return ""
        return UNKNOWN


def _mode_of(function: str, mode_argument: str) -> str:
    """The mode in which a function opens its file, as `open` spells it."""
    if function == "open":
        return mode_argument
    if function in _READERS:
        return "r"
    return "a" if function == "appendFileSync" else "w"


def _tokens(code: str, slashes_comment: bool) -> _Tokens:
    tokens = []
    at = 0
    while at < len(code):
        character, end = code[at], at + 1
        if character in "'\"`":
            closer = character * 3 if code.startswith(character * 3, at) else character
            end = at + len(closer)
            while end < len(code) and not code.startswith(closer, end):
                end += 2 if code[end] == "\\" else 1
            tokens.append(character + code[at + len(closer) : end])
            end += len(closer)
        elif code.startswith("//" if slashes_comment else "#", at):
            end = code.find("\n", at) % (len(code) + 1)
        elif character.isalnum() or character == "_":
            while end < len(code) and (code[end].isalnum() or code[end] == "_"):
                end += 1
            tokens.append(code[at:end])
        elif character not in " \t$":
            tokens.append(character)
        at = end
    return tokens
