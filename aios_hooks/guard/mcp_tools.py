"""The verdict on a call to an MCP tool, by the rule for remote tools."""

from aios_hooks.guard.remote_words import is_destroying, is_revealing, words_in
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.verdict import ASK, Verdict, clipped

_ACTION_KEYS = ("action", "method", "operation", "op")
_SQL_KEYS = ("sql", "query", "statement")


def check_mcp_tool(name: str, arguments: dict[str, object], scene: Scene) -> Verdict | None:
    """`name` is the client's: `mcp__SERVER__TOOL`, or with single underscores. User rules see it as the command."""
    verdict = _built_in_verdict(name, arguments)
    if not scene.rules:
        return verdict
    from aios_hooks.guard.user_rules import apply_rules

    return next(iter(apply_rules(scene.rules, name, [verdict] if verdict else [])), None)


def _built_in_verdict(name: str, arguments: dict[str, object]) -> Verdict | None:
    words = words_in(name)
    if "aios" in words[:4]:
        return None  # its grants decide, and `aios undo` reverts it
    # The server's name says nothing of the action. With single underscores, where it ends is a guess.
    tool = words_in(name.rpartition("__")[2]) if "__" in name else words[2:] or words
    actions = [value for key in _ACTION_KEYS if isinstance(value := arguments.get(key), str) and len(value) < 40]
    if _is_told_to_destroy(tool) or any(is_destroying(["_".join(tool[-1:]), action]) for action in actions):
        return Verdict(ASK, "clouds", f"The tool {clipped(name)} would destroy live resources or their data.")
    if is_revealing(tool) and len(tool) > 1:
        reason = f"The tool {clipped(name)} returns a secret, which would go to the model and into the transcript."
        return Verdict(ASK, "secrets", reason)
    return _check_sql(arguments) if {"sql", "query", "execute"} & set(tool) else None


def _is_told_to_destroy(tool: list[str]) -> bool:
    """A tool's name may begin with a product's, as in `jira_delete_issue` and `jira_list_removed`."""
    return is_destroying(["_".join(tool)]) and is_destroying(tool)


def _check_sql(arguments: dict[str, object]) -> Verdict | None:
    from aios_hooks.guard.rules.sql import destructive_statement

    for key in _SQL_KEYS:
        text = arguments.get(key)
        if isinstance(text, str) and (found := destructive_statement(text[: 1 << 18])):
            return Verdict(ASK, "databases", f"`{clipped(found)}` would destroy data that git cannot bring back.")
    return None
