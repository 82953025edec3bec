"""Streaming a client's transcript from a cursor, in bounded memory."""

import os

from aios_hooks.clients.registry import database_of
from aios_hooks.errors import AiosError
from aios_hooks.formats import fastjson
from aios_hooks.formats.text import encoding_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    # What an adapter finds in one record, as (kind, name, text). An adapter gives the kinds that its client has.
    #   user       a prompt; the name, if any, is its place, for a rewind     assistant  the agent's words
    #   aside      words typed mid-turn, on a refusal, or as an answer        branch     the git branch from here on
    #   question   what the agent asked the user                              choice     the option that they picked
    #   call       a shell command, named by its call's id                    edit       a file that the call changes
    #   succeeded, failed   that call's output        refused, stopped   the user, or a rule, did not let it run
    #   queued     words typed mid-turn, which may yet be "unqueued". That is named "delivered" for the oldest, or
    #              "all" when all are withdrawn; with no name, the oldest or the given text is no aside after all.
    #   rewind     back to before the prompt at the named place, or by as many prompts as the text says
    Item = tuple[str, str, str]
    RecordReader = Callable[[dict[str, Any]], list[Item]]

# A longer record is a pasted file or a huge tool result, of which no excerpt would be kept anyway.
_MAX_RECORD = 2 << 20


def size_of(path: str) -> int:
    """Where a cursor stands once all has been read."""
    if database := database_of(path):
        return database.end_of(path)
    try:
        return os.stat(path).st_size
    except (OSError, ValueError):
        return 0


def unread_bytes(path: str, cursor: int) -> int:
    if database := database_of(path):
        return database.bytes_after(path, cursor)
    return size_of(path) - cursor


class Transcript:
    """`cursor` moves past whole records only, so a line that is still being written is read next time."""

    def __init__(self, path: str, reader: "RecordReader", cursor: int = 0) -> None:
        self.path, self._reader = path, reader
        self._database = database_of(path)
        self.cursor = cursor if self._database or cursor <= size_of(path) else 0
        self.record_count = self.item_count = 0

    def items(self) -> "Iterator[Item]":
        for record in self.records():
            yield from self.read(record)

    def read(self, record: "dict[str, Any]") -> "list[Item]":
        try:
            items = [item for item in self._reader(record) if all(isinstance(part, str) for part in item)]
        except (AttributeError, LookupError, TypeError, ValueError):
            items = []  # a shape that this version does not know
        self.record_count += 1
        self.item_count += sum(kind != "branch" for kind, _, _ in items)
        return items

    def records(self) -> "Iterator[dict[str, Any]]":
        if self._database:
            for place, stored in self._database.records_after(self.path, self.cursor):
                self.cursor = place
                yield stored
        if not os.path.isfile(self.path):
            return
        with open(self.path, "rb") as file:
            if fault := _fault_in(file.readline(_MAX_RECORD) if self.cursor == 0 else file.read(4)):
                raise AiosError(f"The transcript {self.path} {fault} as its client writes it.")
            file.seek(self.cursor)
            while line := file.readline(_MAX_RECORD):
                record = fastjson.object_in(line)
                while len(line) == _MAX_RECORD and not line.endswith(b"\n"):
                    line = file.readline(_MAX_RECORD)
                if record is None and not line.endswith(b"\n"):
                    return
                self.cursor = file.tell()
                if record:
                    yield record


def _fault_in(first_line: bytes) -> str:
    """What is wrong with a transcript that was saved again in another form, in which no record would be found."""
    if encoding_of(first_line) != "utf-8":
        return "is UTF-16, not UTF-8"
    if first_line.removeprefix(b"\xef\xbb\xbf").startswith(b"[") or b"}\r{" in first_line:
        return "does not hold one JSON record a line, each ended by a line feed,"
    return ""
