"""One precedent, and its id."""

from aios_hooks.formats.hashing import short_hash

# A bare commit gives no reason. It is never a precedent by itself, but may be the latest word on one.
CONVERSATION, COMMIT, BARE_COMMIT = 0, 1, 2
USER, AGENT, SUBJECT, BODY = "user", "agent", "subject", "body"

_ID_PREFIX = "p-"  # a fact's id has no hyphen, unless it was typed by hand


class Precedent:
    """A passage of a conversation, or a commit's message.

    origin   The name of the session's digest, or the commit's hash.
    author   The commit's author.
    lines    Pairs of a speaker, which is USER, AGENT, SUBJECT or BODY, and one line of their words.
    changed  The files that its turns or its commit changed, relative to the checkout.
    named    The files that its words name.
    terms    Its words as search terms, each between spaces of its own, so that `count` finds it.
    row      Its place in the index, once it has one.
    """

    __slots__ = ("author", "changed", "id", "kind", "lines", "named", "origin", "row", "terms", "time")

    def __init__(self, id: str, kind: int, origin: str, time: str, lines: list[tuple[str, str]]) -> None:
        self.id = id
        self.kind = kind
        self.origin = origin
        self.time = time
        self.lines = lines
        self.author = ""
        self.changed: list[str] = []
        self.named: list[str] = []
        self.terms = ""
        self.row = 0

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(self.changed + self.named))

    def count(self, term: str) -> int:
        return self.terms.count(f" {term} ")


def precedent_id(*parts: str) -> str:
    return _ID_PREFIX + short_hash(*parts)


def is_precedent_id(text: str) -> bool:
    return text.startswith(_ID_PREFIX) and len(text) == len(_ID_PREFIX) + 8 and text[len(_ID_PREFIX) :].isalnum()
