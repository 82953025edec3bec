"""One fact, and its bullet: `- Text. <!-- date source anchors… key=value… --> ^id`."""

from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.inline import markup_of, split_comments
from aios_hooks.formats.markup import escape, unescape
from aios_hooks.formats.text import comparable
from aios_hooks.formats.typed_conditions import as_word, typed_conditions, with_conditions_joined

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
# In a comment: each backslash before a mark is an escape. Without it, `\*` is read as typed, as format 1 first did.
_ESCAPED = "text=escaped"


class _Attribute:
    """One `key=value` of a fact's comment, as text. It is empty when the comment lacks it."""

    def __init__(self, key: str) -> None:
        self._key = key

    def __get__(self, fact: "Fact", _owner: object = None) -> str:
        if self._key not in fact.attrs:
            return ""
        word = fact.attrs[self._key].replace("+", " ")
        if "%" not in word:
            return word
        from aios_hooks.formats import percent

        return percent.decode(word)

    def __set__(self, fact: "Fact", text: str) -> None:
        if text:
            fact.attrs[self._key] = as_word(text)
        else:
            fact.attrs.pop(self._key, None)


class Fact:
    """`attrs` holds the comment's `key=value` pairs as they are written, unknown ones too. Read them by name."""

    __slots__ = (
        "anchor_tokens", "attrs", "date", "details", "id", "kind", "own_end", "path", "source", "span", "status",
        "text",
    )  # fmt: skip

    replaces = _Attribute("replaces")  # the id of the fact that it corrects
    contradicts = _Attribute("contradicts")  # the id of an earlier fact that says otherwise, and still stands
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
        self.own_end = 0  # the line at which its sub-bullets start, or else the end of its span
        self.details = ""  # its sub-bullets, as its text ends in them

    @property
    def own_words(self) -> str:
        """Its text without its sub-bullets."""
        return self.text.removesuffix(self.details).rstrip()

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
    def awaits_verdict(self) -> bool:
        """Whether it, or the check that it carries, waits for the user to accept it."""
        return self.is_proposed or (self.is_current and self.check_is_proposed)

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

    def bullet(self, implied_kind: str = "", *, text: str = "", remarks: str = "") -> str:
        """The line, without its end. The kind is written unless its place implies it.

        `text` stands in for the fact's own, and `remarks` are comments that the user typed in the line.
        """
        from aios_hooks.formats.literal import to_markdown

        text = text or self.text
        markdown = to_markdown(text)
        attrs = dict(self.attrs)
        if self.kind != implied_kind:
            attrs["kind"] = self.kind
        if not self.is_current:
            attrs["status"] = RETRACTED if self.is_aged else self.status
        words = [self.date, self.source, *self.anchor_tokens, *(f"{key}={value}" for key, value in attrs.items())]
        if markdown != escape(text):
            words.append(_ESCAPED)
        if remarks:
            markdown = f"{markdown} {remarks}"
        return f"- {markdown} <!-- {' '.join(filter(None, words))} --> ^{self.id}"


def fact_id(path: str, text: str, salt: str = "") -> str:
    """Derived from the words, so that a retry, or a second machine, makes the same fact and not another."""
    return short_hash(comparable(path), comparable(text), salt)


def parse_fact(body: str, kind: str, path: str, details: str = "") -> Fact:
    """Read a bullet, given without its marker, and its sub-bullets. One typed by hand has neither comment nor id."""
    # Agents may append to the learnings, so a bare bullet there is not known to be the user's.
    fact = Fact("", "", kind, "agent" if path.startswith("AIOS/Learnings/") else "user", path=path)
    text, words, after = split_provenance(body)
    if details and not words and split_provenance(details)[1]:  # the comment was put at the very end
        return parse_fact(f"{body} {details}", kind, path)
    is_escaped = _ESCAPED in words
    if words:
        _read_comment(fact, [word for word in words if word != _ESCAPED] if is_escaped else words)
        mark, _, more = after.strip().partition(" ")
        if _is_block_id(mark):
            fact.id, after = mark[1:], more
        text = _without_autolinks(f"{text.strip()} {after.strip()}")
    else:
        text, fact.id = _split_id(body)
        if details and not fact.id:
            details, fact.id = _split_id(details)
    if body.count("<!--") > bool(words):
        for comment in split_comments(body)[1]:
            fact.attrs.update(typed_conditions(comment))
    text = _read_checkbox(fact, split_comments(text)[0].strip())
    # Agents and outsiders write these notes, so a comment there proves nothing about who said it.
    if path.startswith(("AIOS/Sources/", "AIOS/Wiki/", "AIOS/References/")):
        fact.source = "import" if path.startswith("AIOS/Sources/") else "agent"
    if is_escaped:
        from aios_hooks.formats.literal import from_markdown

        fact.text = from_markdown(text)
    else:
        fact.text = unescape(text)
    if details:
        fact.details = unescape(split_comments(details)[0])
        fact.text = f"{fact.text} {fact.details}".strip()
    fact.id = fact.id or fact_id(path, fact.text)
    return fact


def is_recorded(line: str) -> bool:
    """Whether the line has a comment of provenance and an id, and does not merely quote them."""
    return "--> ^" in line and bool(split_provenance(line)[1])


def split_provenance(body: str) -> tuple[str, list[str], str]:
    """What stands before a bullet's comment of provenance, the comment's words, and what follows it."""
    at = body.rfind("<!--")
    if at > 0 and (body[at - 1] == "\\" or body.rfind("`") > at):
        at = markup_of(body).rfind("<!--")
    comment, closed, after = body[at + 4 :].partition("-->")
    words = comment.split()
    if at >= 0 and closed and words and (words[0] in SOURCES or is_date(words[0])):
        return body[:at], words, after
    if at > 0 and after.strip()[:1] in ("", "^") and "--> ^" in body[:at]:  # a remark was typed after the id
        shown, comments = split_comments(body[body.index("--> ^") :])
        if comments and "<!--" not in shown:
            return split_provenance(body[: body.index("--> ^")] + shown)
    return body, [], ""


def _split_id(body: str) -> tuple[str, str]:
    text, _, mark = body.rstrip().rpartition(" ")
    if text and _is_block_id(mark):
        return text, mark[1:]
    return body, ""


def _read_checkbox(fact: Fact, text: str) -> str:
    """Returns the text without its box."""
    if not (text.startswith(("[ ]", "[x]", "[X]")) and text[3:4] in ("", " ")):
        return text
    fact.kind = "todo"
    if text[1] != " ":
        fact.status = RETRACTED
    return text[3:].lstrip()


def _without_autolinks(text: str) -> str:
    """A linter puts `<` and `>` around an address. In a recorded fact, a `<` of its own has a backslash."""
    if "<" not in text:
        return text
    first, *rest = markup_of(text).split("<")
    parts, at = [text[: len(first)]], len(first)
    for markup in rest:
        part = text[at : at + len(markup) + 1]
        at += len(part)
        address, closed, after = part[1:].partition(">")
        is_address = closed and " " not in address and any(mark in address.lower() for mark in ("://", "@", "www."))
        parts.append(address + after if is_address else part)
    return "".join(parts)


def _read_comment(fact: Fact, words: list[str]) -> None:
    if is_date(words[0]):
        fact.date = words.pop(0)
    if words and words[0] in SOURCES:
        fact.source = words.pop(0)
    for word in with_conditions_joined(words):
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
