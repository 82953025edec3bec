"""Copilot CLI's hook payloads and replies. It borrows Claude Code's names for tools, but not for their arguments."""

import os

from aios_hooks.clients.claude import dialect as claude
from aios_hooks.clients.copilot import config_dir
from aios_hooks.clients.copilot.transcript import failure_in
from aios_hooks.clients.event import Event, Reply, mapping_at, text_at
from aios_hooks.formats import fastjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse(payload: "dict[str, Any]") -> Event:
    event = claude.parse(payload)
    # A subagent's calls come under a session id of its own.
    event.session = text_at(payload, "parent_agent_id") or event.session
    event.transcript = event.transcript or f"{config_dir()}/session-state/{event.session}/events.jsonl"
    if event.source == "new":
        event.source = "startup"
    if event.tool == "shell":
        _read_command(event)
    elif event.writes_file:
        _read_change(event)
    elif event.tool == "search":
        _read_search(event)
    elif "-" in event.tool_name:  # SERVER-TOOL
        event.take_as_mcp_call(f"mcp_{event.tool_name}")
    return event


def render(hook: str, reply: Reply) -> str:
    """The user sees only lines of progress, which come before the answer."""
    answer = {}
    if reply.context:
        answer["additionalContext"] = reply.context
    if reply.decision:
        answer.update(permissionDecision=reply.decision, permissionDecisionReason=reply.reason)
    progress = {"type": "progress", "message": reply.notice} if reply.notice else {}
    return "\n".join(fastjson.dumps(line) for line in (progress, answer) if line)


def _read_command(event: Event) -> None:
    """A command that fails is reported as a success, and one that is slow while it still runs."""
    result = text_at(mapping_at(event.payload, "tool_result"), "text_result_for_llm")
    event.output = result or event.error
    if failure := failure_in(result):
        event.error, event.failed_unnoticed = failure, True
    event.in_background = bool(result) and "completed with exit code" not in result.rpartition("<")[2]


def _read_change(event: Event) -> None:
    given = event.tool_input
    if patch := text_at(event.payload, "tool_input") or text_at(given, "input") or text_at(given, "patch"):
        from aios_hooks.clients.patch import read_patch

        read_patch(event, patch)
        return
    # Some models get one tool for all three, with a `command` to tell them apart.
    event.tool = {"view": "read", "create": "write"}.get(event.command, event.tool)
    event.command = ""
    event.old_text = text_at(given, "old_str")
    event.new_text = text_at(given, "file_text") or text_at(given, "new_str")


def _read_search(event: Event) -> None:
    paths = event.tool_input.get("paths")
    named = paths if isinstance(paths, list) else [paths]
    event.paths += tuple(os.path.join(event.cwd, path) for path in named if isinstance(path, str))
