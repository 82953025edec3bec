"""One fact, and its bullet: `- Text. <!-- date source anchors… key=value… --> ^id`."""

from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.markup import escape, unescape
from aios_hooks.formats.text import comparable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.formats.anchor import Anchor

MAX_LENGTH = 2000
HEADINGS = {"rule": "Rules", "decision": "Decisions", "gotcha": "Gotchas", "fact": "Facts", "todo": "Todo"}
SOURCES = ("user", "agent", "git", "import")

CURRENT = "current"  # loaded
PROPOSED = "proposed"  # waiting for the user's review
SUPERSEDED = "superseded"  # corrected
RETRACTED = "retracted"  # forgotten
AGED = "aged"  # archived to keep its note short. It was not wrong, so search still finds it.
# The format has no word of its own for the last: it is written as retracted, with `aged=` and its earlier state.
STATUSES = (CURRENT, PROPOSED, SUPERSEDED, RETRACTED)


class _Attribute:
    """One `key=value` of a fact's comment, as text. It is empty when the comment lacks it."""

    def __init__(self, key: str) -> None:
        self._key = key

    def __get__(self, fact: "Fact", _owner: object = None) -> str:
        word = fact.attrs.get(self._key, "").replace("+", " ")
        if "%" not in word:
            return word
        from aios_hooks.formats import percent

        return percent.decode(word)

    def __set__(self, fact: "Fact", text: str) -> None:
        from aios_hooks.formats import percent

        if text:
            fact.attrs[self._key] = percent.encode(text, reserved="+<>`").replace(" ", "+")
        else:
            fact.attrs.pop(self._key, None)


class Fact:
    """`attrs` holds the comment's `key=value` pairs as they are written, unknown ones too. Read them by name."""

    __slots__ = ("anchor_tokens", "attrs", "date", "id", "kind", "path", "source", "span", "status", "text")

    replaces = _Attribute("replaces")  # the id of the fact that it corrects
    successor = _Attribute("by")  # the id of the fact that corrected it
    retired_on = _Attribute("retired")
    aged_from = _Attribute("aged")  # the state that it was in when it aged
    reviewed_on = _Attribute("reviewed")
    turn = _Attribute("turn")  # of the digest in which an ingest found it
    quote = _Attribute("quote")  # the user's own words, when the text is a model's wording of them
    author = _Attribute("author")  # who said it, in a vault that several people share
    origin = _Attribute("origin")  # the file of a client's own memory that it follows
    under = _Attribute("under")  # the one folder that it holds for
    before = _Attribute("before")  # a command before which it is given
    forbid_command = _Attribute("forbid-command")
    forbid_text = _Attribute("forbid-text")

    def __init__(self, id: str, text: str, kind: str, source: str = "user", date: str = "", path: str = "") -> None:
        self.id, self.text, self.kind, self.source, self.date, self.path = id, text, kind, source, date, path
        self.status = CURRENT
        self.anchor_tokens: list[str] = []
        self.attrs: dict[str, str] = {}
        self.span = (0, 0)  # its lines in the note, as a slice

    @property
    def anchors(self) -> "list[Anchor]":
        if not self.anchor_tokens:
            return []
        from aios_hooks.formats.anchor import Anchor

        return [anchor for token in self.anchor_tokens if (anchor := Anchor.parse(token))]

    @property
    def is_current(self) -> bool:
        return self.status == CURRENT

    @property
    def is_proposed(self) -> bool:
        return self.status == PROPOSED

    @property
    def is_aged(self) -> bool:
        return self.status == AGED

    @property
    def is_wrong(self) -> bool:
        """Corrected or forgotten, so that its words must never be served as true."""
        return self.status in (SUPERSEDED, RETRACTED)

    @property
    def retired(self) -> bool:
        """Out of its note, for whatever reason."""
        return self.status not in (CURRENT, PROPOSED)

    @property
    def has_check(self) -> bool:
        return bool(self.forbid_command or self.forbid_text)

    @property
    def check_is_proposed(self) -> bool:
        """Whether its check only reminds, because the user has not accepted it."""
        return "check" in self.attrs

    @check_is_proposed.setter
    def check_is_proposed(self, is_proposed: bool) -> None:
        if is_proposed:
            self.attrs["check"] = PROPOSED
        else:
            self.attrs.pop("check", None)

    def bullet(self, implied_kind: str = "") -> str:
        """The line, without its end. The kind is written unless its place implies it."""
        attrs = dict(self.attrs)
        if self.kind != implied_kind:
            attrs["kind"] = self.kind
        if not self.is_current:
            attrs["status"] = RETRACTED if self.is_aged else self.status
        words = [self.date, self.source, *self.anchor_tokens, *(f"{key}={value}" for key, value in attrs.items())]
        return f"- {escape(self.text)} <!-- {' '.join(filter(None, words))} --> ^{self.id}"


def fact_id(path: str, text: str, salt: str = "") -> str:
    """Derived from the words, so that a retry, or a second machine, makes the same fact and not another."""
    return short_hash(comparable(path), comparable(text), salt)


def parse_fact(body: str, kind: str, path: str) -> Fact:
    """Read a bullet, given without its marker. One typed by hand has neither comment nor id."""
    # Agents may append to the learnings, so a bare bullet there is not known to be the user's.
    fact = Fact("", "", kind, "agent" if path.startswith("AIOS/Learnings/") else "user", path=path)
    text, opened, rest = body.rpartition("<!--")
    comment, closed, after = rest.partition("-->")
    words = comment.split()
    if opened and closed and words and (words[0] in SOURCES or is_date(words[0])):
        _read_comment(fact, words)
        mark, _, more = after.strip().partition(" ")
        if _is_block_id(mark):
            fact.id, after = mark[1:], more
        text = f"{text.strip()} {after.strip()}"
    else:
        text, _, mark = body.rstrip().rpartition(" ")
        if text and _is_block_id(mark):
            fact.id = mark[1:]
        else:
            text = body
    text = text.strip()
    if text.startswith(("[ ]", "[x]", "[X]")) and text[3:4] in ("", " "):
        fact.kind = "todo"
        if text[1] != " ":
            fact.status = RETRACTED
        text = text[3:].lstrip()
    # Agents and outsiders write these notes, so a comment there proves nothing about who said it.
    if path.startswith(("AIOS/Sources/", "AIOS/Wiki/", "AIOS/References/")):
        fact.source = "import" if path.startswith("AIOS/Sources/") else "agent"
    fact.text = unescape(text)
    fact.id = fact.id or fact_id(path, fact.text)
    return fact


def _read_comment(fact: Fact, words: list[str]) -> None:
    if is_date(words[0]):
        fact.date = words.pop(0)
    if words and words[0] in SOURCES:
        fact.source = words.pop(0)
    for word in words:
        key, equals, value = word.partition("=")
        if not equals:
            fact.anchor_tokens.append(word)
        elif key == "kind" and value in HEADINGS:
            fact.kind = value
        elif key == "status":
            fact.status = value if value in STATUSES else PROPOSED  # a mistyped status must not load the fact
        else:
            fact.attrs[key] = value
    if fact.status == RETRACTED and fact.aged_from:
        fact.status = AGED


def is_date(word: str) -> bool:
    return len(word) == 10 and word[4] == "-" == word[7] and word[:4].isdigit()


def _is_block_id(word: str) -> bool:
    # Four characters or more, with no dot, so that a sentence may end in `^2` or `^1.4.0`.
    return word[:1] == "^" and len(word) > 4 and word.isascii() and word[1:].replace("-", "").isalnum()
