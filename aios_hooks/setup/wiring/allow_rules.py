"""The rules by which a client runs AIOS's harmless commands with no prompt. They go in private settings alone."""

from pathlib import Path

from aios_hooks.clients.registry import CLIENTS, permissions
from aios_hooks.clients.settings_file import load_settings, value_at
from aios_hooks.errors import AiosError
from aios_hooks.formats import json_splice

HARMLESS = ("log", "correct", "search", "show", "facts", "why")
_COMMANDS = [f"aios {name}" for name in HARMLESS]


def local_rules(client: str) -> list[str]:
    part = permissions(client)
    return part.local_rules(_COMMANDS) if part else []


def user_files(client: str) -> dict[Path, bytes]:
    part = permissions(client)
    return part.user_files(_COMMANDS) if part else {}


def with_rules(text: str, name: str, client: str) -> str:
    for rule in local_rules(client):
        if rule not in _allowed(text, name):
            text = _add(text, name, rule)
    return text


def without_rules(text: str, name: str, original: str | None) -> str:
    """The settings without our rules, except those that the user had in the `original` file."""
    ours = {rule for client in CLIENTS for rule in local_rules(client)}
    unwanted = [rule for rule in _allowed(text, name) if isinstance(rule, str) and rule in ours]
    for rule in unwanted:
        if rule not in _allowed(original or "", name):
            text = _remove(text, name, rule)
    return text


def _allowed(text: str, name: str) -> list[object]:
    if not text.strip("\ufeff \r\n\t"):
        return []
    rules = value_at(load_settings(text, name), "permissions", "allow")
    return rules if isinstance(rules, list) else []


def _add(text: str, name: str, rule: str) -> str:
    settings = load_settings(text, name)
    if "permissions" not in settings:
        return json_splice.add(text, (), {"allow": [rule]}, "permissions")
    if isinstance(settings["permissions"], dict) and "allow" not in settings["permissions"]:
        return json_splice.add(text, ("permissions",), [rule], "allow")
    if not isinstance(value_at(settings, "permissions", "allow"), list):
        raise AiosError(f"permissions.allow in {name} is not a list. Fix it and try again; nothing was changed.")
    return json_splice.add(text, ("permissions", "allow"), rule)


def _remove(text: str, name: str, rule: str) -> str:
    """Whatever would be left empty goes too."""
    granted = load_settings(text, name)["permissions"]
    if len(granted["allow"]) > 1:
        return json_splice.remove(text, ("permissions", "allow", granted["allow"].index(rule)))
    if len(granted) > 1:
        return json_splice.remove(text, ("permissions", "allow"))
    return json_splice.remove(text, ("permissions",))
