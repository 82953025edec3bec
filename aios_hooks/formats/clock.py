"""Dates as the vault writes them: days are local, and instants are UTC."""

import time

_AHEAD_SECONDS = 24 * 3600  # more than any time zone explains


def today() -> str:
    return time.strftime("%Y-%m-%d")


def instant(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def days_since(date: str) -> int:
    """Whole days from a `YYYY-MM-DD…` to today; 0 for anything else."""
    try:
        noon = time.mktime((int(date[:4]), int(date[5:7]), int(date[8:10]), 12, 0, 0, 0, 0, -1))
    except (ValueError, OverflowError):
        return 0
    return max(0, round((time.mktime((*time.localtime()[:3], 12, 0, 0, 0, 0, -1)) - noon) / 86400))


def believed(when: str) -> str:
    """A date or an instant, for putting things in order. One from a clock that was ahead is empty, and so earliest."""
    return when if when <= instant(time.time() + _AHEAD_SECONDS) else ""


def believed_seconds(seconds: float) -> float:
    """A time that this machine noted. One from a clock that was ahead is 0, so that what waits on it is due."""
    return seconds if seconds <= time.time() + _AHEAD_SECONDS else 0


def is_settled(written_ns: int, now_ns: int) -> bool:
    """A file written within this tick of the file system's clock could be written again and keep its stamp."""
    tick = 10**7 if written_ns % 10**9 else 2 * 10**9
    return abs(now_ns - written_ns) > tick
