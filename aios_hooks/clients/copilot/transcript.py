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
    if kind == "tool.execution_start":
        return _call(data["toolCallId"], data["toolName"], data["arguments"])
    if kind == "tool.execution_complete":
        return [_outcome(data["toolCallId"], data)]
    if kind == "session.start":
        return [("branch", "", data["context"]["branch"])]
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


def _call(call_id: str, tool: str, given: "Any") -> "list[Item]":
    if tool == "bash":
        return [("call", call_id, given["command"])]
    if tool in ("create", "edit"):
        return [("edit", call_id, given["path"])]
    if tool == "apply_patch":
        from aios_hooks.clients.patch import file_changes

        patch = given if isinstance(given, str) else given["input"]
        return [("edit", call_id, each.moved_to or each.path) for each in file_changes(patch)]
    return []


def _outcome(call_id: str, data: "dict[str, Any]") -> "Item":
    if not data["success"]:
        outcome = {"denied": "stopped", "rejected": "refused"}.get(data["error"].get("code"), "failed")
        return (outcome, call_id, data["error"]["message"])
    output = data["result"]["content"]
    if failure := failure_in(output):
        return ("failed", call_id, failure)
    return ("succeeded", call_id, output.rpartition("<shellId: ")[0])
