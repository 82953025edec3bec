"""The `codex` engine: Codex with no shell, web search, hooks, plugins or MCP servers.

The user's config.toml is still read, since it says where their sessions go. Codex cannot leave out its tool for
patches, so the read-only sandbox refuses those.
"""

import json
import os
import tempfile
from typing import Any

from aios_hooks.ingest.engines.call import Answer, Call, number
from aios_hooks.ingest.engines.process import json_values, run_program

_TOOL_FEATURES = frozenset(
    (
        *("shell_tool", "unified_exec", "js_repl", "code_mode", "view_image", "image_generation", "sleep_tool"),
        *("apps", "plugins", "hooks", "codex_hooks", "tool_suggest", "multi_agent", "goals", "memories"),
        *("browser_use", "computer_use"),
    )
)
_CONFINED = ("--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only")


def ask(program: str, model: str, call: Call) -> Answer:
    overrides = _without_tools(program, call)
    if isinstance(overrides, Answer):
        return overrides
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".md") as system:
        system.write(call.system)
        system.flush()
        overrides.append(f"model_instructions_file={json.dumps(system.name, ensure_ascii=False)}")
        argv = [program, "exec", "--json", *_CONFINED, *(word for each in overrides for word in ("-c", each))]
        argv += [f"--model={model}"] if model else []
        ended = run_program([*argv, "-"], call.brief, dict(os.environ), call)
    if isinstance(ended, Answer):
        return ended
    events = {_kind_of(event): event for event in json_values(ended.output)}
    failure = ""
    if ended.status or "turn.failed" in events:
        failure = str(events.get("turn.failed", {}).get("error", {}).get("message") or ended.complaint())
    usage = events.get("turn.completed", {}).get("usage")
    return Answer(
        str(events.get("agent_message", {}).get("item", {}).get("text", "")),
        failure,
        input_tokens=int(number(usage, "input_tokens")),
        output_tokens=int(number(usage, "output_tokens")),
    )


def _without_tools(program: str, call: Call) -> list[str] | Answer:
    """Settings that switch off what this version has. It refuses to start on a name that it does not know."""
    listings = []
    for question in (["features", "list"], ["mcp", "list", "--json"]):
        ended = run_program([program, *question], "", dict(os.environ), call)
        if isinstance(ended, Answer):
            return ended
        if ended.status:
            return Answer(failure=f"its tools could not be listed, to switch them off: {ended.complaint()}")
        listings.append(ended.output)
    features = _TOOL_FEATURES.intersection(line.partition(" ")[0] for line in listings[0].splitlines())
    if "shell_tool" not in features:
        return Answer(failure="this version of Codex has no known way to switch off its shell")
    return [
        *(f"features.{feature}=false" for feature in sorted(features)),
        *(f"mcp_servers.{server['name']}.enabled=false" for server in json_values(listings[1])),
        'web_search="disabled"',
        'approval_policy="never"',
    ]


def _kind_of(event: dict[str, Any]) -> str:
    item = event.get("item")
    return str(item.get("type") if isinstance(item, dict) else event.get("type"))
