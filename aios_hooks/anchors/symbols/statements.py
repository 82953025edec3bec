"""Where one statement ends and the next begins, in the languages that do not go by indentation."""

from aios_hooks.anchors.symbols.tokens import Node, ends_value, is_word

_REACH = 200
# After one of these words, a comma goes on with the same declaration.
_LISTING = {"extends", "implements", "throws", "where", "permits"}
_UNFINISHED = {"extends", "implements", "new", "export", "default", "const", "let", "var", "keyof", "as", "and", "or"}
_CONTINUING = {"extends", "implements", "else", "catch", "finally", "as", "satisfies", "instanceof", "in"}
_NOT_IN_GENERICS = {";", "&&", "||", "==", "===", "!=", "!=="}


def split(block: list[Node], language: str) -> list[list[Node]]:
    """The statements of a block, or the members of a type, without the marks that part them."""
    statements: list[list[Node]] = [[]]
    listing = assigning = False
    generics_end = -1
    for place, node in enumerate(block):
        current = statements[-1]
        in_generics = place <= generics_end
        is_mark = node.text == ";" or (node.text == "," and not (listing or in_generics or language in ("go", "ruby")))
        if current and (is_mark or (not in_generics and _breaks(current, node, language, assigning))):
            statements.append([])
            listing = assigning = False
        if is_mark:
            continue
        statements[-1].append(node)
        if node.text == "<" and not in_generics and language not in ("go", "ruby"):
            generics_end = _generics_end(block, place)
        elif not in_generics:
            is_key = node.text == ":" and language == "javascript"
            listing = (listing or node.text in _LISTING) and node.text != "{" and not is_key
            assigning = assigning or node.text == "="
    return [statement for statement in statements if statement]


def _breaks(current: list[Node], node: Node, language: str, assigning: bool) -> bool:
    last = current[-1]
    if language in ("rust", "java"):
        if len(current) == 3 and current[0].text + current[1].text == "#!":
            return True
        return last.text == "{" and not assigning and node.text not in (".", "else", "catch", "finally", "?")
    starts = is_word(node.text) or node.text[0] in "\"'@#" or node.text[0].isdigit()
    if node.indent < 0:
        # Code on one line, as in `class A { a() {} b() {} }`.
        follows_body = language == "javascript" and last.text == "{" and not assigning and len(current) > 2
        return follows_body and is_word(node.text) and node.text not in _CONTINUING and current[-2].text == "("
    finished = last.items is not None or ends_value(last.text) or last.text in ("++", "--")
    if language == "go":
        return finished
    if language == "ruby":
        return finished and last.text not in ("and", "or") and node.text not in (".", "&.")
    if current[0].text == "@" and len(current) < _REACH and not without_decorators(current):
        return False
    if last.text == "{" and not assigning and node.text in ("*", "["):
        return True
    is_unfinished = last.text in _UNFINISHED and not (len(current) > 1 and current[-2].text in (".", "as"))
    return (finished or last.text in (">", "!")) and starts and not is_unfinished and node.text not in _CONTINUING


def _generics_end(nodes: list[Node], start: int) -> int:
    """Where the `>` for this `<` stands, or -1 when it looks like a comparison."""
    depth = 0
    for place in range(start, min(len(nodes), start + _REACH)):
        text = nodes[place].text
        if text in _NOT_IN_GENERICS:
            break
        depth += (text == "<") - (text == ">")
        if not depth:
            return place
    return -1


def without_generics(code: list[Node]) -> list[Node]:
    kept = []
    end = -1
    for place, node in enumerate(code[:_REACH]):
        if node.text == "<" and place > end:
            end = _generics_end(code, place)
        if place > end:
            kept.append(node)
    return kept


def without_decorators(statement: list[Node]) -> list[Node]:
    """Leave out `@a.b(c)` and `#[a]` at the start."""
    texts = [node.text for node in statement[:_REACH]] + [""] * 3
    place = 0
    while True:
        if texts[place : place + 2] == ["#", "["]:
            place += 2
        elif texts[place] == "@" and texts[place + 1] != "interface":
            place += 2
            while texts[place] == ".":
                place += 2
            place += texts[place] == "("
        else:
            return statement[place:]
