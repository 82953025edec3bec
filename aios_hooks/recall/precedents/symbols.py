"""The symbols that an edit concerns. A hook waits on this, so it goes by indentation and parses no language."""

_SEPARATORS = dict.fromkeys(map(ord, "()[]{}<>:,;*&!?"), " ")
_DEFINING = frozenset(
    ("def", "class", "func", "function", "fn", "fun", "struct", "enum", "interface", "trait", "impl", "type", "module")
)
_DECLARING = frozenset(("const", "let", "var", "val", "static", "final", "export", "pub", "readonly"))
_MODIFIERS = frozenset(("public", "private", "protected", "internal", "override", "static"))
_MOST_BYTES = 1 << 20
_MOST_LINES = 200
_MOST_SYMBOLS = 4


def edited_symbols(path: str, old_text: str, new_text: str) -> list[str]:
    """The names that the replaced text defined, and those of the definitions around it, once the edit is made."""
    lines = old_text.split("\n", _MOST_LINES)[:_MOST_LINES]
    names = [_defined_name(line) for line in [*lines, *_lines_around(path, new_text, old_text)]]
    return list(dict.fromkeys(filter(None, names)))[:_MOST_SYMBOLS]


def _lines_around(path: str, *texts: str) -> list[str]:
    """The line on which one of `texts` begins, and each line above it that is indented less than the last."""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            content = file.read(_MOST_BYTES)
    except (OSError, ValueError):
        return []
    start = next((content.find(text) for text in map(str.strip, texts) if text and text in content), None)
    if start is None:
        return []
    around: list[str] = []
    for line in reversed(f"{content[:start]}{content[start:].partition(chr(10))[0]}".split("\n")):
        # A closing bracket ends the parameters of a definition that began above.
        if line.strip() and line.lstrip()[0] not in ")]" and (not around or _indent(line) < _indent(around[-1])):
            around.append(line)
            if not _indent(line):
                break
    return around


def _defined_name(line: str) -> str:
    line = line[:300]
    if line.startswith("func ("):  # Go names the receiver first
        line = f"func {line.partition(')')[2]}"
    before_value, is_assignment, _ = line.partition("=")
    words = before_value.translate(_SEPARATORS).split()
    for at, word in enumerate(words[:-1][:4]):
        if word in _DEFINING and words[at + 1].isidentifier():
            return words[at + 1]
    if words and words[0] in _MODIFIERS and "(" in before_value:  # a method, as Java and C# write one
        return before_value.partition("(")[0].split()[-1]
    name = next((word for word in words if word not in _DECLARING and word not in _MODIFIERS), "")
    if is_assignment and name.isidentifier() and (name.isupper() or not _indent(line)):
        return name
    return ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
