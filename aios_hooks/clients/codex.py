"""Codex. Its payloads and replies are Claude Code's, but for what is translated here."""

import os

from aios_hooks import machine
from aios_hooks.clients import claude
from aios_hooks.clients.codex_transcript import as_slash_command
from aios_hooks.clients.event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SETTINGS = ".codex/hooks.json"
LOCAL_SETTINGS = ""

# A change to an entry voids its approval for every user, so these are not to be tuned.
HOOKS = {
    "session-start": ("SessionStart", "", 10),
    "prompt": ("UserPromptSubmit", "", 10),
    "pre-tool": ("PreToolUse", "Bash|apply_patch", 15),
    "post-tool": ("PostToolUse", "Bash|apply_patch", 10),
    "pre-compact": ("PreCompact", "", 15),
    "subagent-start": ("SubagentStart", "", 10),
    "subagent-stop": ("SubagentStop", "", 10),
    "stop": ("Stop", "", 15),
    "session-end": ("SessionEnd", "", 3),  # the most that it allows
}
# In tokens. By default it cuts the middle out of a context past 10 KB, which 9,000 units of CJK text exceed.
OPTIONS: dict[str, dict[str, object]] = {"session-start": {"additionalContextLimit": 8000}}


def config_dir() -> str:
    return os.environ.get("CODEX_HOME") or f"{machine.home()}/.codex"


def parse(payload: "dict[str, Any]") -> Event:
    event = claude.parse(payload)
    event.started_in = os.getcwd()  # the payload's cwd is wherever the model asks for the command to run
    event.prompt = as_slash_command(event.prompt)
    if event.agent_id:  # the prompt is the parent agent's words, and the transcript is not the session's
        event.prompt = event.transcript = ""
    if event.tool == "apply_patch":
        event.parts = tuple(_patch_parts(event))
        event.tool, event.command = "edit", ""
        event.paths = tuple(dict.fromkeys(path for part in event.parts for path in part.paths))
    return event


def render(hook: str, reply: Reply) -> str:
    """Codex runs a call that a hook answers with "ask"."""
    return claude.render(hook, reply.without_asking())


def _patch_parts(event: Event) -> list[Event]:
    """Deleting and moving are what other clients' agents do in the shell, and are judged as that."""
    from aios_hooks.clients.codex_patch import file_changes

    parts = []
    for change in file_changes(event.command):
        path = os.path.join(event.cwd, change.path)
        old, new = "\n".join(change.old_lines), "\n".join(change.new_lines)
        if change.action == "delete":
            parts.append(event.part(tool="shell", command=f"rm {_quoted(path)}"))
            continue
        tool = "write" if change.action == "add" else "edit"
        parts.append(event.part(tool=tool, paths=(path,), old_text=old, new_text=new))
        if change.moved_to:
            target = os.path.join(event.cwd, change.moved_to)
            parts.append(event.part(tool="shell", command=f"mv {_quoted(path)} {_quoted(target)}"))
            parts.append(event.part(tool="write", paths=(target,), new_text=new))
    return parts


def _quoted(path: str) -> str:
    """shlex would import `re`."""
    return "'" + path.replace("'", "'\\''") + "'"
