"""The paths, symbols and tasks that a Markdown file names.

This errs towards finding too many. A mention becomes a finding only if the repo once had what it names.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from aios_hooks.drift.tasks import Task, tasks_run_by
from aios_hooks.formats.text import lines_of

_PARSER = MarkdownIt("commonmark").enable("table")
# Code in any other language is an example.
_READ_FENCES = {"", "bash", "sh", "shell", "zsh", "fish", "console", "text", "txt", "plaintext", "tree"}
_EXEMPTION = re.compile(r"(?:<!--|#)\s*aios[-: ]+(?:check[-: ]+)?ignore\b", re.IGNORECASE)
_URL = re.compile(r"\b[a-z][a-z0-9+.-]*://\S+|\b(?:mailto|git@)\S+")
_WORD_BREAK = re.compile(r"[\s\"'`,;=|—“”‘’，。：（）、]+")
_PLACEHOLDER = re.compile(r"[<>{}$%~\\]|\.\.\.|…")
_EXTENSION = re.compile(r"\.[A-Za-z][\w-]*$|^[A-Z][a-z]+file$")
_SYMBOL = re.compile(r"@?((?:[A-Za-z_]\w*(?:\.|::|#))*([A-Za-z_]\w{2,}))(\(.*\))?")
_TREE_BRANCH = re.compile(r"^([\s│|]*)(?:[├└]─+|[|`+]--)\s*(\S+)")


@dataclass(frozen=True)
class PathMention:
    line: int
    path: str
    in_prose: bool = False  # not set off as code or as a link


@dataclass(frozen=True)
class SymbolMention:
    line: int
    symbol: str
    path: str = ""  # the file that it is said to be in


@dataclass(frozen=True)
class TaskMention:
    line: int
    task: Task


Mention = PathMention | SymbolMention | TaskMention


def mentions_in(text: str) -> list[Mention]:
    lines = [line.rstrip("\r\n") for line in lines_of(text)]
    mentions: list[Mention] = []
    exempt = {number for number, line in enumerate(lines, 1) if is_exempt(line)}
    for token in _PARSER.parse("\n".join(lines)):
        if not token.map:
            continue
        first, last = token.map[0] + 1, token.map[1]
        if token.type == "inline":
            mentions += _in_inline(token, first)
        elif token.type == "fence" and token.info.strip().lower() in _READ_FENCES:
            mentions += _in_code_block(token.content, first + 1)
        elif token.type == "code_block":
            mentions += _in_code_block(token.content, first)
        if token.type in ("inline", "fence", "code_block") and _is_exempted_from_above(lines, first):
            exempt.update(range(first, last + 1))
    return [mention for mention in dict.fromkeys(mentions) if mention.line not in exempt]


def is_exempt(line: str) -> bool:
    return bool(_EXEMPTION.search(line))


def _is_exempted_from_above(lines: list[str], number: int) -> bool:
    """Whether the mark stands on a line of its own above this one. A formatter may put a blank line between."""
    above = [line.strip() for line in lines[max(0, number - 3) : number - 1] if line.strip()]
    return bool(above) and above[-1].startswith("<!--") and bool(_EXEMPTION.match(above[-1]))


def _in_inline(inline: Token, line: int) -> Iterator[Mention]:
    children = inline.children or []
    in_foreign_link = False
    for index, child in enumerate(children):
        if child.type in ("softbreak", "hardbreak"):
            line += 1
        elif child.type in ("link_open", "image"):
            target = str(child.attrs.get("href") or child.attrs.get("src") or "")
            is_foreign = bool(_URL.match(target))
            in_foreign_link = is_foreign and child.type == "link_open"
            if not is_foreign and (path := unquote(re.split(r"[#?]", target)[0])):
                yield PathMention(line, path)
        elif child.type == "link_close":
            in_foreign_link = False
        elif in_foreign_link:
            continue
        elif child.type == "code_inline":
            yield from _in_code(child.content, line)
            yield from _symbol_in_span(children[index : index + 3], line)
        elif child.type == "text":
            yield from (PathMention(line, path, in_prose=True) for path, _ in _paths_in(child.content))


def _in_code_block(code: str, first_line: int) -> Iterator[Mention]:
    branches: list[tuple[int, str]] = []  # of a drawn tree: the folders above this line, with their indents
    for number, line in enumerate(code.split("\n"), first_line):
        if not (branch := _TREE_BRANCH.match(line)):
            yield from _in_code(line, number)
            continue
        indent, name = len(branch[1]), branch[2].rstrip(",")
        branches = [each for each in branches if each[0] < indent] + [(indent, name.rstrip("/"))]
        path = "/".join(folder for _, folder in branches)
        yield from (PathMention(number, each) for each, _ in _paths_in(path + "/" * name.endswith("/")))


def _in_code(code: str, line: int) -> Iterator[Mention]:
    yield from (TaskMention(line, task) for task in tasks_run_by(code))
    for path, symbol in _paths_in(code):
        yield PathMention(line, path)
        if symbol:
            yield SymbolMention(line, symbol, path)


def _symbol_in_span(tokens: list[Token], line: int) -> Iterator[SymbolMention]:
    """`tokens` are a code span and what follows it, which may be "in" and a file."""
    span, *following = tokens
    name = _symbol_name(span.content)
    if not name:
        return
    path = ""
    if len(following) == 2 and re.fullmatch(r"\s*(?:\w+ ){0,2}(?:in|from) |\s*\((?:in )?", following[0].content):
        paths = _paths_in(following[1].content) if following[1].type == "code_inline" else []
        path = paths[0][0] if len(paths) == 1 and _EXTENSION.search(paths[0][0]) else ""
    yield SymbolMention(line, name, path)


def _symbol_name(code: str) -> str:
    """The last part of a dotted name, if it is shaped like code. A plain word such as `open` may be only English."""
    match = _SYMBOL.fullmatch(code.strip())
    if not match:
        return ""
    name, is_called = match[2], bool(match[3])
    return name if is_called or "_" in name or not name.islower() else ""


def _paths_in(text: str) -> list[tuple[str, str]]:
    """Each word that is shaped like a path, with the symbol that follows it, as in `db/pool.py:POOL_SIZE`."""
    found = []
    for word in _WORD_BREAK.split(_URL.sub(" ", text)):
        written, *rest = re.split(r"::?|#", _without_punctuation(word))
        path = _folder_of_glob(written)
        if _PLACEHOLDER.search(written) or not path.strip("./"):
            continue
        if "/" in path or _EXTENSION.search(path):
            symbol = re.fullmatch(r"(?:\w+\.)*(?!L\d)([A-Za-z_]\w+)(?:\(\))?", rest[-1]) if rest else None
            found.append((path, symbol[1] if symbol else ""))
    return found


def _without_punctuation(word: str) -> str:
    """Brackets inside a path stay, as web frameworks name folders `[id]` and `(auth)`."""
    word = word.rstrip(".:!?")
    if word.startswith("(") and word.count("(") > word.rstrip(")").count(")"):
        word = word[1:]
    while word.endswith(")") and word.count(")") > word.count("("):
        word = word[:-1].rstrip(".:!?")
    return word.removeprefix("@")


def _folder_of_glob(path: str) -> str:
    if "*" not in path:
        return path
    folder, slash, _ = path.partition("*")[0].rpartition("/")
    return folder + slash
