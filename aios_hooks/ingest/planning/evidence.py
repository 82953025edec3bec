"""Finding a plan's evidence among the entries of its brief."""

from dataclasses import dataclass

from aios_hooks.formats.digest import Turn
from aios_hooks.formats.text import comparable
from aios_hooks.ingest.queue.batch import Entry
from aios_hooks.recall.show.fence import inert
from aios_hooks.words.sentences import sentences

_MIN_BYTES = 8
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"", "*`")


@dataclass(frozen=True)
class Evidence:
    quote: str  # as `plain` gives it
    entry: Entry
    session: list[Entry]  # all that the brief holds of the entry's session

    @property
    def is_the_users(self) -> bool:
        return self.entry.label == "user"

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
