"""Config files as flat entries, each a dotted key and its value. An item of a list has its number for a key."""

import re

Entry = tuple[str, str]

_MAX_DEPTH = 60
# A quote that is never closed runs to the end, so that no later quote starts the same search again.
_QUOTED = r""""(?:\\.|[^"\\])*(?:"|\\?\Z)|'(?:''|[^'])*(?:'|\Z)"""
_JSON = re.compile(rf"//[^\n]*|/\*.*?(?:\*/|\Z)|({_QUOTED}|[][{{}},:]|[^][{{}},:\s]+)", re.DOTALL | re.ASCII)
_TOML = re.compile(
    rf"""#[^\n]*|(\"\"\"(?:\\.|[^\\])*?(?:\"{{3,5}}|\\?\Z)|'''.*?'{{3,5}}|{_QUOTED}|[][{{}},=\n]|[^][{{}},=\s#"']+)""",
    re.DOTALL | re.ASCII,
)
_YAML_FLOW = re.compile(rf"({_QUOTED}|[][{{}},]|:(?=\s)|(?:[^][{{}},:\s]|:(?!\s))+)", re.DOTALL | re.ASCII)
_YAML_KEY = re.compile(
    rf"""({_QUOTED}|[^\s"'\[{{#](?:[^:#]|:(?![ \t]|\Z)|(?<! )#){{0,200}}) *:(?:[ \t]+|\Z)""", re.ASCII
)
_VALUE = re.compile(rf"""((?:(?<![^\s\[{{,])(?:{_QUOTED})|[^#]|(?<=[^ \t])#)*)""", re.DOTALL | re.ASCII)
_ENV = re.compile(rf"^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*({_QUOTED}|[^\n]*)", re.MULTILINE | re.ASCII)
_TYPED = re.compile(r"[-+]?\d[\d._]*|true|false|null", re.ASCII)
_BLANK = " \t\n"


def json_entries(source: str) -> list[Entry]:
    """The entries of a JSON file. Comments, bare keys and trailing commas are accepted, as in tsconfig.json."""
    return _flow([token for token in _JSON.findall(source) if token], "")


def toml_entries(source: str) -> list[Entry]:
    entries: list[Entry] = []
    counts: dict[str, int] = {}
    table, depth = "", 0
    line: list[str] = []
    for token in _TOML.findall(source + "\n"):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token != "\n":
            line += [token] if token else []
        elif line and depth <= 0:
            if line[0] == "[":
                table = "".join(_unquote(part) for part in line if part not in ("[", "]"))
                if line[1:2] == ["["]:
                    counts[table] = counts.get(table, -1) + 1
                    table = f"{table}.{counts[table]}"
                entries.append((table, ""))
            else:
                entries += _flow(["{", *line, "}"], table)
            line = []
    return entries


def yaml_entries(source: str) -> list[Entry]:
    entries: list[Entry] = []
    stack: list[tuple[int, str]] = [(-1, "")]
    counts: dict[str, int] = {}
    lines = source.split("\n")
    place = 0
    while place < len(lines):
        text = lines[place].strip(_BLANK)
        indent = _indent(lines[place])
        place += 1
        if not text or text[0] == "#" or text in ("---", "..."):
            continue
        # Columns count double, so that a dash can sit just inside a key that stands in the same column.
        while text[:2] in ("-", "- ") and len(stack) < _MAX_DEPTH:
            parent = _parent(stack, 2 * indent + 1)
            counts[parent] = counts.get(parent, -1) + 1
            stack.append((2 * indent + 1, _join(parent, str(counts[parent]))))
            indent += 1 + _indent(text[1:])
            text = text[1:].lstrip(_BLANK)
        if key := _YAML_KEY.match(text):
            stack.append((2 * indent, _join(_parent(stack, 2 * indent), _unquote(key[1].rstrip(" ")))))
            text = text[key.end() :]
        value = _uncommented(text)
        parts = [value]
        if value and not (value[0] in "&!" and " " not in value):
            while place < len(lines) and (not lines[place].strip(_BLANK) or _indent(lines[place]) > stack[-1][0] // 2):
                parts.append(lines[place] if value[0] in "|>\"'" else _uncommented(lines[place]))
                place += 1
        if value.startswith(("[", "{")):
            entries += _flow(_YAML_FLOW.findall(" ".join(parts)), stack[-1][1])
        else:
            entries.append((stack[-1][1], _scalar(" ".join(parts[value[:1] in ("|", ">") :]))))
    return entries


def ini_entries(source: str) -> list[Entry]:
    """The entries of an INI file, or of Java's .properties."""
    entries: list[Entry] = []
    section, key_indent = "", len(source)
    for line in source.split("\n"):
        text = line.strip(_BLANK)
        if not text or text[0] in "#;":
            continue
        if _indent(line) > key_indent or (entries and entries[-1][1].endswith("\\")):
            entries[-1] = (entries[-1][0], f"{entries[-1][1]} {_scalar(text)}".lstrip(" "))
        elif text[0] == "[":
            section, key_indent = text[1:].partition("]")[0], len(source)
            entries.append((section, ""))
        else:
            key, *value = re.split("[=:]", text, maxsplit=1)
            bare = _uncommented("".join(value)).partition(" ;")[0]
            entries.append((_join(section, key.rstrip(_BLANK)), _scalar(bare)))
            key_indent = _indent(line)
    return entries


def env_entries(source: str) -> list[Entry]:
    return [(name, _scalar(_unquote(_uncommented(value)))) for name, value in _ENV.findall(source)]


def _flow(tokens: list[str], root: str) -> list[Entry]:
    """Nested lists and tables in brackets, as JSON, TOML and YAML all write them."""
    entries: list[Entry] = []
    stack: list[tuple[str, int | None]] = []  # each open bracket's key, and for a list its count so far
    key = root
    words: list[str] = []
    for token in [*tokens, ","]:
        if token in (":", "=") and stack:
            key = _join(stack[-1][0], "".join(map(_unquote, words)))
            words = []
        elif token in ("[", "{") and len(stack) < _MAX_DEPTH:
            stack.append((key, 0 if token == "[" else None))
            entries.append((key, ""))
            key = _join(key, "0") if token == "[" else key
        elif token in (",", "]", "}"):
            if words:
                entries.append((key, _scalar(" ".join(words))))
                words = []
            if stack and token != ",":
                stack.pop()
            elif stack and (count := stack[-1][1]) is not None:
                stack[-1] = (stack[-1][0], count + 1)
                key = _join(stack[-1][0], str(count + 1))
        else:
            words.append(token)
    return entries


def _parent(stack: list[tuple[int, str]], column: int) -> str:
    while stack[-1][0] >= column or len(stack) > _MAX_DEPTH:
        stack.pop()
    return stack[-1][1]


def _join(parent: str, key: str) -> str:
    return f"{parent}.{key[:200]}" if parent else key[:200]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _uncommented(text: str) -> str:
    match = _VALUE.match(text) if "#" in text else None
    return (match[1] if match else text).strip(_BLANK)


def _unquote(text: str) -> str:
    if len(text) < 2 or text[0] not in "\"'" or text[-1] != text[0]:
        return text
    return text.strip(text[0]).replace('\\"', '"').replace("''", "'")


def _scalar(text: str) -> str:
    """A value without its quotes and line breaks, which are a matter of style, except that "1" is not 1."""
    text = re.sub(r"[ \t\n]+", " ", text).strip(" ")
    bare = _unquote(text)
    return '"' + bare if bare != text and (not bare or _TYPED.fullmatch(bare)) else bare
