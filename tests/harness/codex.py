"""Drive Codex."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.harness import require
from tests.harness.model import text, tool
from tests.harness.namespace import MODEL_URL, run_program

__all__ = ["approve_hooks", "list_hooks", "patch", "run", "shell", "text", "trust_project"]

ENVIRONMENT = {"SCRIPTED_API_KEY": "made-up-for-tests"}
CONFIG = f"""\
model = "gpt-5.5"
model_provider = "scripted"
analytics.enabled = false  # or each exit waits five seconds for the network

[model_providers.scripted]
name = "scripted"
base_url = "{MODEL_URL}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
"""


def shell(command, **options):
    return tool("exec_command", cmd=command, **options)


def patch(body):
    return {"tools": [{"name": "apply_patch", "input": f"*** Begin Patch\n{body}\n*** End Patch\n"}]}


def run(repo, prompt, turns=(), env=None, *, home, args=(), sandbox="danger-full-access", **options):
    """Run `codex exec ARGS PROMPT` in `repo`. `options` are those of `run_program`."""
    _config(home)
    argv = [require("codex"), "exec", "--skip-git-repo-check", "--sandbox", sandbox, *args, prompt]
    return run_program(repo, argv, turns, {**ENVIRONMENT, **(env or {})}, home=home, **options)


def trust_project(repo, home):
    """Answer yes to Codex's question about the folder, as its user would."""
    _configure(home, f'[projects.{json.dumps(str(repo))}]\ntrust_level = "trusted"\n')


def approve_hooks(repo, home):
    """Approve each hook under the key and hash that Codex itself gives it, as its user would in /hooks."""
    for hook in list_hooks(repo, home):
        _configure(home, f'[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{hook["currentHash"]}"\n')


def list_hooks(repo, home):
    """The hooks that Codex finds when started in `repo`."""
    _config(home)
    require("codex")
    argv = [sys.executable, "-P", "-m", "tests.harness.codex"]  # the repo may have a `tests` of its own
    outcome = run_program(repo, argv, env={**ENVIRONMENT, "PYTHONPATH": Path(__file__).parents[2]}, home=home)
    assert outcome.returncode == 0, outcome.stderr
    return json.loads(outcome.stdout)


def _config(home):
    path = Path(home, ".codex", "config.toml")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(CONFIG)
    return path


def _configure(home, table):
    path = _config(home)
    if table not in path.read_text():
        path.write_text(f"{path.read_text()}\n{table}")


def _ask_app_server_for_hooks():
    """Runs inside the namespace. The server stops at the end of its input, so the pipe stays open for the answer."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "tests", "version": "0"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [os.getcwd()]}},
    ]
    with subprocess.Popen(["codex", "app-server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
        answer = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
    print(json.dumps(answer["result"]["data"][0]["hooks"]))


if __name__ == "__main__":
    _ask_app_server_for_hooks()
