"""OpenCode's records: each is one part of a message, as `database.py` gives it."""

from aios_hooks.clients.event import mapping_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.capture.transcript import Item


def read_record(record: "dict[str, Any]") -> "list[Item]":
    message, part = record["message"], record["part"]
    if message["role"] == "user":
        typed = typed_text(part)
        return [("user", "", typed)] if typed else []
    if part["type"] == "tool":
        return _call(part["callID"], part["tool"], part["state"])
    if part["type"] == "text" and part["text"].strip() and not message.get("summary"):
        return [("assistant", "", part["text"])]
    return []


def typed_text(part: "dict[str, Any]") -> str:
    """What the user typed of one part of their message: no attached file, no context of ours, no command's body."""
    if part.get("type") != "text" or part.get("synthetic") or part.get("ignored"):
        return ""
    if command := mapping_at(mapping_at(part, "metadata"), "aios"):
        return text_at(command, "typed")
    text = text_at(part, "text").strip()
    # `opencode run` puts quotes around an argument that holds a space.
    if text.startswith('"') and text.endswith('"') and '"' not in text[1:-1].replace('\\"', ""):
        return text[1:-1].replace('\\"', '"')
    return text


def failure_in(outcome: "dict[str, Any]") -> str:
    """What a shell command printed if it failed, and otherwise nothing."""
    if not outcome.get("exit"):
        return ""
    printed = text_at(outcome, "output").strip()
    return f"Exit code {outcome['exit']}" if printed in ("", "(no output)") else printed


def _call(call_id: str, tool: str, state: "dict[str, Any]") -> "list[Item]":
    if state["status"] not in ("completed", "error"):
        return []
    given = state["input"]
    if tool == "bash":
        return [("call", call_id, given["command"]), _outcome(call_id, state)]
    if tool in ("write", "edit"):
        return [("edit", call_id, given["filePath"]), _outcome(call_id, state)]
    if tool == "apply_patch" and state["status"] == "completed":
        paths = [each.get("movePath") or each["filePath"] for each in state["metadata"]["files"]]
        return [*(("edit", call_id, path) for path in paths), _outcome(call_id, state)]
    return []


def _outcome(call_id: str, state: "dict[str, Any]") -> "Item":
    """A command that ran is "completed" whatever its exit code, so an error means that the call did not run."""
    if state["status"] == "error":
        return ("refused" if state["error"].startswith("The user rejected") else "stopped", call_id, "")
    outcome = state["metadata"]  # its copy of the output has none of our context
    if failure := failure_in(outcome):
        return ("failed", call_id, failure)
    return ("succeeded", call_id, text_at(outcome, "output"))
