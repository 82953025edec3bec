"""A fact's text as Markdown that shows exactly that text, which a formatter therefore has no cause to rewrite.

Code spans, wikilinks and plain links stay as they are typed. `markup.escape` is the lighter form that older notes hold.
"""

from aios_hooks.formats.inline import code_spans

_PUNCTUATION = frozenset("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~")


def to_markdown(text: str) -> str:
    written = []
    for piece, is_code in code_spans(text):
        if is_code and _is_plain_code(piece):
            written.append(piece)
        else:
            written += [part if is_link else _escaped(part, text) for part, is_link in _wikilinks(piece)]
    return _with_plain_start("".join(written))


def from_markdown(markdown: str) -> str:
    text = []
    for piece, is_code in code_spans(markdown):
        if is_code:
            text.append(piece)
        else:
            text.append(_unescaped(piece))
    return "".join(text)


def _is_plain_code(span: str) -> bool:
    """A formatter may change the padding of a code span, and the number of its backticks."""
    code = span[1:-1]
    return "`" not in code and code == code.strip()


def _wikilinks(text: str) -> list[tuple[str, bool]]:
    """The text in parts, each with whether it is a wikilink that holds no other markup."""
    parts = []
    first, *rest = text.split("[[")
    plain = [first]
    for each in rest:
        target, closed, after = each.partition("]]")
        is_plain = target == target.strip() and not any(mark in target for mark in "[]\\`<%*")
        if closed and is_plain and not plain[-1].endswith(("!", "\\", ")")):
            parts += [("[[".join(plain), False), (f"[[{target}]]", True)]
            plain = [after]
        else:
            plain.append(each)
    return [*parts, ("[[".join(plain), False)]


def _escaped(part: str, whole: str) -> str:
    always = {"*", "`", "<", *(mark for mark in "~$" if whole.count(mark) > 1)}
    letters = []
    for at, letter in enumerate(part):
        if letter in always or (letter in _PUNCTUATION and _acts_as_markup(part, at)):
            letters.append("\\")
        letters.append(letter)
    return " ".join(map(_unlinked, "".join(letters).split(" ")))


def _unlinked(word: str) -> str:
    """A word that holds an escape must not pass for an address, or a linter would put brackets in the midst of it."""
    if "\\" not in word and ">" not in word:
        return word
    return word.replace("://", "\\://").replace("www.", "www\\.").replace("@", "\\@")


def _acts_as_markup(text: str, at: int) -> bool:
    """Whether a mark that is often mere punctuation is more than that in this place."""
    letter, before, after = text[at], text[at - 1 : at], text[at + 1 : at + 2]
    if letter == "_":
        return not (before.isalnum() and after.isalnum())
    if letter == "\\":
        return not (after.isalnum() or after == " ")
    if letter == "%":
        return "%" in (before, after)
    if letter == "&":
        name, semicolon, _ = text[at + 1 : at + 34].partition(";")
        return bool(semicolon) and name.lstrip("#").isalnum()
    if letter == "[":
        return before in ("!", ")", "[", "]") or after in ("^", "[")
    if letter == "(":
        return before == "]" and not _is_plain_address(text[at + 1 : at + 500])
    return False


def _is_plain_address(text: str) -> bool:
    """Whether the text starts with a link's address and its closing bracket, and a formatter would leave them."""
    address, closed, _ = text.partition(")")
    return bool(closed and address) and all(letter.isalnum() or letter in "./:-?=#" for letter in address)


def _with_plain_start(markdown: str) -> str:
    """The start of a bullet could open a block: a heading, a quote, another list, a task or a link's definition."""
    rest = markdown.lstrip("0123456789")
    if rest != markdown and rest[:2] in (". ", ") ", ".", ")"):
        return f"{markdown[: -len(rest)]}\\{rest}"
    is_bracket = markdown.startswith(("[ ]", "[x]", "[X]")) or (markdown.startswith("[") and "]:" in markdown)
    if is_bracket or markdown.startswith(("#", ">", "- ", "+ ", "---")) or not markdown.strip("-+ "):
        return f"\\{markdown}"
    return markdown


def _unescaped(markdown: str) -> str:
    letters: list[str] = []
    after_backslash = False
    for letter in markdown:
        if after_backslash and letter in _PUNCTUATION:
            letters[-1] = letter
            after_backslash = False
        else:
            letters.append(letter)
            after_backslash = letter == "\\"
    return "".join(letters)
