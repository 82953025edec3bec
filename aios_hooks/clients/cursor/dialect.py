"""Cursor's hook payloads and replies."""

import os

from aios_hooks.clients.claude import dialect as claude
from aios_hooks.clients.event import Event, Reply, shell_quoted, text_at
from aios_hooks.formats import fastjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse(payload: "dict[str, Any]") -> Event:
    given = _unwrapped(payload.get("tool_input"))
    root = _workspace(payload, text_at(given, "file_path") or text_at(given, "path"))
    folder = text_at(given, "working_directory") or text_at(given, "cwd") or text_at(payload, "cwd")
    cwd = os.path.normpath(os.path.join(root, folder))
    event = claude.parse({**payload, "tool_input": given, "cwd": cwd, "duration_ms": payload.get("duration")})
    event.session = text_at(payload, "conversation_id") or event.session
    event.started_in, event.source = root, "startup"
    event.error = text_at(payload, "error_message")
    if event.tool == "Shell":
        _read_command(event)
    elif event.tool == "Delete":
        event.tool, event.command = "shell", " ".join(["rm", "-r", *map(shell_quoted, event.paths)])
    elif event.tool == "write" and event.old_text:
        event.tool = "edit"
    elif event.tool_name.startswith("MCP:"):
        event.take_as_mcp_call("mcp__" + event.tool_name.removeprefix("MCP:").replace(":", "__"))
    return event


def render(hook: str, reply: Reply) -> str:
    """Cursor runs a call that this hook answers with "ask", and shows the user nothing but a refusal."""
    reply = reply.without_asking()
    if reply.decision:
        return fastjson.dumps({"permission": "deny", "user_message": reply.reason, "agent_message": reply.reason})
    context = reply.context
    if reply.notice and hook == "session-start":
        context += f"\n\nCursor does not show the user this line. Pass on any fault that it names: {reply.notice}"
    return fastjson.dumps({"additional_context": context.strip()}) if context and hook != "pre-tool" else ""


def _workspace(payload: "dict[str, Any]", path: str) -> str:
    """The workspace's folder that holds `path`, or else its first. A hook itself may run in ~/.cursor."""
    listed = payload.get("workspace_roots")
    roots = [root for root in listed if isinstance(root, str)] if isinstance(listed, list) else []
    holding = [root for root in roots if path.startswith(f"{root}/")]
    return (holding or roots or [os.getcwd()])[0]


def _read_command(event: Event) -> None:
    event.tool = "shell"
    result = _unwrapped(event.payload.get("tool_output"))
    printed = "\n".join(filter(None, (text_at(result, key) for key in ("output", "stdout", "stderr"))))
    event.output = printed if result else text_at(event.payload, "tool_output") or event.error
    if result.get("exitCode"):
        event.error, event.failed_unnoticed = printed or f"Exit code {result['exitCode']}", True


def _unwrapped(value: object) -> "dict[str, Any]":
    """An object that may have been sent as a string of JSON."""
    if isinstance(value, str):
        try:
            value = fastjson.loads(value)
        except ValueError:
            return {}
    return value if isinstance(value, dict) else {}
