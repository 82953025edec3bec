"""Definitions in Ruby."""

from aios_hooks.anchors.symbols.outline import Outline
from aios_hooks.anchors.symbols.statements import split
from aios_hooks.anchors.symbols.tokens import Node, ends_value, is_word, nest, tokenize

_ALWAYS_OPEN = ("class", "module", "def", "begin", "case", "do")
_MAY_MODIFY = ("if", "unless", "while", "until", "for")
_NAMING_CALLS = ("attr_reader", "attr_writer", "attr_accessor", "scope", "has_many", "has_one", "belongs_to", "alias")
# A keyword that opens or closes a block is marked, to tell it from a method or a key of the same name.
_CLOSERS = {"(": ")", "[": "]", "{": "}"} | {" " + word: " end" for word in _ALWAYS_OPEN + _MAY_MODIFY}


def outline(source: str) -> Outline:
    tokens = tokenize(source, "ruby")
    _mark_blocks(tokens)
    found = Outline(nest(tokens, _CLOSERS))
    _collect(found.whole, "", found)
    return found


def _mark_blocks(tokens: list[Node]) -> None:
    in_loop_head = False
    for place, token in enumerate(tokens):
        previous = tokens[place - 1].text if place else ""
        following = tokens[place + 1].text if place + 1 < len(tokens) else ""
        in_loop_head = in_loop_head and (token.indent < 0 or previous in ("and", "or", "&&", "||"))
        if previous in (".", "&.", "::", " def", "def") or following == ":":
            continue
        if token.text in _MAY_MODIFY:
            after_value = ends_value(previous) or previous == " end"
            if token.indent >= 0 or not after_value or previous in ("then", "else", "and", "or"):
                in_loop_head = token.text in ("while", "until", "for")
                token.text = " " + token.text
        elif token.text == "do" and in_loop_head:
            in_loop_head = False
        elif token.text in (*_ALWAYS_OPEN, "end") and not (token.text == "def" and _is_endless(tokens, place)):
            token.text = " " + token.text


def _is_endless(tokens: list[Node], place: int) -> bool:
    """Whether a method is written without an `end`, as `def size = 3` is."""
    line = []
    for token in tokens[place + 1 : place + 100]:
        if token.indent >= 0 or token.text == ";":
            break
        line.append(Node(token.text))
    nodes = nest(line[2:] if len(line) > 2 and line[1].text == "." else line)
    texts = [node.text for node in nodes]
    return texts[1:3] == ["(", "="] or (texts[1:2] == ["="] and is_word(texts[0]))


def _collect(block: list[Node], scope: str, found: Outline) -> None:
    for statement in split(block, "ruby"):
        texts = [node.text for node in statement]
        if texts[0] == "def":
            found.add(scope, _method_name(statement[1:]), statement)
        elif texts[1:2] in (["="], ["||="]):
            found.add(scope, texts[0], statement, minor=not texts[0][0].isupper())
        elif texts[0] in _NAMING_CALLS:
            arguments = statement[1].items if texts[1:2] == ["("] else statement[1:]
            for node in (arguments or [])[: None if texts[0].startswith("attr_") else 1]:
                if node.text != ",":
                    found.add(scope, node.text.lstrip(':"'), statement, minor=True)
        for node in statement:
            items = node.items or []
            if node.text == " def":
                found.add(scope, _method_name(items), statement)
            elif node.text in (" class", " module") and items and items[0].text != "<<":
                outer = "" if items[0].text == "::" else scope
                _collect(items, found.add(outer, _constant_name(items), [node]), found)
            elif items:
                _collect(items, scope, found)


def _method_name(nodes: list[Node]) -> str:
    if len(nodes) > 2 and nodes[1].text in (".", "::"):
        nodes = nodes[2:]
    texts = [node.text.replace("[", "[]").rpartition(".")[2] for node in nodes[:3]]
    return "".join(texts[: 2 if texts[1:] == ["=", "("] else 1])


def _constant_name(nodes: list[Node]) -> str:
    names = []
    for place, node in enumerate(nodes):
        if node.text != "::":
            if place and nodes[place - 1].text != "::":
                break
            names.append(node.text)
    return ".".join(names)
