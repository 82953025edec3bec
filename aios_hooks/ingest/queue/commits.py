"""The commits that a digest's turns list."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from aios_hooks.formats.digest import Turn

_REVERT = re.compile(r'Revert "(?P<quoted>.+)"|[Rr]evert(?:\(.*?\))?: (?P<plain>.+)')


class Commit(NamedTuple):
    sha: str
    subject: str
    body: str


def commits_in(turn: Turn) -> Iterator[Commit]:
    for (label, text), (next_label, next_text) in pairwise([*turn.entries, ("", "")]):
        if label == "commit":
            sha, _, subject = text.partition(" ")
            yield Commit(sha, subject, next_text if next_label == "body" else "")


def subject_reverted_by(subject: str) -> str:
    """The subject of the commit that this one reverts; empty if it is no revert."""
    match = _REVERT.fullmatch(subject)
    return (match["quoted"] or match["plain"]) if match else ""


def reverted_subjects(turns: list[Turn]) -> set[str]:
    return {subject_reverted_by(commit.subject) for turn in turns for commit in commits_in(turn)} - {""}
