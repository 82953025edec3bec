"""The `apply_patch` tool, which clients offer to OpenAI's models: the files that a patch changes."""

import os

from aios_hooks.clients.event import Event, shell_quoted

_HEADERS = {"*** Add File: ": "add", "*** Update File: ": "update", "*** Delete File: ": "delete"}
_MOVE = "*** Move to: "


class FileChange:
    """`action` is "add", "update" or "delete". An update's lines include the unchanged ones around it."""

    __slots__ = ("action", "moved_to", "new_lines", "old_lines", "path")

    def __init__(self, action: str, path: str) -> None:
        self.action, self.path, self.moved_to = action, path, ""
        self.old_lines: list[str] = []
        self.new_lines: list[str] = []


def read_patch(event: Event, patch: str) -> None:
    """Make the event an edit of the patch's files, with a part for each step."""
    event.parts = tuple(part for change in file_changes(patch) for part in _steps(event, change))
    event.tool, event.command = "edit", ""
    event.paths = tuple(dict.fromkeys(path for part in event.parts for path in part.paths))


def _steps(event: Event, change: FileChange) -> list[Event]:
    """Deleting and moving are what other agents do in the shell, and are judged as that."""
    path = os.path.join(event.cwd, change.path)
    if change.action == "delete":
        return [event.part(tool="shell", command=f"rm {shell_quoted(path)}")]
    old, new = "\n".join(change.old_lines), "\n".join(change.new_lines)
    tool = "write" if change.action == "add" else "edit"
    steps = [event.part(tool=tool, paths=(path,), old_text=old, new_text=new)]
    if change.moved_to:
        target = os.path.join(event.cwd, change.moved_to)
        steps.append(event.part(tool="shell", command=f"mv {shell_quoted(path)} {shell_quoted(target)}"))
        steps.append(event.part(tool="write", paths=(target,), new_text=new))
    return steps


def file_changes(patch: str) -> list[FileChange]:
    changes: list[FileChange] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        updating = bool(changes) and changes[-1].action == "update"
        # Codex takes an indented header for a header, except in an update, where it is a line of the file.
        marker = line.rstrip() if updating else line.strip()
        if marker.startswith("*** "):
            changes += [FileChange(act, marker[len(x) :]) for x, act in _HEADERS.items() if marker.startswith(x)]
            if updating and marker.startswith(_MOVE):
                changes[-1].moved_to = marker[len(_MOVE) :]
        elif changes:
            if line.startswith(("-", " ")):
                changes[-1].old_lines.append(line[1:])
            if line.startswith(("+", " ")):
                changes[-1].new_lines.append(line[1:])
    return changes
