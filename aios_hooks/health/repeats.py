"""Evidence of repeated work: requests, failures and commits that come back in one session after another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from aios_hooks.health.sessions import DaysWork
from aios_hooks.words.likeness import content_words, group_alike

_KINDS = {"user": "asked", "failed": "failed", "commit": "committed"}
_OVERLAP = 0.5
_TIMES = 3


@dataclass(frozen=True)
class _Event:
    work: DaysWork
    text: str
    words: frozenset[str]


def repeats(work: list[DaysWork]) -> list[dict[str, Any]]:
    """Most frequent first. Trying one thing again within a sitting is one time, not several."""
    found: list[dict[str, Any]] = []
    for label, kind in _KINDS.items():
        for group in group_alike(_events(work, label), lambda event: event.words, _OVERLAP):
            if (times := len({(x.work.project, x.work.session, x.work.day) for x in group})) >= _TIMES:
                latest, projects = group[-1], sorted({x.work.project for x in group})
                found.append(
                    {"kind": kind, "times": times, "text": latest.text, "last": latest.work.day, "projects": projects}
                )
    return sorted(found, key=lambda row: -row["times"])


def _events(work: list[DaysWork], label: str) -> Iterator[_Event]:
    commits = set()
    for each in work:
        for text in each.texts(label):
            if label == "commit":
                if text in commits:  # two sessions in one checkout both see it
                    continue
                commits.add(text)
                text = text.partition(" ")[2]
            # A slash command is automated already.
            if not (label == "user" and text.startswith("/")) and len(words := content_words(text)) > 1:
                yield _Event(each, text, words)
