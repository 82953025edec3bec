"""Reading a client's settings file, and finding the hook entries in it."""

from pathlib import Path
from typing import Any, NamedTuple

from aios_hooks.clients.registry import CLIENTS, adapter, wiring
from aios_hooks.errors import AiosError
from aios_hooks.formats import json_splice
from aios_hooks.formats.text import byte_order_mark, decode, encoding_of

_ENTRY_STARTS = ('h="$HOME/.local/share/aios/hook"', "[ ! -x ~/.local/share/aios/hook ]")


class Entry(NamedTuple):
    """One hook in a settings file, ours or anybody's."""

    place: json_splice.Path  # of the object that holds the command
    item: dict[str, Any]  # what stands in the event's list: that object, or a group of them
    command: str

    @property
    def event(self) -> str:
        return str(self.place[1])

    @property
    def hook(self) -> dict[str, Any]:
        """The object that holds the command."""
        hook: dict[str, Any] = self.item["hooks"][self.place[4]] if len(self.place) > 3 else self.item
        return hook

    @property
    def is_ours(self) -> bool:
        return self.command.startswith(_ENTRY_STARTS)


def read_text(path: Path) -> str | None:
    """The text of a file that a client reads, or None if there is no such file.

    It keeps its byte-order mark, since `unwire` restores the file byte for byte from its text.
    """
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return None
    if encoding_of(data) != "utf-8":
        raise AiosError(f"{path} is saved as UTF-16, which its reader does not expect. Save it as UTF-8.")
    return byte_order_mark(data) + decode(data, str(path))


def load_settings(text: str, name: str) -> Any:
    """The JSON of the settings file `name`. For most clients a comment in it would switch every hook off."""
    owners = [client for client in CLIENTS if name.endswith(adapter(client).SETTINGS)]
    return json_splice.load(text, name, comments=any(wiring(client).ALLOWS_COMMENTS for client in owners))


def entries(text: str, name: str) -> list[Entry]:
    """Every hook in a settings file."""
    settings = load_settings(text, name)
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        raise AiosError(f'{name} must be a JSON object, and so must its "hooks". Fix it; nothing was changed.')
    found = []
    for event, items in settings.get("hooks", {}).items():
        for at, item in _objects(items):
            place: json_splice.Path = ("hooks", event, at)
            grouped = [((*place, "hooks", index), hook) for index, hook in _objects(item.get("hooks"))]
            for hook_place, hook in grouped or [(place, item)]:
                command = hook.get("command", hook.get("bash"))
                if isinstance(command, str):
                    found.append(Entry(hook_place, item, command))
    return found


def value_at(value: Any, *keys: str) -> Any:
    """What nested mappings hold under these keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _objects(value: object) -> list[tuple[int, dict[str, Any]]]:
    if not isinstance(value, list):
        return []
    return [(at, item) for at, item in enumerate(value) if isinstance(item, dict)]
