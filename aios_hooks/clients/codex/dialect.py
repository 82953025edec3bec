"""Codex's hook payloads and replies, which are Claude Code's but for what is translated here."""

import os

from aios_hooks.clients.claude import dialect as claude
from aios_hooks.clients.codex import HOOKS
from aios_hooks.clients.event import Event, Reply, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse(payload: "dict[str, Any]") -> Event:
    event = claude.parse(payload)
    event.started_in = os.getcwd()  # the payload's cwd is wherever the model asks for the command to run
    if event.agent_id:  # the prompt is the parent agent's words, and the transcript is not the session's
        event.prompt = event.transcript = ""
    if event.prompt:
        from aios_hooks.clients.codex.transcript import typed_text

        event.prompt = typed_text(event.prompt)
    if event.tool == "shell":
        event.output = text_at(payload, "tool_response")
    elif event.tool == "apply_patch":
        from aios_hooks.clients.patch import read_patch

        read_patch(event, event.command)
    return event


def render(hook: str, reply: Reply) -> str:
    """Codex runs a call that a hook answers with "ask"."""
    return claude.render_as(HOOKS[hook][0], reply.without_asking())
