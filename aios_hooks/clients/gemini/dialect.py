"""Gemini CLI's hook payloads and replies."""

import os

from aios_hooks.clients.claude import dialect as claude
from aios_hooks.clients.event import Event, Reply, mapping_at, text_at
from aios_hooks.clients.gemini import HOOKS, SETTINGS, user_home
from aios_hooks.clients.gemini.transcript import failure_in, typed_text
from aios_hooks.formats import fastjson
from aios_hooks.repo.checkout import checkout_at, folders_above

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOOLS = {
    "run_shell_command": "shell", "write_file": "write", "replace": "edit", "read_file": "read",
    "grep_search": "search",
}  # fmt: skip


def parse(payload: "dict[str, Any]") -> Event:
    event = claude.parse(payload)
    given = event.tool_input
    event.started_in = event.cwd = event.cwd or os.getcwd()
    event.unwired = not _has_entries(event.cwd)
    event.prompt, event.closing = typed_text(event.prompt), text_at(payload, "prompt_response")
    event.tool = _TOOLS.get(event.tool, event.tool)
    folder = text_at(given, "dir_path")
    if event.tool == "shell":
        event.cwd = os.path.normpath(os.path.join(event.cwd, folder))
        event.in_background = given.get("is_background") is True
        event.output = text_at(mapping_at(payload, "tool_response"), "llmContent")
        event.error = failure_in(event.output)
    elif event.tool != "mcp" and (path := text_at(given, "file_path") or folder):
        event.paths = tuple(os.path.join(event.cwd, each) for each in _readings(path))
    if event.tool == "search":
        mode = "files_with_matches" if given.get("names_only") is True else "content"
        event.tool_input = {**given, "glob": text_at(given, "include_pattern"), "output_mode": mode}
    return event


def render(hook: str, reply: Reply) -> str:
    """With nobody at a terminal, Gemini CLI's own "ask" ends the whole run without a word."""
    reply = reply.without_asking()
    output: dict[str, object] = {"systemMessage": reply.notice} if reply.notice else {}
    if reply.decision:
        output.update(decision=reply.decision, reason=reply.reason)
    if reply.context:
        output["hookSpecificOutput"] = {"hookEventName": HOOKS[hook][0], "additionalContext": reply.context}
    return fastjson.dumps(output) if output else ""


def _readings(path: str) -> list[str]:
    """The client may drop a leading @ or file://, and undo URL escapes."""
    readings = [path, path[1:].lstrip("/")] if path.startswith("@") else [path.removeprefix("file://")]
    if "%" in path:
        from urllib.parse import unquote

        readings += [unquote(each) for each in readings]
    return list(dict.fromkeys(readings))


def _has_entries(folder: str) -> bool:
    """The user's own entries fire everywhere, and a repo wired for another client must not reach this one's model."""
    for candidate in folders_above(folder):
        checkout = checkout_at(candidate)
        if any(map(_names_our_hook, {candidate, checkout.main if checkout else candidate})):
            return True
        if checkout and not checkout.is_submodule:
            break
    return False


def _names_our_hook(folder: str) -> bool:
    try:
        with open(f"{folder}/{SETTINGS}", "rb") as file:
            return b"/aios/hook" in file.read() and folder != os.path.realpath(user_home())
    except OSError:
        return False
