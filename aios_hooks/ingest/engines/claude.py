"""The `claude` engine: Claude Code with no tools, hooks, memory or MCP servers."""

import json
from typing import Any

from aios_hooks.ingest.engines.call import Answer, Call, Fault, number
from aios_hooks.ingest.engines.claude_endpoint import login_settings, session_environment
from aios_hooks.ingest.engines.process import json_values, run_program

DEFAULT_MODEL = "sonnet"
# An allowlist would not confine the run: it only approves tools in advance, and removes none.
_CONFINED = (
    "--restricted", "--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--permission-mode", "dontAsk",
    "--no-session-persistence",
)  # fmt: skip
_INPUT = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
# The model answered, but never with a plan. That is for the gate to judge.
_NO_PLAN = ("error_max_structured_output_retries", "error_max_turns")


def ask(program: str, model: str, call: Call) -> Answer:
    argv = [program, "-p", "--output-format", "json", *_CONFINED, f"--model={model or DEFAULT_MODEL}"]
    argv += ["--system-prompt", call.system, "--json-schema", json.dumps(call.schema)]
    argv += ["--max-turns", str(max(call.turns, 1)), "--max-budget-usd", f"{max(call.usd, 0.0001):.4f}"]
    if login := login_settings():
        argv += ["--settings", json.dumps(login)]
    # Without the last, `@/some/path` in a digest would have that file read in. Retries would take three minutes.
    env = {"CLAUDE_CODE_MAX_RETRIES": "2", **session_environment(call.checkout), "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
    env.pop("CLAUDECODE", None)
    ended = run_program(argv, call.brief, env, call)
    if isinstance(ended, Answer):
        return ended
    # A user who has set `verbose` gets every message, and the result last.
    result = next((x for x in reversed(json_values(ended.output)) if x.get("type") == "result"), None)
    if not result:
        return Answer(failure=ended.complaint()) if ended.status else Answer()
    failure = ""
    # Neither the exit status nor `subtype` is enough: a failed login reports "success".
    if (ended.status or result.get("is_error")) and result.get("subtype") not in _NO_PLAN:
        failure = str(result.get("result") or "; ".join(map(str, result.get("errors") or [])) or ended.complaint())
    plan = None if ended.status or result.get("is_error") else result.get("structured_output")
    models = list(result["modelUsage"].values()) if isinstance(result.get("modelUsage"), dict) else []
    return Answer(
        "" if plan is None else json.dumps(plan),
        failure,
        _fault_in(result),
        input_tokens=int(sum(number(each, key) for each in models for key in _INPUT)),
        output_tokens=int(sum(number(each, "outputTokens") for each in models)),
        cost=number(result, "total_cost_usd"),
    )


def _fault_in(result: dict[str, Any]) -> Fault:
    if result.get("subtype") == "error_max_budget_usd":
        return Fault.CAP
    if "prompt is too long" in str(result.get("result")).lower():
        return Fault.BRIEF_TOO_LONG
    return Fault.DECLINED if result.get("stop_reason") == "refusal" else Fault.ENGINE
