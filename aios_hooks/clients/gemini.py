"""Gemini CLI."""

import os

from aios_hooks import machine
from aios_hooks.clients import claude
from aios_hooks.clients.event import Event, Reply, text_at
from aios_hooks.clients.gemini_transcript import failure_in, typed_text
from aios_hooks.formats import fastjson
from aios_hooks.repo.checkout import checkout_at, folders_above

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Read from the folder that the client starts in, and from the user's home. An entry that is in both fires once.
SETTINGS = ".gemini/settings.json"
LOCAL_SETTINGS = ""

# Matchers are regular expressions, and timeouts are in milliseconds.
HOOKS = {
    "session-start": ("SessionStart", "", 10_000),
    "prompt": ("BeforeAgent", "", 10_000),
    "pre-tool": ("BeforeTool", "^(run_shell_command|write_file|replace|read_file|grep_search)$", 15_000),
    "tool-failed": ("AfterTool", "^run_shell_command$", 5_000),
    "post-tool": ("AfterTool", "^(run_shell_command|write_file|replace|read_file)$", 10_000),
    "stop": ("AfterAgent", "", 15_000),
    "session-end": ("SessionEnd", "", 5_000),
}
OPTIONS: dict[str, dict[str, object]] = {hook: {"name": f"aios-{hook}"} for hook in HOOKS}
_TOOLS = {
    "run_shell_command": "shell", "write_file": "write", "replace": "edit", "read_file": "read",
    "grep_search": "search",
}  # fmt: skip


def user_home() -> str:
    return os.environ.get("GEMINI_CLI_HOME") or machine.home()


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
        response = payload.get("tool_response")
        event.error = failure_in(text_at(response, "llmContent")) if isinstance(response, dict) else ""
    elif path := text_at(given, "file_path") or folder:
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
