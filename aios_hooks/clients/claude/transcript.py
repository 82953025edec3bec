"""Claude Code's transcript records."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.capture.transcript import Item

# The client stores these as user records, though no person typed them.
_SYNTHETIC = (
    "<task-notification", "<agent-notification", "<local-command-", "<system-reminder", "<bash-", "<ide_",
    "<user-prompt-submit-hook", "<teammate-message", "[Request interrupted", "Stop hook feedback",
    "Caveat: The messages below", "Operation stopped by hook", "Implement the following plan:\n",
    "This session is being continued from a previous conversation",
)  # fmt: skip
_EDITORS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_REFUSED = "The user doesn't want to proceed with this tool use"
_REFUSERS_WORDS = "the user said:\n"
# The client words some refusals itself, as when the user picks "Chat about this" under a question.
_SPEAKS_FOR_USER = ("The user wants ", "The user has ", "The user is ")
_AFTER_REFUSERS_WORDS = ("\n\nNote: The user's next message", "<system-reminder>")
# How a result begins when a hook, a rule or the user kept a call from running. Older versions mark it no other way.
_STOPPED = (
    "PreToolUse:", "Hook PreToolUse", "Permission to use ", "Permission for this ", "Claude requested permissions",
    "This command requires approval", "[Request interrupted", "The user doesn't want to take this action",
    "<tool_use_error>",
)  # fmt: skip
# What becomes of the oldest queued message: it reaches the running turn, is the next prompt, or returns to the editor.
_UNQUEUED = {"remove": "delivered", "dequeue": "", "popAll": "all"}


def read_record(record: "dict[str, Any]") -> "list[Item]":
    kind = record.get("type")
    if record.get("isSidechain") or record.get("isApiErrorMessage"):
        return []
    if kind == "assistant":
        items = [item for block in _blocks(record["message"]["content"]) for item in _agents_block(block)]
        return _branch(record) + items
    if kind == "user":
        return _user_record(record)
    if kind == "queue-operation":
        return _queue_operation(record)
    if kind == "attachment" and record["attachment"]["type"] == "queued_command":
        return _delivered_mid_turn(record["attachment"])
    return []


def _agents_block(block: "dict[str, Any]") -> "list[Item]":
    if block["type"] == "text" and block["text"].strip():
        return [("assistant", "", block["text"])]
    if block["type"] != "tool_use":
        return []
    given = block["input"]
    if block["name"] == "Bash":
        return [("call", block["id"], given["command"])]
    if block["name"] in _EDITORS:
        return [("edit", block["id"], given.get("file_path") or given["notebook_path"])]
    return []


def _user_record(record: "dict[str, Any]") -> "list[Item]":
    blocks = _blocks(record["message"]["content"])
    if results := [block for block in blocks if block["type"] == "tool_result"]:
        outcomes = [item for result in results for item in _result(result, denied=bool(record.get("toolDenialKind")))]
        return outcomes + _answers(record.get("toolUseResult")) + _beside_results(record, blocks)
    typed = _typed_text(blocks)
    if not typed or not _is_from_a_person(record):
        return []
    # A prompt that follows the same record as an earlier one did has taken that one's place.
    place = record.get("parentUuid") or ""
    rewind: list[Item] = [("rewind", place, "")] if place else []
    return [*rewind, *_branch(record), ("user", place, typed)]


def _beside_results(record: "dict[str, Any]", blocks: "list[dict[str, Any]]") -> "list[Item]":
    """What the user typed on approving a call."""
    typed = _unless_markup(_typed_text(blocks))
    if typed in ("", "Tool loaded.") or not _is_from_a_person(record):
        return []
    return [("aside", "", typed)]


def _branch(record: "dict[str, Any]") -> "list[Item]":
    return [("branch", "", record["gitBranch"])] if record.get("gitBranch") else []


def _result(result: "dict[str, Any]", *, denied: bool) -> "list[Item]":
    call = result["tool_use_id"]
    output = "\n".join(block.get("text", "") for block in _blocks(result.get("content") or ""))
    if not result.get("is_error"):
        return [("succeeded", call, output)]
    if output.startswith(_REFUSED):
        words = output.partition(_REFUSERS_WORDS)[2]
        for addition in _AFTER_REFUSERS_WORDS:
            words = words.partition(addition)[0]
        if words.lstrip().startswith(_SPEAKS_FOR_USER):
            words = ""
        return [("refused", call, ""), ("aside", "", words.strip())]
    if denied or output.startswith(_STOPPED):
        return [("stopped", call, "")]
    return [("failed", call, output)]


def _answers(outcome: object) -> "list[Item]":
    """The answers to AskUserQuestion. An option that the user picked is in the agent's words."""
    if not isinstance(outcome, dict) or "answers" not in outcome or "questions" not in outcome:
        return []
    labels = {option["label"] for question in outcome["questions"] for option in question.get("options", [])}
    items: list[Item] = []
    for question, answer in outcome["answers"].items():
        was_offered = answer in labels or labels.issuperset(answer.split(", "))
        items += [("question", "", question), ("choice" if was_offered else "aside", "", answer)]
    return items


def _queue_operation(record: "dict[str, Any]") -> "list[Item]":
    if record["operation"] != "enqueue":
        return [("unqueued", _UNQUEUED[record["operation"]], "")]
    return [("queued", "", _unless_markup(_typed_text(_blocks(record.get("content") or ""))))]


def _unless_markup(text: str) -> str:
    """For places that the user's words share with the client's notices, which are markup or JSON."""
    if text.startswith(("<", "{")) and not text.startswith(("<pasted_content", "<private")):
        return ""
    return text


def _delivered_mid_turn(attachment: "dict[str, Any]") -> "list[Item]":
    typed = _typed_text(_blocks(attachment["prompt"]))
    if not typed:
        return []
    if attachment.get("commandMode", "prompt") == "prompt" and _is_from_a_person(attachment):
        return [("aside", "", typed)]
    return [("unqueued", "", typed)]


def _is_from_a_person(record: "dict[str, Any]") -> bool:
    if any(record.get(mark) for mark in ("isMeta", "isCompactSummary", "planContent")):
        return False
    return record.get("promptSource") != "system" and (record.get("origin") or {}).get("kind", "human") == "human"


def _typed_text(blocks: "list[dict[str, Any]]") -> str:
    texts = (_as_typed(block["text"].strip()) for block in blocks if block["type"] == "text")
    return "\n".join(filter(None, texts))


def _as_typed(text: str) -> str:
    if text.startswith(("<command-name>", "<command-message>")):
        arguments = text.partition("<command-args>")[2].rpartition("</command-args>")[0]
        name = text.partition("<command-name>")[2].partition("</command-name>")[0]
        return f"{name} {arguments.strip()}".strip()
    return "" if text.startswith(_SYNTHETIC) else text


def _blocks(content: "str | list[dict[str, Any]]") -> "list[dict[str, Any]]":
    return [{"type": "text", "text": content}] if isinstance(content, str) else content
