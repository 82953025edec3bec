"""The tree that the parser builds, and the limits past which it gives up."""

MAX_BYTES = 256 * 1024
MAX_DEPTH = 64
MAX_WORDS = 10_000


class UnreadableError(Exception):
    """The command is not shell that the parser knows, or is past a limit."""


class Part:
    """A piece of a word.

    `kind` is one of text, variable, substitution, process (`<(…)`), arithmetic and array. `text` is the literal text
    or the variable's name, and `words` are the operand of `operator` or the array's items.
    """

    __slots__ = ("kind", "operator", "quoted", "script", "text", "words")

    def __init__(self, kind: str, text: str = "", quoted: bool = False) -> None:
        self.kind = kind
        self.text = text
        self.quoted = quoted
        self.operator = ""
        self.words: list[Word] = []
        self.script: Script = []


class Redirect:
    """`2>file` and its kin. The target of a here-document is its body."""

    __slots__ = ("descriptor", "operator", "target")

    def __init__(self, descriptor: str, operator: str, target: "Word") -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target


class Command:
    """`kind` is one of simple, group, subshell, branch (if, case), while, for, function and test."""

    __slots__ = ("bodies", "kind", "name", "negated", "redirects", "words")

    def __init__(self, kind: str, name: str = "") -> None:
        self.kind = kind
        self.name = name
        self.negated = False
        self.words: list[Word] = []
        self.bodies: list[Script] = []
        self.redirects: list[Redirect] = []


Word = list[Part]
# Each pipeline, with the operator that follows it: `;`, `&`, `&&` or `||`.
Script = list[tuple[list[Command], str]]


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()


def assigned_name(word: Word) -> str | None:
    """`NAME` for `NAME=…`, and `NAME+` for `NAME+=…`."""
    if not word or word[0].kind != "text" or word[0].quoted:
        return None
    name, equals, _ = word[0].text.partition("=")
    return name if equals and is_name(name.removesuffix("+")) else None
