"""Our entries in a client's settings file. Every other byte of it stays as it was."""

from typing import Any

from aios_hooks.clients import gemini
from aios_hooks.clients.registry import adapter
from aios_hooks.errors import AiosError
from aios_hooks.setup.launcher import entry_command, is_entry_command
from aios_hooks.setup.wiring import json_splice


def load_settings(text: str, name: str) -> Any:
    """Gemini CLI allows comments. In another client's file, one would switch every hook off."""
    return json_splice.load(text, name, comments=name.endswith(gemini.SETTINGS))


def with_entries(text: str, name: str, client: str, only: tuple[str, ...] = ()) -> str:
    text = text if text.strip("\ufeff \r\n\t") else "{}\n"
    for hook, (event, matcher, timeout) in adapter(client).HOOKS.items():
        if only and hook not in only:
            continue
        command = entry_command(hook, client)
        wanted = {"matcher": matcher} if matcher else {}
        options = adapter(client).OPTIONS.get(hook, {})
        group = {**wanted, "hooks": [{"type": "command", "command": command, "timeout": timeout, **options}]}
        ours = [(path, found) for path, found, each in entries(text, name) if each == command]
        if len(ours) == 1 and ours[0][0][1] == event and ours[0][1].get("matcher", "") == matcher:
            continue
        text = _without(text, name, command) if ours else text
        settings = load_settings(text, name)
        if "hooks" not in settings:
            text = json_splice.add(text, (), {event: [group]}, "hooks")
        elif event not in settings["hooks"]:
            text = json_splice.add(text, ("hooks",), [group], event)
        elif isinstance(settings["hooks"][event], list):
            text = json_splice.add(text, ("hooks", event), group)
        else:
            raise AiosError(f"{name}: hooks.{event} must be a list. Fix it and try again; nothing was changed.")
    return text


def without_entries(text: str, name: str) -> str:
    return _without(text, name, None) if text.strip() else text


def registered(text: str, name: str) -> list[tuple[str, str]]:
    """Every hook in the file, anybody's, as its event and its command."""
    return [(str(path[1]), command) for path, _, command in entries(text, name)] if text.strip() else []


def entries(text: str, name: str) -> list[tuple[json_splice.Path, dict[str, Any], str]]:
    """Each hook's place, its group and its command."""
    settings = load_settings(text, name)
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        raise AiosError(f'{name} must be a JSON object, and so must its "hooks". Fix it; nothing was changed.')
    return [
        (("hooks", event, at, "hooks", index), group, hook["command"])
        for event, groups in settings.get("hooks", {}).items()
        for at, group in _objects(groups)
        for index, hook in _objects(group.get("hooks"))
        if isinstance(hook.get("command"), str)
    ]


def _objects(value: object) -> list[tuple[int, dict[str, Any]]]:
    return [(at, item) for at, item in enumerate(value) if isinstance(item, dict)] if isinstance(value, list) else []


def _without(text: str, name: str, only: str | None) -> str:
    for path, _, command in reversed(entries(text, name)):
        if is_entry_command(command) and only in (None, command):
            hooks = load_settings(text, name)["hooks"]
            groups = hooks[path[1]]
            # Whatever would be left empty goes with it.
            if len(groups[path[2]]["hooks"]) == 1:
                path = path[:3] if len(groups) > 1 else path[:2] if len(hooks) > 1 else path[:1]
            text = json_splice.remove(text, path)
    return text
