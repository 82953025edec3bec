"""Words to arguments: variables, `~`, field splitting and wildcards."""

import os

from aios_hooks.guard.shell.call import HERE, UNKNOWN, Call
from aios_hooks.guard.shell.syntax import MAX_BYTES, Part, UnreadableError, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# One argument in the making: pieces of text, each with whether it was quoted.
_Field = list[tuple[str, bool]]


class Shell:
    """What one shell process remembers between commands."""

    __slots__ = ("arrays", "cwd", "exits_on_error", "exported", "place", "stray_cwd", "variables")

    def __init__(self, cwd: str, variables: dict[str, str], place: str = HERE) -> None:
        self.cwd = cwd
        self.variables = variables
        self.place = place
        self.arrays: dict[str, list[str]] = {}  # "@" holds the positional parameters
        self.stray_cwd = ""  # where commands run if the last `cd` failed
        self.exits_on_error = False
        self.exported: dict[str, str] = {}  # what the command itself has exported or unset; replaced, never changed

    def fork(self) -> "Shell":
        child = Shell(self.cwd, dict(self.variables), self.place)
        child.arrays, child.exported = dict(self.arrays), self.exported
        child.stray_cwd, child.exits_on_error = self.stray_cwd, self.exits_on_error
        return child

    def lookup(self, name: str) -> str | None:
        if name.isdecimal() and "@" in self.arrays and len(name) < 4 and int(name):
            return "".join(self.arrays["@"][int(name) - 1 : int(name)])
        if name in ("$", "!", "RANDOM"):
            return "12345"  # some number: which one never changes a verdict
        return self.cwd if name == "PWD" else self.variables.get(name)


class Expansion:
    """Expands the words of one command. `substitute` walks a `$(…)` and returns its output and its last calls."""

    def __init__(self, shell: Shell, substitute: "Callable[[Part, Shell], tuple[str, list[Call]]]") -> None:
        self.shell = shell
        self.substitute = substitute
        self.used: list[str] = []
        self.quoted_calls: list[Call] = []

    def arguments(self, words: list[Word]) -> list[str]:
        arguments = []
        for word in words:
            choices = [word]
            if any(part.kind == "text" and not part.quoted and "{" in part.text for part in word):
                from aios_hooks.guard.shell.globs import expand_braces

                choices = expand_braces(word)
            for choice in choices:
                for field in self._fields(choice):
                    arguments += self._paths(field)
        return arguments

    def text(self, word: Word) -> str:
        """The word as one string, as in an assignment."""
        return _bounded("".join(" ".join(self._values(part)) for part in self._with_home(word)))

    def _with_home(self, word: Word) -> Word:
        if not word or word[0].kind != "text" or word[0].quoted:
            return word
        before, tilde, after = word[0].text.partition("~")
        if not tilde or (before and not (before.endswith("=") and before[:-1].isidentifier())):
            return word
        user, slash, rest = after.partition("/")
        if user:
            home = os.path.expanduser("~" + user) if user.isidentifier() else "~" + user
        else:
            home = self.shell.variables.get("HOME", UNKNOWN)
        return [Part("text", before + home, True), Part("text", slash + rest), *word[1:]]

    def _fields(self, word: Word) -> list[_Field]:
        fields: list[_Field] = [[]]
        size = 0
        for part in self._with_home(word):
            for index, value in enumerate(self._values(part)):
                size += len(value)
                if size > 4 * MAX_BYTES:
                    raise UnreadableError("it expands to too much text")
                if index:
                    fields.append([])
                if part.quoted or part.kind == "text":
                    fields[-1].append((value, part.quoted))
                    continue
                for number, piece in enumerate(value.replace("\n", " ").replace("\t", " ").split(" ")):
                    if number:
                        fields.append([])
                    if piece:
                        fields[-1].append((piece, False))
        return [field for field in fields if field]

    def _paths(self, field: _Field) -> list[str]:
        text = "".join(piece for piece, _ in field)
        bare = "".join(piece for piece, quoted in field if not quoted)
        if not ("*" in bare or "?" in bare or ("[" in bare and "]" in bare)):
            return [text]
        if self.shell.place != HERE or UNKNOWN in text or (UNKNOWN in self.shell.cwd and text[0] != "/"):
            return [text]
        from aios_hooks.guard.shell.globs import escape, glob

        return glob("".join(escape(piece) if quoted else piece for piece, quoted in field), self.shell.cwd) or [text]

    def _values(self, part: Part) -> list[str]:
        if part.kind == "text":
            return [part.text]
        if part.kind == "variable":
            return self._variable(part)
        if part.kind in ("substitution", "process"):
            output, calls = self.substitute(part, self.shell)
            self.quoted_calls += calls
            return [output.rstrip("\n") if part.kind == "substitution" else "/dev/fd/63"]
        for word in part.words:
            self.text(word)
        return [UNKNOWN]

    def _variable(self, part: Part) -> list[str]:
        name, operator = part.text, part.operator
        operand = self.text(part.words[0]) if part.words else ""
        if name in ("@", "*") or name.endswith("[@]"):
            items = self.shell.arrays.get("@" if name == "*" else name.removesuffix("[@]"))
            return [UNKNOWN] if items is None or operator else items
        value = self.shell.lookup(name)
        is_set = bool(value) if operator.startswith(":") else value is not None
        if operator.endswith("+"):
            return [operand if is_set else UNKNOWN if value is None else ""]
        if operator == "other":
            return [UNKNOWN]
        if value is None or UNKNOWN in value:
            self.used.append(name)
        if operator.endswith(("-", "=")) and not is_set:
            if operator.endswith("="):
                self.shell.variables[name] = operand
            return [operand]
        if value is None:
            return [UNKNOWN]  # the user's profile may set what this process cannot see
        if operator == "modify":
            return [_modified(value, operand)]
        return [_trimmed(value, operator, operand) if operator.startswith(("%", "#")) else value]


def _bounded(text: str) -> str:
    if len(text) > 4 * MAX_BYTES:
        raise UnreadableError("it expands to too much text")
    return text


def _modified(path: str, modifiers: str) -> str:
    """zsh's head, tail, root and extension of a path."""
    for modifier in modifiers:
        folder, name = os.path.split(path.rstrip("/") or path)
        root, extension = os.path.splitext(path)
        path = {"h": folder or ".", "t": name, "r": root, "e": extension[1:]}.get(modifier, path)
    return path


def _trimmed(value: str, operator: str, pattern: str) -> str:
    from aios_hooks.guard.shell.globs import matches

    if UNKNOWN in value + pattern or len(value + pattern) > 300:
        return UNKNOWN
    lengths = range(len(value) + 1)
    for length in reversed(lengths) if len(operator) == 2 else lengths:
        if operator[0] == "#" and matches(pattern, value[:length]):
            return value[length:]
        if operator[0] == "%" and matches(pattern, value[len(value) - length :]):
            return value[: len(value) - length]
    return value
