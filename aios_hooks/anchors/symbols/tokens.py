"""Source code to tokens, without comments, and tokens to a tree of brackets. Broken code still gives a tree."""

import re

_MAX_DEPTH = 60
_LONG_LINE = 300
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_WORD = r"[^\x00-\x23\x25-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f]+"
_NUMBER = r"0[xX]\w+|\d[\d_]*(?:\.(?![.a-zA-Z_])[\d_]*)?(?:[eE][-+]?\d+)?\w*|(?<![\w.)\]])\.\d+(?:[eE][-+]?\d+)?"
_OPERATOR = r"[=!]==?|=>|->|::|:=|<<=?|<=|>=|&&=?|\|\|=?|\?\?=?|\?\.|\.\.\.?|\*\*=?|//=?|[-+*/%&|^]=|."
_SLASH_COMMENT = r"(?<![a-z]:)//[^\n]*|/\*.*?(?:\*/|\Z)"
_CHARACTER = r"'(?:[^'\\\n]|\\.[^'\n]{0,8})'"

# For each language: a comment, what opens a string, and a literal that is taken whole.
_SYNTAX = {
    "python": (r"#[^\n]*|\\\n", r"""[rRbBuUfFtT]{0,2}(?:\"\"\"|'''|"|')""", r"(?!)"),
    "javascript": (_SLASH_COMMENT + r"|\A#![^\n]*", r"""["`]|(?<!\w)'""", r"\+\+|--"),
    "go": (_SLASH_COMMENT, '"', rf"`[^`]*`|{_CHARACTER}|\+\+|--"),
    "rust": (
        r"//[^\n]*|/\*(?:/\*.*?(?:\*/|\Z)|.)*?(?:\*/|\Z)",
        '[bc]?"',
        rf'[bc]?r(?P<fence>#*)".*?(?:"(?P=fence)|\Z)|b?{_CHARACTER}|\'\w+',
    ),
    "java": (_SLASH_COMMENT, '"""|"', rf"{_CHARACTER}|\+\+|--"),
    "ruby": (
        r"#[^\n]*|\\\n|(?m:^=begin\b.*?(?:^=end\b[^\n]*|\Z))|(?m:^__END__$.*)",
        r"""["']|(?<!def )(?<![.:])`""",
        r"""\$[^\w\s]|(?<![\w)\]?])\?[^\w\s\\](?![\w"'])|(?<![:\w]):(?:[a-zA-Z_]\w*(?:[?!]|=(?![>=~]))?|[/%`])"""
        r"|(?<=def )(?:\w+\.)?\w+=(?=[ (])|[a-zA-Z_]\w*[?!](?!=)|@@?\w+|&\.|<=>|=~",
    ),
}
_BEFORE_VALUE = {"return", "typeof", "case", "in", "of", "yield", "when", "if", "unless", "and", "or", "not", "elsif"}
_REGEX = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n]){0,400}\]|[^/\\\n\[]){1,2000}/[a-z]*")
_RUBY_REGEX = re.compile(r"/(?:\\.|#\{[^{}]{0,200}\}|#(?!\{)|[^/\\#]){1,4000}/[a-z]*", re.DOTALL)
_HEREDOC = re.compile(r"""<<(?:[~-]|(?=["'A-Z]))(["'`]?)(\w+)\1""", re.ASCII)
_PERCENT = re.compile(r"%[qQwWiIrsx]?([(\[{<|!/%])")
_STRING_STOP = re.compile(r"""\\.|["'`{}\n]""", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"\n": "", "\\": "\\", "'": "'", '"': '"', "n": "\n", "t": "\t"}


class Node:
    """A token, or an opening bracket with the `items` inside. A string's text is a quote mark and its content."""

    __slots__ = ("indent", "items", "text")

    def __init__(self, text: str, indent: int = -1, items: "list[Node] | None" = None) -> None:
        self.text = text
        self.indent = indent  # -1 unless it is the first on its line
        self.items = items


def is_word(text: str) -> bool:
    return text[:1] in ("_", "$") or text[:1] > "\x7f" or text[:1].isalpha()


def ends_value(text: str) -> bool:
    return is_word(text.lstrip("@:")) or text[:1].isdigit() or text[:1] in ('"', "'", "`", ")", "]", "}")


def tokenize(source: str, language: str) -> list[Node]:
    comment, quote, literal = _SYNTAX[language]
    pattern = re.compile(
        rf"[ \t\f]*(?:(?P<line>\n[ \t\f]*)|(?P<comment>{comment}|\Z)|(?P<literal>{literal})|(?P<quote>{quote})"
        rf"|(?P<number>{_NUMBER})|(?P<word>{_WORD})|(?P<operator>{_OPERATOR}))",
        re.DOTALL | re.ASCII,
    )
    tokens: list[Node] = []
    heredocs: list[tuple[str, Node]] = []
    position = indent = 0
    while position < len(source) and (match := pattern.match(source, position)):
        kind = match.lastgroup or ""
        text, position = match[kind], match.end()
        if kind == "line":
            indent = len(text.expandtabs()) - 1
            if heredocs:
                position = _read_heredocs(source, match.start(kind), heredocs)
            continue
        if kind == "comment":
            continue
        if kind == "quote":
            text, position = _read_string(source, position, text, language)
        elif kind == "number":
            text = _number(text)
        elif kind == "operator" and text[0] in "/%<" and language in ("javascript", "ruby"):
            start = match.start(kind)
            if language == "ruby" and (heredoc := _HEREDOC.match(source, start)):
                tokens.append(Node('"', indent))
                heredocs.append((heredoc[2], tokens[-1]))
                position, indent = heredoc.end(), -1
                continue
            if end := _pattern_end(source, start, tokens[-1].text if tokens else "", language):
                text, position = "'" + source[start:end], end
        tokens.append(Node(text, indent))
        indent = -1
    return tokens


def nest(tokens: list[Node], closers: dict[str, str] = _CLOSERS) -> list[Node]:
    top: list[Node] = []
    stack = [("", top)]
    too_deep = 0
    closing = set(closers.values())
    for token in tokens:
        if token.text in closing:
            if too_deep:
                too_deep -= 1
            elif matches := [back for back in (1, 2, 3) if back < len(stack) and stack[-back][0] == token.text]:
                del stack[-matches[0] :]
                continue
        stack[-1][1].append(token)
        if token.text in closers:
            if len(stack) < _MAX_DEPTH:
                token.items = []
                stack.append((closers[token.text], token.items))
            else:
                too_deep += 1
    return top


def _number(text: str) -> str:
    text = text.lower().replace("_", "").replace("e+", "e")
    if "." in text and text.replace(".", "").isdigit():
        whole, _, fraction = text.partition(".")
        return f"{whole or 0}.{fraction.rstrip('0') or 0}"
    return text


def _read_string(source: str, start: int, opener: str, language: str) -> tuple[str, int]:
    """The string as one token, the same in any style of quotes, and where it ends."""
    quote = opener.lstrip("rRbBuUfFtTc")
    prefix = opener[: -len(quote)].lower()
    if "f" in prefix or "t" in prefix:
        hole = "{"
    elif language == "ruby":
        hole = "" if quote == "'" else "#{"
    else:
        hole = "${" if quote == "`" else ""
    one_line = quote in ('"', "'") and language not in ("rust", "ruby")
    end = _string_end(source, start, quote, hole, one_line)
    if not source.startswith(quote, end):
        if end == len(source) or end - start > _LONG_LINE:
            return "'" + source[start:end], end  # Taken as it is, rather than searched again from each quote in it.
        return opener, start  # An apostrophe in markup, most likely.
    content = source[start:end]
    if language == "java" and not one_line:
        content = re.sub(r"\n[ \t]*", "\n", content)
    if "r" not in prefix:
        content = _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[0]), content)
    if hole and hole in content:
        content = re.sub(r"\{[^{}]*\}", lambda match: re.sub(r"[ \t\n]", "", match[0]).replace("'", '"'), content)
        content = content.replace("{", "\0{")
    return '"' + ("\1" if "b" in prefix else "") + content, end + len(quote)


def _string_end(source: str, position: int, quote: str, hole: str, one_line: bool, level: int = 0) -> int:
    """Where the closing quote stands. Code in a hole, such as `${…}`, may hold strings of its own."""
    depth = 0
    while match := _STRING_STOP.search(source, position):
        mark, start, position = match[0], match.start(), match.end()
        if not depth:
            if source.startswith(quote, start) or (mark == "\n" and one_line):
                return start
            if hole == "{" and source.startswith("{{", start):
                position += 1
            elif hole and mark == "{" and source.endswith(hole, 0, position):
                depth = 1
        elif mark in ("{", "}"):
            depth += 1 if mark == "{" else -1
        elif mark in ("'", '"', "`") and level < 8:
            inner = _string_end(source, position, mark, hole if mark == quote else "", mark != "`", level + 1)
            if source.startswith(mark, inner):
                position = inner + 1
            elif mark == quote or inner - position > _LONG_LINE:
                return inner
    return len(source)


def _pattern_end(source: str, start: int, previous: str, language: str) -> int:
    """Where a regular expression or one of Ruby's % literals ends, or 0 if an operator stands here."""
    after_value = ends_value(previous) and previous not in _BEFORE_VALUE
    if language == "javascript":
        if after_value or previous in ("<", "++", "--"):
            return 0
    elif previous in ("def", ".") or (
        after_value and (source[start - 1] not in " \n" or source[start + 1 : start + 2] == " ")
    ):
        return 0
    elif percent := _PERCENT.match(source, start):
        opener = percent[1]
        closer = (_CLOSERS | {"<": ">"}).get(opener, opener)
        depth = 1
        for mark in re.compile(rf"\\.|[\{opener}\{closer}]").finditer(source, percent.end()):
            depth += -1 if mark[0] == closer else mark[0] == opener
            if not depth:
                return mark.end()
        return len(source)
    regex = (_REGEX if language == "javascript" else _RUBY_REGEX).match(source, start)
    return regex.end() if regex else 0


def _read_heredocs(source: str, position: int, heredocs: list[tuple[str, Node]]) -> int:
    for name, token in heredocs:
        end = re.compile(rf"\n[ \t]*{name}(?=\n|\Z)|\Z").search(source, position)
        assert end
        token.text += re.sub(r"\n[ \t]*", "\n", source[position : end.start()])
        position = end.end()
    heredocs.clear()
    return position
