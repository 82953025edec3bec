"""Where the user left off: the end of the latest agent sessions, from their digests."""

from aios_hooks.formats.digest import Turn
from aios_hooks.formats.text import shorten
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# A digest's label, what to call it, how many of the last ones to show, and how much of each.
_SHOWN = (
    ("user", "asked", 2, 220),
    ("commit", "committed", 4, 110),
    ("changed", "uncommitted", 1, 160),
    ("new", "new files", 1, 120),
    ("closing", "ended with", 1, 300),
)


def left_off(vault: Vault, project: Project, stands: "Callable[[str], bool]", problems: list[str]) -> list[str]:
    """Only excerpts that `stands` passes: none may bring back what has since been corrected or forgotten."""
    sessions = digests.latest_sessions(vault, project, 2, problems)
    lines = []
    for turns in sessions:
        last = turns[-1]
        when = last.time[:16].replace("T", " ") + " UTC" + (f" on {last.branch}" if last.branch else "")
        for label, word, number, length in _SHOWN:
            for text in _latest(turns, label)[-number:]:
                if stands(text):
                    lines.append(f"{when + ', ' if when else ''}{word}: {shorten(text, length)}")
                    when = ""
    return lines


def _latest(turns: list[Turn], label: str) -> list[str]:
    if label in ("changed", "new"):  # a later commit may have taken them in
        moved = [turn for turn in turns if any(found in ("commit", "changed", "new") for found, _ in turn.entries)]
        turns = moved[-1:]
    return [text for turn in turns for text in turn.texts(label)]
