"""One spelling for a piece of code, whichever formatter has been over it."""

from aios_hooks.anchors.symbols.tokens import Node, ends_value, is_word
from aios_hooks.anchors.symbols.withheld import is_secret_name, without_url_passwords

_ATOM = 99
# Operators from the loosest to the tightest. The first row separates expressions.
_PYTHON = (
    "\n , : = += -= *= /= //= %= |= &= ^= <<= -> return assert del raise while elif with as from import except for",
    "yield",
    ":=",
    "lambda",
    "if else",
    "or",
    "and",
    "not",
    "in is < > <= >= == !=",
    "|",
    "^",
    "&",
    "<<",
    "+ -",
    "* / // % @",
    "~",
    "**",
    "await",
)
_OTHERS = (
    "\n , ; return throw case default async",
    "= += -= *= /= %= |= &= ^= &&= ||= ??= := => -> yield ? : ... ..",
    "|| ??",
    "&&",
    "| ^ & == != === !== < > <= >= << in instanceof as satisfies",
    "+ -",
    "* / %",
    "**",
    "! ~ await typeof new function",
)
_RANKS = {
    python: {operator: rank for rank, row in enumerate(rows) for operator in row.split(" ")}
    for python, rows in ((True, _PYTHON), (False, _OTHERS))
}
_BARE_TUPLE_AFTER = ("\n", "=", "return", "for", "in", "import", "del", "with", "yield")


def canonical(nodes: list[Node], language: str) -> list[str]:
    words: list[str] = []
    _spell(nodes, language, "\n", words)
    return words


def _spell(nodes: list[Node], language: str, bracket: str, words: list[str]) -> None:
    nodes = _without_idle_brackets(_without_idle_marks(nodes, language, bracket), language, bracket)
    for place, node in enumerate(nodes):
        if node.items is not None:
            items = node.items
            is_single = (
                node.text == "(" and _commas(items) == 1 and not (place and _is_called(nodes[place - 1], language))
            )
            if items and items[-1].text == "," and not (is_single and language in ("python", "rust")):
                items = items[:-1]
            words.append(node.text)
            _spell(items, language, node.text, words)
            words.append(")")
        elif node.text[0] not in '"`':
            words.append(node.text)
        elif _is_secret(nodes, place):
            words.append('"')
        else:
            words.append(without_url_passwords(node.text))


def _without_idle_marks(nodes: list[Node], language: str, bracket: str) -> list[Node]:
    kept: list[Node] = []
    for place, node in enumerate(nodes):
        previous = kept[-1].text if kept else ""
        if language == "python":
            if node.text[0] == '"' and previous[:1] == '"':
                kept[-1] = Node(previous + node.text[1:].removeprefix("\1"))
                continue
        elif node.text == ";" and bracket != "(" and language not in ("rust", "java"):
            continue
        elif language == "javascript":
            following = nodes[place + 1].text if place + 1 < len(nodes) else ""
            if node.text == "|" and previous in ("", "=", ":", "<"):
                continue
            if node.text == "{" and [item.text for item in node.items or ()] == ['" ']:
                continue
            if node.text[0] == '"' and following == ":" and previous in ("", ",") and is_word(node.text[1:]):
                node = Node(node.text[1:])
        if previous == "," and (node.text == ">" or (node.text == "{" and language == "rust")):
            kept.pop()
        elif previous == "{" and node.text == "," and language == "rust":
            continue
        kept.append(node)
    return kept


def _without_idle_brackets(nodes: list[Node], language: str, bracket: str) -> list[Node]:
    """Open up round brackets whose content binds tighter than what stands on either side."""
    ranks = _RANKS[language == "python"]
    kept: list[Node] = []
    for place, node in enumerate(nodes):
        if node.text != "(" or node.items is None:
            kept.append(node)
            continue
        left = kept[-1].text if kept else "\n" if bracket == "\n" else ","
        right = nodes[place + 1].text if place + 1 < len(nodes) else "\n"
        if not node.items and len(kept) == 2 and kept[0].text == "class":
            continue
        # After generics come arguments, and before an arrow, parameters.
        is_list = language != "python" and (left == ">" or (right == "=>" and len(node.items) > 1))
        if not node.items or left not in ranks or is_list:
            kept.append(node)
            continue
        inner = _without_idle_brackets(_without_idle_marks(node.items, language, "("), language, "(")
        if _is_idle(inner, left, right, language, bracket):
            kept += inner[:-1] if inner[-1].text == "," and (_commas(inner) > 1 or left == "import") else inner
        else:
            kept.append(Node("(", items=inner))
    return kept


def _is_idle(inner: list[Node], left: str, right: str, language: str, bracket: str) -> bool:
    ranks = _RANKS[language == "python"]
    # A colon inside belongs to a lambda or a conditional, which has its own rank.
    rank = min(ranks.get(item.text, _ATOM) if item.text != ":" else _ATOM for item in inner)
    if language == "python":
        if not rank:
            is_tuple = all(item.text != "for" for item in inner)
            return is_tuple and bracket == "\n" and left in _BARE_TUPLE_AFTER and right in ("\n", "=", "in", ":")
        if left in ("if", "else", "in") and not ranks.get(right, _ATOM):
            left = "," if right == ":" or left == "else" else "if"
    if rank == _ATOM:
        return len(inner) == 1 or language != "java" or right in ranks
    right_rank = ranks.get(right, 0 if language == "javascript" and is_word(right) else _ATOM)
    if language == "javascript" and inner[0].text == "<" and inner[-1].text == ">":
        return True  # JSX
    if left in ("=", "=>", ":") and not right_rank:
        return rank > 0
    return rank > ranks[left] and (rank > right_rank or (rank == right_rank and right in ("+", "-", "*", "/", "%")))


def _commas(nodes: list[Node]) -> int:
    return sum(node.text == "," for node in nodes)


def _is_called(node: Node, language: str) -> bool:
    is_value = node.items is not None or ends_value(node.text) or node.text in (">", "!")
    return is_value and node.text not in _RANKS[language == "python"].keys() - {">", "!"}


def _is_secret(nodes: list[Node], place: int) -> bool:
    """Whether the string is given to a name like `password`, perhaps across a type or as a lookup's default."""
    before = [node.text for node in nodes[max(0, place - 5) : place]]
    if not before or before.pop() not in ("=", ":", ":=", "=>", ","):
        return False
    if nodes[place - 1].text == ",":
        return place == 2 and before[0][0] == '"' and is_secret_name(before[0])
    while before and before[-1] in ("str", "string", "String", "&", ":"):
        before.pop()
    return bool(before) and is_secret_name(before[-1])
