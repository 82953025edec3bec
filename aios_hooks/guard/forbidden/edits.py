"""What a call would make of a file's text."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.shell.call import Call

_MAX_BYTES = 4 << 20


class Edit:
    """`before` and `after` are the whole file where that is known, and otherwise only the part that changes."""

    def __init__(self, path: str, before: str, after: str) -> None:
        self.path = path
        self.before = before.replace("\r\n", "\n")
        self.after = after.replace("\r\n", "\n")


def overwriting(path: str, text: str, moved_text: str = "") -> Edit:
    """The writing of a whole file. `moved_text`, which the same call takes from other files, is not new either."""
    return Edit(path, f"{text_of(path)}\n{moved_text}", text)


def replacing(path: str, old: str, new: str) -> Edit:
    """A replacement, seen in the whole file: a pattern may span the edit's border, or be tied to a line's start."""
    content = text_of(path)
    if old and old in content:
        return Edit(path, content, content.replace(old, new))
    return Edit(path, old, new)


def edits_by(step: "Call") -> list[Edit]:
    """The text that a step spells out and writes to a file: a here-document, an `echo`, or a replacement by sed."""
    from aios_hooks.guard.changes import APPEND, EDIT, REPLACE, changes_of
    from aios_hooks.guard.shell.output import input_text, output_of

    text = input_text(step.stdin) if step.name == "tee" else output_of(step)
    edits = []
    for change in changes_of(step):
        if change.action == REPLACE:
            edits.append(overwriting(change.path, text))
        elif change.action == APPEND:
            edits.append(Edit(change.path, "", text))
        elif change.action == EDIT and change.text:
            edits.append(Edit(change.path, *_sides_of(change.text)))
    return edits


def text_of(path: str) -> str:
    """A file's text. It is empty for one that is not there, or is not text."""
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES)
    except (OSError, ValueError):
        return ""
    return "" if b"\0" in data[:8000] else data.decode("utf-8-sig", "replace")


def _sides_of(script: str) -> tuple[str, str]:
    """What `s/OLD/NEW/` takes away and puts in."""
    pieces = script.split(script[1]) if script[:1] == "s" and len(script) > 1 else []
    if len(pieces) != 4:
        return "", ""
    return pieces[1].replace("\\", ""), pieces[2].replace("\\", "")
