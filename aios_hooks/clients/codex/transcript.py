"""Codex's transcript records.

Only finished items are read. The messages beside them are what the model was sent, in which skills, AGENTS.md and
the environment all pose as the user.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.capture.transcript import Item


def read_record(record: "dict[str, Any]") -> "list[Item]":
    if record.get("type") != "event_msg" or record["payload"]["type"] != "item_completed":
        return []
    item = record["payload"]["item"]
    if item["type"] == "CommandExecution":
        return _command(item)
    if item["type"] not in ("UserMessage", "AgentMessage"):
        return []
    text = "\n".join(block["text"] for block in item["content"] if "text" in block).strip()
    if not text:
        return []
    return [("user", "", as_slash_command(text)) if item["type"] == "UserMessage" else ("assistant", "", text)]


def as_slash_command(prompt: str) -> str:
    """Codex calls a skill with `$`. The rest of AIOS knows its own commands by their `/`."""
    return "/" + prompt[1:] if prompt.startswith("$aios-") else prompt


def _command(item: "dict[str, Any]") -> "list[Item]":
    if item.get("exit_code") is None or item.get("status") == "declined":
        return []
    words = item["command"]
    command = words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else " ".join(words)
    call = ("call", item["id"], command)
    if item["exit_code"] == 0:
        return [call, ("succeeded", item["id"], "")]
    return [call, ("failed", item["id"], item.get("aggregated_output") or f"Exit code {item['exit_code']}")]
