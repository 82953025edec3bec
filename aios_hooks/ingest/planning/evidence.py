"""Finding a plan's evidence among the entries of its brief."""

from dataclasses import dataclass

from aios_hooks.formats.digest import Turn
from aios_hooks.formats.text import comparable
from aios_hooks.ingest.queue.batch import Entry
from aios_hooks.recall.show.fence import inert
from aios_hooks.words.sentences import sentences

_MIN_BYTES = 8
_LONG_QUOTATION = 80
_SHOWN_LENGTH = 200
_LEAD = 6  # words that are always shown before the quote
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"", "*`")


@dataclass(frozen=True)
class Evidence:
    quote: str  # as `plain` gives it
    entry: Entry
    session: list[Entry]  # all that the brief holds of the entry's session

    @property
    def is_the_users(self) -> bool:
        """A long passage in quotation marks, such as a reviewer's comment, is somebody else's words."""
        passed_on = [part for part in plain(self.entry.text).split('"')[1:-1:2] if len(part) > _LONG_QUOTATION]
        return self.entry.label == "user" and not any(self.quote in part for part in passed_on)

    @property
    def sentences(self) -> list[str]:
        """The entry's whole sentences that the quote is cut from."""
        said = sentences(self.entry.text)
        last = next((end for end in range(len(said)) if self.quote in plain(" ".join(said[: end + 1]))), None)
        if last is None:
            return said
        first = next(start for start in range(last, -1, -1) if self.quote in plain(" ".join(said[start : last + 1])))
        return said[first : last + 1]

    @property
    def passage(self) -> str:
        return " ".join(self.sentences)

    @property
    def to_show(self) -> str:
        """The words as they were typed: whole sentences, so that no "not" is cut off, from where the quote is near."""
        words = self.passage.split()
        start = 0
        while len(" ".join(words[start:])) > _SHOWN_LENGTH and self.quote in plain(" ".join(words[start + _LEAD :])):
            start += 1
        return ("… " if start else "") + " ".join(words[start:])

    @property
    def later_turns(self) -> list[Turn]:
        turns = list(dict.fromkeys(entry.turn for entry in self.session))
        return turns[turns.index(self.entry.turn) + 1 :]


def find_evidence(entries: list[Entry], cited: str) -> Evidence | None:
    """The last entry that holds the words, and the user's before any other: an agent often repeats what it was told."""
    whole = plain(inert(cited)).removeprefix("- ")
    label, _, after_label = whole.partition(": ")
    readings = [whole, after_label] if any(entry.label == label for entry in entries) else [whole]
    for reading in readings:
        quote = reading.strip("\"' .…")  # models add quotation marks and ellipses
        holding = [entry for entry in entries if quote in plain(entry.text)]
        if holding and len(quote.encode()) >= _MIN_BYTES:
            entry = ([entry for entry in holding if entry.label == "user"] or holding)[-1]
            return Evidence(quote, entry, [each for each in entries if each.session == entry.session])
    return None


def plain(text: str) -> str:
    """`text` without what a model may change as it copies: case, spacing, curly quotes and Markdown's emphasis."""
    return comparable(text.translate(_STRAIGHT_QUOTES))
