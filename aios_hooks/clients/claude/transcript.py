"""Claude Code's transcript records."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.capture.transcript import Item

# The client stores these as user records, though no person typed them.
_SYNTHETIC = (
    "<task-notification", "<local-command-", "<system-reminder", "<bash-", "<ide_", "<user-prompt-submit-hook",
    "<teammate-message", "[Request interrupted", "Stop hook feedback", "Caveat: The messages below",
)  # fmt: skip


def read_record(record: "dict[str, Any]") -> "list[Item]":
    role = record.get("type")
    if role not in ("user", "assistant") or record.get("isSidechain") or record.get("isApiErrorMessage"):
        return []
    content = record["message"]["content"]
    blocks: list[dict[str, Any]] = [{"type": "text", "text": content}] if isinstance(content, str) else content
    items: list[Item] = []
    for block in blocks:
        if block["type"] == "tool_use" and block["name"] == "Bash":
            items.append(("call", block["id"], block["input"]["command"]))
        elif block["type"] == "tool_result":
            failed = block.get("is_error")
            items.append(("failed" if failed else "succeeded", block["tool_use_id"], _text(block) if failed else ""))
    texts = [block["text"] for block in blocks if block["type"] == "text"]
    if role == "assistant":
        return items + [("assistant", "", text) for text in texts if text.strip()]
    if items or not _is_typed(record):
        return items
    typed = "\n".join(filter(None, map(_typed_text, texts)))
    return [("user", "", typed)] if typed else []


def _is_typed(record: "dict[str, Any]") -> bool:
    if record.get("isMeta") or record.get("isCompactSummary") or record.get("promptSource") == "system":
        return False
    return bool((record.get("origin") or {}).get("kind", "human") == "human")


def _typed_text(text: str) -> str:
    text = text.strip()
    if text.startswith(("<command-name>", "<command-message>")):
        arguments = text.partition("<command-args>")[2].rpartition("</command-args>")[0].strip()
        name = text.partition("<command-name>")[2].partition("</command-name>")[0]
        return f"{name} {arguments}" if arguments else ""
    return "" if text.startswith(_SYNTHETIC) else text


def _text(result: "dict[str, Any]") -> str:
    content = result.get("content") or ""
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)
