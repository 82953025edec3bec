"""Definitions in Python."""

import re

from aios_hooks.anchors.symbols.outline import Outline
from aios_hooks.anchors.symbols.tokens import Node, is_word, nest, tokenize

_COMPOUND = ("def", "class", "async", "if", "elif", "else", "for", "while", "try", "except", "finally", "with")
_AUGMENTED = ("+=", "-=", "*=", "/=", "|=", "&=")
_MAX_DEPTH = 60


def outline(source: str) -> Outline:
    """The outline of Python code. A statement is a node of tokens, and an indented block a node of statements."""
    top: list[Node] = []
    stack = [(0, top)]
    for line in _lines(nest(tokenize(source, "python"))):
        indent = line[0].indent
        while indent < stack[-1][0]:
            stack.pop()
        if indent > stack[-1][0] and len(stack) < _MAX_DEPTH:
            block: list[Node] = []
            stack[-1][1].append(Node("\t", items=block))
            stack.append((indent, block))
        stack[-1][1].extend(_statements(line))
    found = Outline(top)
    _collect(top, "", "", found)
    return found


def _lines(nodes: list[Node]) -> list[list[Node]]:
    lines: list[list[Node]] = []
    for node in nodes:
        if node.indent >= 0:
            lines.append([])
        lines[-1].append(node)
    return lines


def _statements(line: list[Node]) -> list[Node]:
    """The statements of some code. `if a: b; c` comes out as it would over three lines."""
    texts = [node.text for node in line]
    if texts[0] in _COMPOUND and ":" in texts and texts[-1] != ":":
        body = texts.index(":") + 1
        return [Node("\n", items=line[:body]), Node("\t", items=_simple_statements(line[body:]))]
    return _simple_statements(line)


def _simple_statements(line: list[Node]) -> list[Node]:
    parts: list[list[Node]] = [[]]
    for node in line:
        if node.text == ";":
            parts.append([])
        else:
            parts[-1].append(node)
    for part in parts:
        if len(part) == 1 and part[0].text[0] == '"':
            # Formatters indent and wrap docstrings.
            part[0].text = '"' + re.sub(r"[ \t\n]+", " ", part[0].text[1:]).strip(" ")
    return [Node("\n", items=part) for part in parts if part]


def _collect(block: list[Node], scope: str, owner: str, found: Outline, *, in_function: bool = False) -> None:
    """Add a block's definitions to the outline. `owner` is the class that `self` stands for."""
    decorators: list[Node] = []
    opened = ("", "")
    for place, statement in enumerate(block):
        nodes = statement.items or []
        if statement.text == "\t":
            keyword, name = opened
            inside = keyword == "def" or (in_function and keyword != "class")
            _collect(nodes, name or scope, name if keyword == "class" else owner, found, in_function=inside)
            continue
        opened = ("", "")
        texts = [node.text for node in nodes[:3] if node.text != "async"]
        if texts[:1] == ["@"]:
            decorators.append(statement)
            continue
        if len(texts) > 1 and texts[0] in ("def", "class"):
            body = [node for node in block[place + 1 : place + 2] if node.text == "\t"]
            opened = (texts[0], found.add(scope, texts[1], [*decorators, statement, *body]))
        elif len(texts) > 2 and texts[0] == "type" and is_word(texts[1]):
            found.add(scope, texts[1], [statement])
        elif texts and texts[0] not in _COMPOUND:
            for target in _targets(nodes):
                if target.startswith("self."):
                    found.add(owner, target.removeprefix("self."), [statement], minor=True)
                else:
                    found.add(scope, target, [statement], minor=in_function or "." in target)
        decorators = []


def _targets(nodes: list[Node]) -> list[str]:
    """The names that a statement assigns."""
    names: list[str] = []
    start = 0
    for place, node in enumerate(nodes):
        if node.text == "lambda":
            break
        if node.text in ("=", ":", *_AUGMENTED):
            names += _names(nodes[start:place])
            start = place + 1
            if node.text != "=":
                break
    return names


def _names(nodes: list[Node]) -> list[str]:
    if len(nodes) == 1 and nodes[0].items:
        return _names(nodes[0].items)
    written = "".join(node.text for node in nodes).replace("*", "").split(",")
    return [name for name in written if is_word(name) and "(" not in name and "[" not in name]
