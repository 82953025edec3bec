"""Cursor's transcript records. They hold no times and no results of tool calls, so commands are not read."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.capture.transcript import Item

_EDITING_TOOLS = ("Write", "StrReplace")


def read_record(record: "dict[str, Any]") -> "list[Item]":
    if record.get("role") not in ("user", "assistant"):
        return []
    blocks = record["message"]["content"]
    text = "\n".join(block["text"] for block in blocks if block["type"] == "text").strip()
    if record["role"] == "user":
        typed = _typed_text(text)
        return [("user", "", typed)] if typed else []
    text = text.removesuffix("[REDACTED]").rstrip()  # where the model's reasoning was
    items: list[Item] = [("assistant", "", text)] if text else []
    for block in blocks:
        if block.get("name") in _EDITING_TOOLS and (path := block["input"].get("path")):
            items.append(("edit", "", path))
    return items


def _typed_text(text: str) -> str:
    """The query comes last, after the files and rules that the client attaches in tags of their own."""
    _, found, query = text.rpartition("<user_query>")
    if found:
        return query.partition("</user_query>")[0].strip()
    return "" if text.startswith("<") else text
