"""Our entries in a client's settings file. Every other byte of it stays as it was."""

from typing import Any

from aios_hooks.clients.registry import adapter, wiring
from aios_hooks.clients.settings_file import Entry, entries, load_settings
from aios_hooks.errors import AiosError
from aios_hooks.formats import json_splice


def with_entries(text: str, name: str, client: str, only: tuple[str, ...] = ()) -> str:
    """The settings with an entry for each of the client's hooks, or for `only` those."""
    if _takes_plugin(client):
        return _plugin_in_place_of(text, name, client)
    if not text.strip("\ufeff \r\n\t"):
        text = wiring(client).BLANK_SETTINGS
    for hook, (event, _, _) in adapter(client).HOOKS.items():
        if only and hook not in only:
            continue
        command = wiring(client).entry_command(hook)
        present = [entry for entry in entries(text, name) if entry.command == command]
        wanted = wiring(client).entry(hook)
        if len(present) != 1 or not _is_current(present[0], event, wanted):
            text = _add(_remove(text, name, present), name, event, wanted)
    return text


def without_entries(text: str, name: str) -> str:
    if not text.strip():
        return text
    return _remove(text, name, [entry for entry in entries(text, name) if entry.is_ours])


def registered(text: str, name: str) -> list[tuple[str, str]]:
    """Every hook in the file, anybody's, as its event and its command."""
    if not text.strip():
        return []
    return [(entry.event, entry.command) for entry in entries(text, name)]


def missing_events(text: str, name: str, client: str) -> list[str]:
    """The client's events for which the file lacks an entry of ours."""
    if _takes_plugin(client):
        return [] if "/aios/hook" in text else ["any event"]
    found = registered(text, name)
    wanted = [(event, wiring(client).entry_command(hook)) for hook, (event, _, _) in adapter(client).HOOKS.items()]
    return list(dict.fromkeys(event for event, command in wanted if (event, command) not in found))


def _takes_plugin(client: str) -> bool:
    return adapter(client).SETTINGS.endswith(".js")


def _plugin_in_place_of(text: str, name: str, client: str) -> str:
    plugin = wiring(client).BLANK_SETTINGS
    if text.strip() and "// aios:begin" not in text:
        raise AiosError(f"{name} was not written by AIOS. Give it another name; nothing was changed.")
    if text.removeprefix("\ufeff").split() == plugin.split():  # git or an editor may have changed its line ends
        return text
    return plugin


def _is_current(entry: Entry, event: str, wanted: dict[str, Any]) -> bool:
    """An entry is left as the user has tuned it, unless it fires for other calls or would fail on Windows."""
    if (entry.event, entry.item.get("matcher", "")) != (event, wanted.get("matcher", "")):
        return False
    return "powershell" in entry.hook or "powershell" not in wanted.get("hooks", [wanted])[0]


def _add(text: str, name: str, event: str, item: dict[str, Any]) -> str:
    settings = load_settings(text, name)
    if "hooks" not in settings:
        return json_splice.add(text, (), {event: [item]}, "hooks")
    if event not in settings["hooks"]:
        return json_splice.add(text, ("hooks",), [item], event)
    if not isinstance(settings["hooks"][event], list):
        raise AiosError(f"{name}: hooks.{event} must be a list. Fix it and try again; nothing was changed.")
    return json_splice.add(text, ("hooks", event), item)


def _remove(text: str, name: str, unwanted: list[Entry]) -> str:
    """Whatever would be left empty goes too: the group, the event's list, and "hooks" itself."""
    for entry in reversed(unwanted):
        hooks = load_settings(text, name)["hooks"]
        items = hooks[entry.event]
        if len(items[entry.place[2]].get("hooks", ())) > 1:
            place = entry.place
        elif len(items) > 1:
            place = entry.place[:3]
        elif len(hooks) > 1:
            place = entry.place[:2]
        else:
            place = entry.place[:1]
        text = json_splice.remove(text, place)
    return text
