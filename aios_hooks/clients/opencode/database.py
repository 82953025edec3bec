"""Reading OpenCode's database, which holds its sessions. A session's transcript is named `DATABASE/SESSION_ID`.

A place in one is the time at which a part was made, in milliseconds: `/undo` deletes parts, so counting would not do.
"""

import os
import sqlite3

from aios_hooks.errors import AiosError
from aios_hooks.formats import fastjson
from aios_hooks.formats.clock import instant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_PARTS = """
    SELECT part.time_created, message.data, part.data FROM part JOIN message ON message.id = part.message_id
    WHERE part.session_id = ? AND part.time_created > ? ORDER BY part.time_created, part.id
"""


def sessions(database: str) -> list[tuple[str, str]]:
    """The id and the folder of each session but those of subagents, the oldest first."""
    return list(_rows(database, "SELECT id, directory FROM session WHERE parent_id IS NULL ORDER BY time_created"))


def end_of(transcript: str) -> int:
    """The place after a session's last part."""
    return _number(transcript, "SELECT max(time_created) FROM part WHERE session_id = ?")


def bytes_after(transcript: str, place: int) -> int:
    return _number(transcript, "SELECT sum(length(data)) FROM part WHERE session_id = ? AND time_created > ?", place)


def records_after(transcript: str, place: int) -> "Iterator[tuple[int, dict[str, Any]]]":
    """Each later part of the session, with its place."""
    database, session = os.path.split(transcript)
    for made, message, part in _rows(database, _PARTS, session, place):
        try:
            record = {"message": fastjson.loads(message), "part": fastjson.loads(part)}
        except ValueError:
            continue
        yield made, {**record, "timestamp": instant(made / 1000)}


def _number(transcript: str, query: str, *values: object) -> int:
    database, session = os.path.split(transcript)
    try:
        return sum(number or 0 for (number,) in _rows(database, query, session, *values))
    except AiosError:
        return 0  # reading its records names the fault


def _rows(database: str, query: str, *values: object) -> "Iterator[Any]":
    if not os.path.isfile(database):
        return
    escaped = database.replace("%", "%25").replace("?", "%3F").replace("#", "%23")
    try:
        connection = sqlite3.connect(f"file:{escaped}?mode=ro", uri=True, timeout=2)
        try:
            yield from connection.execute(query, values)
        finally:
            connection.close()
    except sqlite3.Error as error:
        raise AiosError(f"OpenCode's sessions in {database} cannot be read: {error}.") from error
