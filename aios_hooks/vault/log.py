"""Reading a scope's log, whose lines are `- TIME CLIENT ACTION SUBJECT: detail`."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import is_date
from aios_hooks.formats.markup import unescape
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class LogEvent:
    """One line of the log. `time` is in UTC, and `day` is the date as it was where the event happened."""

    __slots__ = ("action", "client", "day", "detail", "subject", "time")

    def __init__(self, day: str, time: str, client: str, action: str, subject: str, detail: str) -> None:
        self.day = day
        self.time = time
        self.client = client
        self.action = action
        self.subject = subject
        self.detail = detail


def log_events(vault: Vault, scope: str) -> "Iterator[LogEvent]":
    """Every event of a scope, those of its archived logs first."""
    for path in vault.notes_in(f"AIOS/Archive/{scope}/log") + vault.notes_in(f"AIOS/Log/{scope}"):
        try:
            text = vault.read(path)
        except AiosError:
            continue  # one damaged day must not hide the rest
        day = path.rpartition("/")[2][:10]
        for line in text.split("\n"):
            if event := _parse_line(line, day):
                yield event


def events_of(vault: Vault, scope: str, fact_ids: set[str]) -> dict[str, list[dict[str, str]]]:
    """The events of each of these facts, oldest first, with the keys `time`, `client`, `action` and `detail`."""
    history: dict[str, list[dict[str, str]]] = {fact_id: [] for fact_id in fact_ids}
    if not fact_ids:
        return history
    events = [event for event in log_events(vault, scope) if event.subject in fact_ids]
    for event in sorted(events, key=lambda event: event.time):
        record = {"time": event.time, "client": event.client, "action": event.action, "detail": event.detail}
        history[event.subject].append(record)
    return history


def _parse_line(line: str, day: str) -> LogEvent | None:
    head, _, detail = line.rstrip().partition(": ")
    words = head.split(maxsplit=4)
    if len(words) != 5 or words[0] != "-" or not is_date(words[1][:10]):
        return None
    _, time, client, action, subject = words
    return LogEvent(day, time, client, action, subject, unescape(detail, links=False))
