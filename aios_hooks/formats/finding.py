"""A fault at one line of a file, as `aios lint` and `aios check` report it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    rule: str
    path: str
    line: int
    message: str
