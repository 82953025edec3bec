"""Codex's transcript records.

Words are read from events alone: finished items, or the plain messages of older versions. The messages beside them are
what the model was sent, in which skills, AGENTS.md and the environment all pose as the user.
"""

from aios_hooks.clients.patch import file_changes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.capture.transcript import Item

_REQUEST_HEADING = "## My request for Codex:"
# How the client's apps begin what they put before the request.
_CONTEXT_HEADINGS = ("# Context from my IDE setup:", "# Files mentioned by the user:")
_SYNTHETIC = ("<environment_context>", "<user_instructions>", "<turn_aborted>", "<hook_prompt", "<user_shell_command>")
_PATCH_OUTCOMES = {"failed": "failed", "declined": "refused"}


def read_record(record: "dict[str, Any]") -> "list[Item]":
    payload = record["payload"]
    if record["type"] == "session_meta":
        return [("branch", "", payload["git"]["branch"])]
    if record["type"] == "response_item":
        return _patch(payload)
    if record["type"] != "event_msg":
        return []
    if payload["type"] == "item_completed":
        return _finished_item(payload["item"])
    if payload["type"] == "user_message":
        return _prompt(payload["message"])
    if payload["type"] == "agent_message":
        return [("assistant", "", payload["message"])]
    if payload["type"] == "exec_command_end":
        return _command({**payload, "id": payload["call_id"]})
    if payload["type"] == "thread_rolled_back":
        return [("rewind", "", str(payload["num_turns"]))]
    return []


def typed_text(prompt: str) -> str:
    """The request, without the editor's tabs and selection. Our skills get the `/` that the rest of AIOS knows."""
    prompt = prompt.strip()
    if prompt.startswith(_CONTEXT_HEADINGS):
        _, found, request = prompt.rpartition(_REQUEST_HEADING)
        prompt = request.strip() if found else ""
    if prompt.startswith(_SYNTHETIC):
        return ""
    if prompt.startswith("$aios-"):
        return "/" + prompt[1:]
    return prompt


def _prompt(text: str) -> "list[Item]":
    typed = typed_text(text)
    return [("user", "", typed)] if typed else []


def _finished_item(item: "dict[str, Any]") -> "list[Item]":
    if item["type"] == "CommandExecution":
        return _command(item)
    if item["type"] == "FileChange":
        edits: list[Item] = [("edit", item["id"], path) for path in item["changes"]]
        return [*edits, (_PATCH_OUTCOMES.get(item.get("status", ""), "succeeded"), item["id"], "")]
    if item["type"] not in ("UserMessage", "AgentMessage"):
        return []
    text = "\n".join(block["text"] for block in item["content"] if "text" in block).strip()
    if item["type"] == "UserMessage":
        return _prompt(text)
    return [("assistant", "", text)] if text else []


def _patch(payload: "dict[str, Any]") -> "list[Item]":
    """Older versions tell of a patch only in the model's call and its output."""
    if payload["type"] == "custom_tool_call" and payload["name"] == "apply_patch":
        return [("edit", payload["call_id"], each.moved_to or each.path) for each in file_changes(payload["input"])]
    if payload["type"] == "custom_tool_call_output" and "Success" not in str(payload["output"]):
        return [("stopped", payload["call_id"], "")]
    return []


def _command(item: "dict[str, Any]") -> "list[Item]":
    words = item["command"]
    command = words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else " ".join(words)
    call = ("call", item["id"], command)
    output = item.get("aggregated_output") or ""
    if item.get("status") == "declined":
        return [call, ("refused", item["id"], "")]
    if item.get("exit_code") is None:
        return []
    if item["exit_code"] == 0:
        return [call, ("succeeded", item["id"], output)]
    return [call, ("failed", item["id"], output or f"Exit code {item['exit_code']}")]
