"""The five tools. Their schemas are sent on every turn, so each word in them has to earn its place."""

from typing import Any, get_args

from mcp.types import Tool, ToolAnnotations

from aios_hooks.formats.fact import MAX_LENGTH
from aios_hooks.gateway.operations import Kind, Target


def _text(description: str, **more: Any) -> dict[str, Any]:
    return {"type": "string", "description": description, **more}


def _tool(name: str, description: str, required: list[str], /, **arguments: dict[str, Any]) -> Tool:
    schema = {"type": "object", "properties": arguments, "required": required, "additionalProperties": False}
    hints = ToolAnnotations(read_only_hint=name != "write", open_world_hint=False)
    if name == "write":  # `correct` and `forget` do more than add, and a retry changes nothing
        hints.destructive_hint = True
        hints.idempotent_hint = True
    return Tool(name=name, description=description, input_schema=schema, annotations=hints)


_PROJECT = _text("scope/project, a scope, a repo's path, or a hint such as part of the name")

TOOLS = [
    _tool("projects", "List the scopes and projects you may use, with your rights on each.", []),
    _tool(
        "bootstrap",
        "Load a project's memory: rules, profile, index, facts and where work left off. Call it first.",
        ["project"],
        project=_PROJECT,
        query=_text("The task at hand, to add the passages that bear on it"),
    ),
    _tool(
        "search",
        "Find passages in memory, best first, each with its note's path.",
        ["query", "project"],
        query=_text("Plain words"),
        project=_PROJECT,
    ),
    _tool(
        "read",
        "Read one note. A fact ends in [id, who said it].",
        ["path"],
        path=_text("A note's path from search or the index, or scope/project for a project's own note"),
        offset={"type": "integer", "minimum": 0, "description": "Where to go on, as given at the end of a long note"},
    ),
    _tool(
        "write",
        "Record what will still matter next month, never a guess or a secret. "
        "Rules, and corrections of the user, wait for the user's review.",
        ["project", "op"],
        project=_PROJECT,
        op=_text(
            "append a fact (text); correct a fact (id, text); forget a fact (id); create a note (title, text)",
            enum=["append", "correct", "forget", "create"],
        ),
        text=_text(f"One fact of up to {MAX_LENGTH} characters, or the note's Markdown"),
        id=_text("The fact to correct or forget"),
        title=_text("The new note's title"),
        kind=_text("For append; default fact", enum=list(get_args(Kind))),
        to=_text("For append: the project (default), or a note of its whole scope", enum=list(get_args(Target))),
    ),
]
