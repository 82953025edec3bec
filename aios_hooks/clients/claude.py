"""Claude Code."""

import os

from aios_hooks import machine
from aios_hooks.clients.event import Event, Reply, text_at
from aios_hooks.formats import fastjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SETTINGS = ".claude/settings.json"
# Started in a subfolder, the client reads only this file's hooks. An entry that is in both still fires once.
LOCAL_SETTINGS = ".claude/settings.local.json"

# Our hook's name, which stands in users' repos and so never changes: the client's event, matcher and timeout.
HOOKS = {
    "session-start": ("SessionStart", "", 10),
    "prompt": ("UserPromptSubmit", "", 10),
    "pre-tool": ("PreToolUse", "Bash|Monitor|Write|Edit|MultiEdit|NotebookEdit|Read|Grep", 15),
    "tool-failed": ("PostToolUseFailure", "", 5),
    "post-tool": ("PostToolUse", "Read|Write|Edit|MultiEdit|NotebookEdit|Bash", 10),
    "pre-compact": ("PreCompact", "", 15),
    "subagent-start": ("SubagentStart", "", 10),
    "subagent-stop": ("SubagentStop", "", 10),
    "stop": ("Stop", "", 15),
    "session-end": ("SessionEnd", "", 5),
}
OPTIONS: dict[str, dict[str, object]] = {}
_TOOLS = {
    "Bash": "shell", "Monitor": "shell", "Write": "write", "Edit": "edit", "MultiEdit": "edit",
    "NotebookEdit": "edit", "Read": "read", "Grep": "search",
}  # fmt: skip


def config_dir() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or f"{machine.home()}/.claude"


def parse(payload: "dict[str, Any]") -> Event:
    event = Event(payload)
    event.session, event.cwd = text_at(payload, "session_id"), text_at(payload, "cwd")
    event.transcript, event.source = text_at(payload, "transcript_path"), text_at(payload, "source")
    event.prompt, event.closing = text_at(payload, "prompt"), text_at(payload, "last_assistant_message")
    event.agent_id, event.agent_type = text_at(payload, "agent_id"), text_at(payload, "agent_type")
    event.error = text_at(payload, "error")
    if isinstance(took := payload.get("duration_ms"), int | float) and 0 < took < 1e9:
        event.seconds = took / 1000
    name, given = text_at(payload, "tool_name"), payload.get("tool_input")
    event.tool = _TOOLS.get(name, name)
    if isinstance(given, dict):
        event.tool_input, event.command = given, text_at(given, "command")
        if path := text_at(given, "file_path") or text_at(given, "notebook_path") or text_at(given, "path"):
            event.paths = (os.path.join(event.cwd, path),)
        edits = given["edits"] if isinstance(given.get("edits"), list) else [given]
        edits = [edit for edit in edits if isinstance(edit, dict)]
        event.old_text = "\n".join(text_at(edit, "old_string") for edit in edits)
        event.new_text = text_at(given, "content") or text_at(given, "new_source")
        event.new_text += "\n".join(text_at(edit, "new_string") for edit in edits)
    return event


def render(hook: str, reply: Reply) -> str:
    specific = {}
    if reply.context:
        specific["additionalContext"] = reply.context
    if reply.decision:
        specific.update(permissionDecision=reply.decision, permissionDecisionReason=reply.reason)
    output: dict[str, object] = {"systemMessage": reply.notice} if reply.notice else {}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": HOOKS[hook][0], **specific}
    return fastjson.dumps(output) if output else ""


def put_aios_on_path() -> None:
    """The slash commands call `aios`, and on macOS ~/.local/bin is rarely on PATH. The client sources this file."""
    script = os.environ.get("CLAUDE_ENV_FILE")
    if script and f"{machine.home()}/.local/bin" not in os.environ.get("PATH", "").split(":"):
        machine.append_log(script, 'export PATH="$PATH:$HOME/.local/bin"')
