"""What `plugin.js` sends and expects: Claude Code's fields, holding OpenCode's tools."""

import os

from aios_hooks.clients.claude import dialect as claude
from aios_hooks.clients.event import Event, Reply, mapping_at, text_at
from aios_hooks.clients.opencode import database_path
from aios_hooks.clients.opencode.transcript import failure_in, typed_text
from aios_hooks.formats import fastjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOOLS = {"bash": "shell", "grep": "search"}


def parse(payload: "dict[str, Any]") -> Event:
    event = claude.parse(payload)
    event.started_in = event.cwd
    event.transcript = f"{database_path()}/{event.session}"
    # A start comes before the first new message is stored, so all that the session holds by then is old.
    event.source = event.source or "clear"
    if not event.agent_id:
        event.closing = ""  # it may be a compaction's summary, and the database has the real one
    if isinstance(parts := payload.get("parts"), list):
        event.prompt = "\n".join(filter(None, (typed_text(part) for part in parts if isinstance(part, dict))))
    _read_call(event)
    return event


def render(hook: str, reply: Reply) -> str:
    """A plugin can refuse a call, but not put it to the user."""
    reply = reply.without_asking()
    answer = {"context": reply.context, "systemMessage": reply.notice}
    if reply.decision:
        answer["refusal"] = reply.reason
    return fastjson.dumps(answer)


def _read_call(event: Event) -> None:
    given = event.tool_input
    event.tool = _TOOLS.get(event.tool, event.tool)
    if event.tool == "shell":
        event.cwd = os.path.normpath(os.path.join(event.cwd, text_at(given, "workdir")))
        outcome = mapping_at(event.payload, "tool_response")
        event.output, event.error = text_at(outcome, "output"), failure_in(outcome)
        event.failed_unnoticed = bool(event.error)
    elif event.tool == "apply_patch":
        from aios_hooks.clients.patch import read_patch

        read_patch(event, text_at(given, "patchText"))
    elif event.tool in ("read", "write", "edit"):
        event.paths = (os.path.join(event.cwd, text_at(given, "filePath")),)
        event.old_text = text_at(given, "oldString")
        event.new_text = event.new_text or text_at(given, "newString")
    elif event.tool == "search":
        event.tool_input = {**given, "glob": text_at(given, "include")}
    elif "_" in event.tool_name:  # SERVER_TOOL
        event.take_as_mcp_call(f"mcp_{event.tool_name}")
