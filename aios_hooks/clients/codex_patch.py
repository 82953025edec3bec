"""The files that one of Codex's `apply_patch` patches changes."""

_HEADERS = {"*** Add File: ": "add", "*** Update File: ": "update", "*** Delete File: ": "delete"}
_MOVE = "*** Move to: "


class FileChange:
    """`action` is "add", "update" or "delete". An update's lines include the unchanged ones around it."""

    __slots__ = ("action", "moved_to", "new_lines", "old_lines", "path")

    def __init__(self, action: str, path: str) -> None:
        self.action, self.path, self.moved_to = action, path, ""
        self.old_lines: list[str] = []
        self.new_lines: list[str] = []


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
