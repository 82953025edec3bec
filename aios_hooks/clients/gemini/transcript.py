"""Gemini CLI's transcript records. A model's message is written again each time one of its tool calls moves on."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.capture.transcript import Item

# The client stores these as user records, though no person typed them.
_SYNTHETIC = (
    "<session_context>", "<state_snapshot>", "System: ", "[System: ", "Please continue.",
    "I ran the following shell command:",
)  # fmt: skip
_STOPPED = ("Tool execution blocked", "Tool execution denied", "Tool execution for")
_ATTACHED = "--- Content from referenced files ---"


def read_record(record: "dict[str, Any]") -> "list[Item]":
    if "$rewindTo" in record:
        return [("rewind", record["$rewindTo"], "")]
    if record.get("type") == "user":
        typed = typed_text(_text(record.get("displayContent") or record["content"]))
        return [("user", record.get("id", ""), typed)] if typed else []
    if record.get("type") != "gemini":
        return []
    if calls := record.get("toolCalls"):
        return [item for call in calls for item in _call(call)]
    text = _text(record["content"]).strip()
    return [("assistant", "", text)] if text else []


def typed_text(prompt: str) -> str:
    """Without the hooks' context and the files that the client adds to what the user typed."""
    prompt = prompt.strip()
    while prompt.startswith("<hook_context>"):
        prompt = prompt.partition("</hook_context>")[2].lstrip()
    prompt = prompt.partition(_ATTACHED)[0].partition("<hook_context>")[0].strip()
    return "" if prompt.startswith(_SYNTHETIC) else prompt


def failure_in(output: str) -> str:
    """What a shell command printed if it failed, and otherwise nothing. The exit code follows the output."""
    lines = output.rpartition("\nProcess Group PGID: ")[0].removeprefix("<untrusted_context>\n").split("\n")
    while lines and lines[-1].startswith("Background PIDs: "):
        lines.pop()
    if not lines or not lines[-1].startswith(("Exit Code: ", "Signal: ")):
        return ""
    printed = "\n".join(lines[:-1]).removeprefix("Output: ")
    return lines[-1] if printed in ("", "(empty)") else printed


def _call(call: "dict[str, Any]") -> "list[Item]":
    if call["name"] == "run_shell_command":
        made = ("call", call["id"], call["args"]["command"])
    elif call["name"] in ("write_file", "replace"):
        made = ("edit", call["id"], call["args"]["file_path"])
    else:
        return []
    if call["status"] == "cancelled":
        return [made, ("refused", call["id"], "")]
    if call["status"] not in ("success", "error"):
        return []
    response = call["result"][0]["functionResponse"]["response"]
    if error := response.get("error") or failure_in(response["output"]):
        return [made, ("stopped" if error.startswith(_STOPPED) else "failed", call["id"], error)]
    return [made, ("succeeded", call["id"], response["output"].partition("\nProcess Group PGID: ")[0])]


def _text(content: "str | list[dict[str, Any]]") -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if "text" in part and not part.get("thought"))
