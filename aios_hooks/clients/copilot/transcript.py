"""Copilot CLI's transcript records."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.capture.transcript import Item


def read_record(record: "dict[str, Any]") -> "list[Item]":
    if record.get("agentId"):  # a subagent's, whose prompt is another agent's words
        return []
    kind, data = record["type"], record["data"]
    if kind == "user.message":
        # What a skill, a hook or the client itself says in the user's place has a source.
        is_typed = data.get("source", "user") == "user" and not data.get("isAutopilotContinuation")
        return _words("user", data["content"]) if is_typed else []
    if kind == "assistant.message":
        return _words("assistant", data["content"])
    if kind == "tool.execution_start" and data["toolName"] == "bash":
        return [("call", data["toolCallId"], data["arguments"]["command"])]
    if kind == "tool.execution_complete" and "shellExecution" in data:
        return [_outcome(data)]
    return []


def failure_in(output: str) -> str:
    """What a shell command printed if it failed, and otherwise nothing. The exit code follows the output."""
    printed, _, ending = output.rpartition("<shellId: ")
    code = ending.partition(" completed with exit code ")[2].partition(">")[0]
    if code in ("", "0"):
        return ""
    return printed.strip() or f"Exit code {code}"


def _words(speaker: str, text: str) -> "list[Item]":
    return [(speaker, "", text.strip())] if text.strip() else []


def _outcome(data: "dict[str, Any]") -> "Item":
    code = data["shellExecution"]["exitCode"]
    if code == 0:
        return ("succeeded", data["toolCallId"], "")
    return ("failed", data["toolCallId"], failure_in(data["result"]["content"]) or f"Exit code {code}")
