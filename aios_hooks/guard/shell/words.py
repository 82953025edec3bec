"""Reading one word: quotes, escapes, variables and substitutions."""

from aios_hooks.guard.shell.syntax import MAX_DEPTH, MAX_WORDS, Part, Script, UnreadableError, Word

WORD_ENDS = " \t\n;&|()<>"
_NAME_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_MODIFIERS = (":h", ":t", ":r", ":e", ":a", ":A")
_OPERATORS = (":-", ":=", ":?", ":+", "%%", "##", "-", "=", "?", "+", "%", "#")


class WordReader:
    """A cursor over the text. Words hold scripts and scripts hold words, so the parser completes this class."""

    def __init__(self, text: str, depth: int) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self._words = 0

    def parenthesised(self) -> Script:
        """The script up to and including the closing parenthesis."""
        raise NotImplementedError

    def script(self) -> Script:
        raise NotImplementedError

    def peek(self, count: int = 1) -> str:
        return self.text[self.at : self.at + count]

    def take(self, token: str) -> bool:
        found = self.text.startswith(token, self.at)
        if found:
            self.at += len(token)
        return found

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise UnreadableError(f"it is nested more than {MAX_DEPTH} levels deep")

    def word(self, ends: str = WORD_ENDS, literal_apostrophes: bool = False) -> Word:
        self._words += 1
        if self._words > MAX_WORDS:
            raise UnreadableError("it has too many words")
        parts: Word = []
        stops = ends + "\\'\"$`"
        while character := self.peek():
            if self.peek(2) in ("<(", ">(") and ends == WORD_ENDS:
                self.at += 2
                parts.append(self._substitution("process", False))
            elif character == "(" and parts and not parts[-1].quoted and parts[-1].text.endswith(tuple("?*+@!")):
                # An extended glob such as `!(keep)` can match anything.
                self.at = self._closing(self.at + 1) + 1
                parts[-1].text = parts[-1].text[:-1] + "*"
            elif character == "(" and any("*" in part.text and not part.quoted for part in parts):
                # zsh's qualifiers, as in `*.py(N)`, pick among the matches.
                self.at = self._closing(self.at + 1) + 1
            elif character in ends:
                break
            elif character == "\\":
                if self.peek(2) != "\\\n":
                    parts.append(Part("text", self.peek(2)[-1], True))
                self.at += 2
            elif character == "'" and not literal_apostrophes:
                parts.append(Part("text", self._until("'", self.at + 1, escapes=False), True))
            elif self.take('"') or self.take('$"'):
                parts += self.quoted('"')
            elif self.peek(2) == "$'":
                from aios_hooks.guard.shell.escapes import unescape

                parts.append(Part("text", unescape(self._until("'", self.at + 2, escapes=True)), True))
            elif character in "$`":
                parts.append(self._expansion(False))
            else:
                parts.append(Part("text", self._run(stops)))
        return parts

    def quoted(self, closer: str = "") -> Word:
        """The inside of double quotes or, with no closer, the rest of the text as a here-document."""
        parts = [Part("text", "", True)]
        while character := self.peek():
            if character == closer:
                self.at += 1
                return parts[1:] or parts
            if character == "\\" and self.peek(2)[1:] in ("$", "`", "\\", "\n", closer or "$"):
                parts.append(Part("text", self.peek(2)[1:].strip("\n"), True))
                self.at += 2
            elif character in "$`":
                parts.append(self._expansion(True))
            else:
                parts.append(Part("text", self._run("\\$`" + closer), True))
        if closer:
            raise UnreadableError("a double quote is never closed")
        return parts

    def arithmetic(self, start: int) -> Part | None:
        """`((…))` whose inside begins at `start`, or None when the parentheses are two subshells."""
        end = self._closing(start)
        if self.text[end : end + 2] != "))":
            return None
        inside = type(self)(self.text[start:end], self.depth)
        inside.descend()
        part = Part("arithmetic")
        part.words = [inside.quoted()]
        self.at = end + 2
        return part

    def _run(self, stops: str) -> str:
        text, start, end = self.text, self.at, self.at + 1
        size = len(text)
        while end < size and text[end] not in stops:
            end += 1
        self.at = end
        return text[start:end]

    def _until(self, closer: str, start: int, escapes: bool) -> str:
        end = start
        while end < len(self.text) and self.text[end] != closer:
            end += 2 if escapes and self.text[end] == "\\" else 1
        if end >= len(self.text):
            raise UnreadableError(f"a {closer} is never closed")
        self.at = end + 1
        return self.text[start:end]

    def _closing(self, start: int) -> int:
        level = 1
        for index in range(start, len(self.text)):
            level += (self.text[index] == "(") - (self.text[index] == ")")
            if level == 0:
                return index
            if level > 2 * MAX_DEPTH:
                raise UnreadableError(f"it is nested more than {MAX_DEPTH} levels deep")
        raise UnreadableError("a ( is never closed")

    def _expansion(self, quoted: bool) -> Part:
        if self.peek() == "`":
            return self._backticks(quoted)
        if self.peek(3) == "$((" and (part := self.arithmetic(self.at + 3)):
            return part
        if self.take("$("):
            return self._substitution("substitution", quoted)
        if self.take("${"):
            return self._braced(quoted)
        self.at += 1
        name = self._name(braced=False)
        if not name:
            return Part("text", "$", True)
        part = Part("variable", name, quoted)
        # zsh's modifiers, as in `$file:h` for its folder. Bash would keep them as text, which nobody means.
        while self.peek(2) in _MODIFIERS and self.peek(3)[2:] not in _NAME_CHARACTERS:
            part.operator = "modify"
            part.words = [[Part("text", "".join(word[0].text for word in part.words) + self.peek(2)[1], True)]]
            self.at += 2
        return part

    def _name(self, braced: bool) -> str:
        start = self.at
        if self.peek() and self.peek() in ("@*#?$!-" if braced else "@*#?$!-0123456789"):
            self.at += 1
        else:
            while self.peek() in _NAME_CHARACTERS:
                self.at += 1
        return self.text[start : self.at]

    def _braced(self, quoted: bool) -> Part:
        self.descend()
        if self.take("=") or self.take("~") or self.take("^"):
            quoted = False  # zsh's way to ask for the splitting and the wildcards that bash gives unasked
        part = Part("variable", self._name(braced=True), quoted)
        if self.take("[@]") or self.take("[*]"):
            part.text += "[@]"
        if self.peek() != "}":
            known = part.text not in ("#", "!") and next(filter(self.take, _OPERATORS), "")
            part.operator = known or "other"
            part.words = [self.word("}", literal_apostrophes=quoted and part.operator[0] in ":-=?+")]
        if not self.take("}"):
            raise UnreadableError("a ${ is never closed")
        self.depth -= 1
        return part

    def _substitution(self, kind: str, quoted: bool) -> Part:
        part = Part(kind, "", quoted)
        part.script = self.parenthesised()
        return part

    def _backticks(self, quoted: bool) -> Part:
        pieces = self._until("`", self.at + 1, escapes=True).split("\\\\")
        for character in '`$"' if quoted else "`$":
            pieces = [piece.replace("\\" + character, character) for piece in pieces]
        part = Part("substitution", "", quoted)
        part.script = type(self)("\\".join(pieces), self.depth).script()
        return part
