"""Shell text to a tree. It reads POSIX shell and the parts of bash that people type."""

from aios_hooks.guard.shell.syntax import MAX_BYTES, Command, Part, Redirect, Script, UnreadableError, assigned_name
from aios_hooks.guard.shell.words import WORD_ENDS, WordReader

# Those with a ! are zsh's, and write even where the shell is set to refuse.
_REDIRECTS = (
    "&>>!",
    "&>!",
    ">>!",
    ">!",
    ">>|",
    "&>|",
    "&>>",
    "<<<",
    "<<-",
    "&>",
    ">>",
    ">|",
    ">&",
    "<<",
    "<&",
    "<>",
    ">",
    "<",
)
_CLOSERS = frozenset(("then", "elif", "else", "fi", "do", "done", "esac", "}"))


def parse(text: str, depth: int = 0) -> Script:
    if len(text) > MAX_BYTES or len(text.encode("utf-8", "replace")) > MAX_BYTES:
        raise UnreadableError(f"it is longer than {MAX_BYTES // 1024} KB")
    return _Parser(text, depth).script()


class _Parser(WordReader):
    def __init__(self, text: str, depth: int) -> None:
        super().__init__(text, depth)
        self._heredocs: list[Redirect] = []
        self._open_parentheses = 0

    def script(self) -> Script:
        script = self._body()
        if self.peek():
            raise self._unexpected()
        return script

    def parenthesised(self) -> Script:
        self._open_parentheses += 1
        script = self._body()
        self._open_parentheses -= 1
        if not self.take(")"):
            raise self._unexpected()
        return script

    def _unexpected(self) -> UnreadableError:
        if not self.peek():
            return UnreadableError("it ends in the middle of a construct")
        line = self.text.count("\n", 0, self.at) + 1
        return UnreadableError(f"`{self._keyword() or self.peek()}` on line {line} is out of place")

    def _skip(self, newlines: bool = False) -> None:
        while character := self.peek():
            if character in " \t":
                self.at += 1
            elif character == "#":
                self.at = self._line_end()
            elif character == "\n" and newlines:
                self.at += 1
                self._read_heredocs()
            elif not self.take("\\\n"):
                return

    def _line_end(self) -> int:
        end = self.text.find("\n", self.at)
        return end if end >= 0 else len(self.text)

    def _keyword(self) -> str:
        """The next word, if it is short enough to be a reserved one."""
        window = self.peek(9)
        for index, character in enumerate(window):
            if character in WORD_ENDS:
                return window[:index]
        return window

    def _accept(self, keyword: str) -> bool:
        self._skip(newlines=True)
        return self._keyword() == keyword and self.take(keyword)

    def _body_until(self, keyword: str) -> Script:
        body = self._body()
        if not self._accept(keyword):
            raise self._unexpected()
        return body

    def _body(self) -> Script:
        self.descend()
        script: Script = []
        while True:
            self._skip(newlines=True)
            if self.peek() in ("", ")") or self.peek(2) in (";;", ";&") or self._keyword() in _CLOSERS:
                self.depth -= 1
                return script
            pipeline = self._pipeline()
            ends_case = self.peek(2) in (";;", ";&")
            script.append((pipeline, ";" if ends_case else next(filter(self.take, ("&&", "||", "&", ";")), ";")))

    def _pipeline(self) -> list[Command]:
        negated = False
        while (keyword := self._keyword()) in ("!", "time", "coproc") and self.peek(6) != "time -":
            negated |= keyword == "!"
            self.take(keyword)
            self._skip()
        pipeline = [self._command()]
        while self.peek(2) != "||" and (self.take("|&") or self.take("|")):
            self._skip(newlines=True)
            pipeline.append(self._command())
        pipeline[-1].negated = negated
        return pipeline

    def _command(self) -> Command:
        command = self._compound()
        if command is None:
            return self._simple()
        self._skip()
        while self._redirect(command):
            self._skip()
        return command

    def _compound(self) -> Command | None:
        if self.peek(2) == "((" and (part := self.arithmetic(self.at + 2)):
            command = Command("test")
            command.words = [[part]]
            return command
        if self.take("("):
            return _holding(Command("subshell"), self.parenthesised())
        keyword = self._keyword()
        if keyword not in ("{", "if", "while", "until", "for", "select", "case", "[[", "function"):
            return None
        self.take(keyword)
        self._skip()
        if keyword == "{":
            return _holding(Command("group"), self._body_until("}"))
        if keyword in ("while", "until"):
            return _holding(Command("while"), self._body_until("do"), self._body_until("done"))
        if keyword == "function":
            return self._function(self._plain_word())
        return {"if": self._if, "case": self._case, "[[": self._test}.get(keyword, self._for)()

    def _plain_word(self) -> str:
        return "".join(part.text for part in self.word())

    def _function(self, name: str) -> Command:
        self._skip()
        if self.take("("):
            self._skip()
            if not self.take(")"):
                raise self._unexpected()
        self._skip(newlines=True)
        self.descend()
        body = self._command()
        self.depth -= 1
        return _holding(Command("function", name), [([body], ";")])

    def _if(self) -> Command:
        command = _holding(Command("branch"), self._body_until("then"), self._body())
        while self._accept("elif"):
            command.bodies += [self._body_until("then"), self._body()]
        self._accept("else")
        command.bodies.append(self._body_until("fi"))
        return command

    def _for(self) -> Command:
        command = Command("for")
        if self.peek(2) == "((" and (part := self.arithmetic(self.at + 2)):
            command.words = [[part]]
        else:
            command.name = self._plain_word()
            self._skip()
            if self.peek() == "(":  # zsh's `for NAME (WORDS) COMMAND`
                command.words = self._array().words
                if not self._accept("do"):
                    return _holding(command, [(self._pipeline(), ";")])
                return _holding(command, self._body_until("done"))
            if self._accept("in"):
                self._skip()
                while word := self.word():
                    command.words.append(word)
                    self._skip()
            else:
                command.words = [[Part("variable", "@", True)]]
        self._skip()
        self.take(";")
        if not self._accept("do"):
            raise self._unexpected()
        return _holding(command, self._body_until("done"))

    def _case(self) -> Command:
        command = Command("branch")
        command.words.append(self.word())
        if not self._accept("in"):
            raise self._unexpected()
        while not self._accept("esac"):
            self.take("(")
            while not self.take(")"):
                self._skip()
                command.words.append(self.word())
                self._skip()
                if not self.take("|") and self.peek() != ")":
                    raise self._unexpected()
            command.bodies.append(self._body())
            any(map(self.take, (";;&", ";;", ";&")))
        return command

    def _test(self) -> Command:
        command = Command("test")
        while not self._accept("]]"):
            if not self.peek():
                raise self._unexpected()
            if word := self.word():
                command.words.append(word)
            else:
                self.at += 1
        return command

    def _simple(self) -> Command:
        command = Command("simple")
        while True:
            self._skip()
            if self._redirect(command):
                continue
            word = self.word()
            if not word:
                break
            if self.peek() == "(" and assigned_name(word) and word[-1].text.endswith("="):
                word.append(self._array())
            command.words.append(word)
        if self.peek() == "(" and len(command.words) == 1:
            return self._function("".join(part.text for part in command.words[0]))
        if self.peek() == "(" or not (command.words or command.redirects):
            raise self._unexpected()
        return command

    def _array(self) -> Part:
        array = Part("array")
        self.take("(")
        self._skip(newlines=True)
        while word := self.word():
            array.words.append(word)
            self._skip(newlines=True)
        if not self.take(")"):
            raise self._unexpected()
        return array

    def _redirect(self, command: Command) -> bool:
        window = self.peek(6)
        rest = window.lstrip("0123456789")
        if not rest.startswith(("<", ">", "&>")) or rest[:2] in ("<(", ">("):
            return False
        descriptor = window[: len(window) - len(rest)]
        self.at += len(descriptor)
        operator = next(filter(self.take, _REDIRECTS))
        self._skip()
        redirect = Redirect(descriptor, operator, self.word())
        if not redirect.target:
            raise self._unexpected()
        if operator in ("<<", "<<-"):
            self._heredocs.append(redirect)
        command.redirects.append(redirect)
        return True

    def _read_heredocs(self) -> None:
        pending, self._heredocs = self._heredocs, []
        for redirect in pending:
            delimiter = "".join("$" * (part.kind == "variable") + part.text for part in redirect.target)
            lines = []
            while self.peek():
                end = self._line_end()
                line = self.text[self.at : end]
                line = line.lstrip("\t") if redirect.operator == "<<-" else line
                if self._open_parentheses and line.rstrip('" ') == delimiter + ")":
                    self.at = end - len(line) + len(delimiter)
                    break
                self.at = end + 1
                if line == delimiter:
                    break
                lines.append(line + "\n")
            if any(part.quoted for part in redirect.target):
                redirect.target = [Part("text", "".join(lines), True)]
            else:
                redirect.target = _Parser("".join(lines), self.depth).quoted()


def _holding(command: Command, *bodies: Script) -> Command:
    command.bodies += bodies
    return command
