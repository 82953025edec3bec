"""Claude Code's hook payloads and replies. Several other clients follow their shape."""

import os

from aios_hooks import machine
from aios_hooks.clients.claude import HOOKS
from aios_hooks.clients.event import Event, Reply, mapping_at, text_at
from aios_hooks.formats import fastjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOOLS = {
    "Bash": "shell", "Monitor": "shell", "PowerShell": "powershell", "Write": "write", "Edit": "edit",
    "MultiEdit": "edit", "NotebookEdit": "edit", "Read": "read", "Grep": "search",
}  # fmt: skip
_FOREIGN_KEYS = frozenset(("timestamp", "sessionId", "conversation_id", "hookEventName", "toolName"))


def is_foreign(payload: "dict[str, Any]") -> bool:
    """Whether another client has sent this to Claude Code's entry. One client may run in another's shell."""
    session = text_at(payload, "session_id")
    if session and session == os.environ.get("CLAUDE_CODE_SESSION_ID"):
        return False
    return not _FOREIGN_KEYS.isdisjoint(payload) or text_at(payload, "hook_event_name")[:1].islower()


def parse(payload: "dict[str, Any]") -> Event:
    event = Event(payload)
    event.session = text_at(payload, "session_id")
    event.cwd = text_at(payload, "cwd")
    event.transcript = text_at(payload, "transcript_path")
    event.source = text_at(payload, "source")
    event.prompt = text_at(payload, "prompt")
    event.closing = text_at(payload, "last_assistant_message")
    event.agent_id = text_at(payload, "agent_id")
    event.agent_type = text_at(payload, "agent_type")
    _read_call(event, payload)
    _read_outcome(event, payload)
    return event


def render(hook: str, reply: Reply) -> str:
    if hook == "session-start":
        _put_aios_on_path()
    return render_as(HOOKS[hook][0], reply)


def render_as(event_name: str, reply: Reply) -> str:
    specific = {}
    if reply.context:
        specific["additionalContext"] = reply.context
    if reply.decision:
        specific.update(permissionDecision=reply.decision, permissionDecisionReason=reply.reason)
    output: dict[str, object] = {}
    if reply.notice:
        output["systemMessage"] = reply.notice
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": event_name, **specific}
    return fastjson.dumps(output) if output else ""


def _read_call(event: Event, payload: "dict[str, Any]") -> None:
    event.call_id = text_at(payload, "tool_use_id")
    event.tool_name = name = text_at(payload, "tool_name")
    event.tool_input = given = mapping_at(payload, "tool_input")
    if name.startswith("mcp_"):
        event.tool = "mcp"  # its arguments mean whatever its server says
        return
    event.tool = _TOOLS.get(name, name)
    event.command = text_at(given, "command")
    event.in_background = name == "Monitor" or given.get("run_in_background") is True
    if path := text_at(given, "file_path") or text_at(given, "notebook_path") or text_at(given, "path"):
        event.paths = (os.path.join(event.cwd, path),)
    edits = given["edits"] if isinstance(given.get("edits"), list) else [given]
    edits = [edit for edit in edits if isinstance(edit, dict)]
    event.old_text = "\n".join(text_at(edit, "old_string") for edit in edits)
    event.new_text = text_at(given, "content") or text_at(given, "new_source")
    event.new_text += "\n".join(text_at(edit, "new_string") for edit in edits)


def _read_outcome(event: Event, payload: "dict[str, Any]") -> None:
    event.error = text_at(payload, "error")
    took = payload.get("duration_ms")
    if isinstance(took, int | float) and 0 < took < 1e9:
        event.seconds = took / 1000
    if event.command:
        response = mapping_at(payload, "tool_response")
        printed = (text_at(response, "stdout"), text_at(response, "stderr"), event.error)
        event.output = "\n".join(filter(None, printed))


def _put_aios_on_path() -> None:
    """The slash commands call `aios`, and on macOS ~/.local/bin is rarely on PATH. The client sources this file."""
    script = os.environ.get("CLAUDE_ENV_FILE")
    if script and f"{machine.home()}/.local/bin" not in os.environ.get("PATH", "").split(":"):
        machine.append_log(script, 'export PATH="$PATH:$HOME/.local/bin"')
