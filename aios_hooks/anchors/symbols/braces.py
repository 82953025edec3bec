"""Definitions in the languages with braces: JavaScript, TypeScript, Go, Rust and Java."""

from itertools import pairwise

from aios_hooks.anchors.symbols.outline import Outline
from aios_hooks.anchors.symbols.statements import split, without_decorators, without_generics
from aios_hooks.anchors.symbols.tokens import Node, is_word, nest, tokenize

_TYPES = {"class", "interface", "enum", "struct", "union", "trait", "record", "impl"}
_KEYWORDS = {
    "javascript": {"class", "interface", "enum", "function", "type", "namespace", "module", "const", "let", "var"},
    "go": {"func", "type", "const", "var"},
    "rust": {"struct", "enum", "union", "trait", "fn", "type", "mod", "const", "static", "let", "macro_rules"},
    "java": {"class", "interface", "enum", "record"},
}
_NOT_DECLARATIONS = {"import", "package", "use", "if", "for", "while", "switch", "return", "case", "else", "try"}
_BETWEEN = ("*", "!", "mut", "ref", "unsafe", "async", "extern")
_BEFORE_OBJECT = ("", "=", ":", ",", "return", "default", "?", "||", "??", "&", "|", "<")


def outline(source: str, language: str) -> Outline:
    found = Outline(nest(tokenize(source, language)))
    _collect(found.whole, "", language, found, members=False)
    return found


def _collect(block: list[Node], scope: str, language: str, found: Outline, *, members: bool) -> None:
    """Add a block's definitions to the outline. In a block of `members`, a name needs no keyword."""
    for statement in split(block, language):
        code = without_decorators(statement)
        head = _head(code)
        words = [node.text for node in head]
        if language == "go" and words in (["const", "("], ["var", "("], ["type", "("]):
            _collect_go_group(head[1].items or [], words[0], scope, found)
            continue
        inner = scope
        if language == "rust" and "impl" in words[:2]:
            inner = found.add(scope, _implemented(words), statement, minor=True)
        elif language == "go":
            for name in _go_names(head, members):
                inner = found.add(scope, name, statement)
        elif name := _declared(words, language) or (_member(head, language) if members else ""):
            inner = found.add(scope, name, statement)
        elif language == "javascript" and (name := _assigned(words, code)):
            inner = found.add(scope, name, statement, minor=True)
        is_type = not _TYPES.isdisjoint(words) and (language == "java" or not members or language == "go")
        _descend(
            code, inner, language, found, is_type=is_type or (language == "rust" and members and "fn" not in words)
        )


def _descend(code: list[Node], scope: str, language: str, found: Outline, *, is_type: bool) -> None:
    previous = ""
    for node in code:
        if node.items and node.text == "{":
            is_object = language == "javascript" and previous in _BEFORE_OBJECT and not _declares(node.items)
            _collect(node.items, scope, language, found, members=is_type or is_object)
        elif node.items:
            _descend(node.items, scope, language, found, is_type=False)
        is_type = is_type or (node.text == "class" and previous == "=")
        previous = node.text


def _declares(block: list[Node]) -> bool:
    """Whether braces hold a declaration, which tells a bare block or a case's from an object."""
    return any(first.text in ("const", "let", "var") and second.text != ":" for first, second in pairwise(block))


def _head(code: list[Node]) -> list[Node]:
    """What stands before the value, the type or the body."""
    head = []
    for node in without_generics(code):
        if node.text in ("=", ":=", ":", "{", ";", "=>", "->", "where"):
            break
        head.append(node)
    return head


def _declared(words: list[str], language: str) -> str:
    """The name after a keyword such as `class`, which may follow another, as in `const fn`."""
    if not words or words[0] in _NOT_DECLARATIONS:
        return ""
    keywords = _KEYWORDS[language]
    words = [word for word in words[:-1] if word not in _BETWEEN] + words[-1:]
    for place, word in enumerate(words[:-1]):
        name = words[place + 1]
        is_last = name not in keywords or place + 2 == len(words) or not is_word(words[place + 2])
        if word in keywords and is_word(name) and is_last and name != "extends" and words[place - 1] != ".":
            return name
    return "default" if words[:2] == ["export", "default"] else ""


def _member(head: list[Node], language: str) -> str:
    """A method, a field or a variant: the last name before any brackets."""
    name = ""
    for node in head:
        if node.text == "(" and name != "pub":
            break
        if node.text in ("...", "[") and language == "javascript":
            return ""
        if is_word(node.text) or node.text[0] == '"':
            name = node.text.removeprefix('"')
    return "" if language == "java" and name == "static" else name


def _assigned(words: list[str], code: list[Node]) -> str:
    """The name assigned to, as in `exports.connect = …` and `Pool.prototype.close = …`."""
    if len(code) <= len(words) or code[len(words)].text != "=" or not all(map(is_word, words[::2])):
        return ""
    if any(word != "." for word in words[1::2]):
        return ""
    names = [word for word in words[::2] if word not in ("module", "exports", "prototype", "this")]
    return ".".join(names or words[::2])


def _implemented(words: list[str]) -> str:
    """The type of `impl Trait for path::Type`."""
    return next((word for word in reversed(words) if is_word(word)), "impl")


def _go_names(head: list[Node], members: bool) -> list[str]:
    words = [node.text for node in head]
    if words[:2] == ["func", "("] and len(words) > 3 and words[3] == "(":
        receiver = [node.text for node in head[1].items or () if is_word(node.text)]
        return [".".join([*receiver[-1:], words[2]])]
    if words and words[0] in _KEYWORDS["go"]:
        return _listed(words[1:])
    return _listed(words) if members else []


def _listed(words: list[str]) -> list[str]:
    """The names of `a, b int`."""
    names = []
    for place in range(0, len(words), 2):
        if not is_word(words[place]) or (place and words[place - 1] != ","):
            break
        names.append(words[place])
    return names


def _collect_go_group(block: list[Node], keyword: str, scope: str, found: Outline) -> None:
    repeated: list[Node] = []
    for place, statement in enumerate(split(block, "go")):
        code = [Node(keyword), *statement]
        if keyword == "const":
            # A constant with no value repeats the one above, and iota counts its place.
            if any(node.text == "=" for node in statement):
                repeated = statement[1:]
            else:
                code += repeated
            if _counts(repeated):
                code.append(Node(str(place)))
        for name in _listed([node.text for node in statement]):
            _descend(statement, found.add(scope, name, code), "go", found, is_type=keyword == "type")


def _counts(nodes: list[Node]) -> bool:
    return any(node.text == "iota" or _counts(node.items or []) for node in nodes)
