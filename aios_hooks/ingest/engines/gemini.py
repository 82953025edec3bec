"""The `gemini` engine: Gemini CLI with no tools, extensions or MCP servers."""

import os
import tempfile
from pathlib import Path

from aios_hooks import machine
from aios_hooks.ingest.engines.call import Answer, Call, number
from aios_hooks.ingest.engines.process import json_values, run_program

# A tool that is denied outright is not offered to the model at all.
_POLICY = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
_CONFINED = ("--extensions", "none", "--allowed-mcp-server-names", "none", "--approval-mode", "default")


def ask(program: str, model: str, call: Call) -> Answer:
    # Gemini CLI keeps a record for each folder that it has run in, so this one stays the same. It stays empty too,
    # because `@name` in a brief would have a file of it read in.
    folder = f"{machine.state_dir()}/aios-ingest"
    os.makedirs(folder, 0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="aios-gemini-") as files:
        policy, system = Path(files, "policy.toml"), Path(files, "system.md")
        policy.write_text(_POLICY, "utf-8")
        system.write_text(call.system, "utf-8")
        argv = [program, "--output-format", "json", "--skip-trust", "--policy", str(policy), *_CONFINED]
        argv += [f"--model={model}"] if model else []
        env = {**os.environ, "GEMINI_SYSTEM_MD": str(system)}
        ended = run_program([*argv, "--prompt", ""], call.brief, env, call, folder)
    if isinstance(ended, Answer):
        return ended
    result = next(iter(json_values(ended.output) or json_values("{" + ended.errors.rpartition("\n{")[2])), {})
    failure = ""
    if ended.status or result.get("error"):
        failure = str(result.get("error", {}).get("message") or ended.complaint())
    tokens = [each.get("tokens") for each in result.get("stats", {}).get("models", {}).values()]
    return Answer(
        str(result.get("response") or ""),
        failure,
        input_tokens=int(sum(number(each, "prompt") for each in tokens)),
        output_tokens=int(sum(number(each, "candidates") + number(each, "thoughts") for each in tokens)),
    )
