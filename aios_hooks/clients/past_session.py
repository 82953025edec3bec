"""A session that a client has on record."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from aios_hooks.formats import fastjson

_OPENING_RECORDS = 200
_MAX_RECORD = 2 << 20


class PastSession(NamedTuple):
    id: str  # as the client gives it to hooks
    folder: str  # where it ran; empty if that cannot be told
    transcript: Path


def opening_records(transcript: Path) -> Iterator[dict[str, Any]]:
    """A transcript's first records, which say whose it is. A damaged one gives none, and its import names the fault."""
    try:
        with transcript.open("rb") as file:
            for line in islice(iter(lambda: file.readline(_MAX_RECORD), b""), _OPENING_RECORDS):
                if (record := fastjson.object_in(line)) is not None:
                    yield record
    except OSError:
        return
