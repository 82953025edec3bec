"""Drive OpenCode."""

import json

from tests.harness import require
from tests.harness.model import tool
from tests.harness.namespace import MODEL_URL, run_program

ENVIRONMENT = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"}
LIMITS = {"context": 100_000, "output": 4000}
PROVIDER = {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": f"{MODEL_URL}/v1", "apiKey": "made-up-for-tests"},
    "models": {"plain": {"limit": LIMITS}, "gpt-5": {}},  # only the second is offered `apply_patch`
}


def shell(command, **options):
    return tool("bash", command=command, description="A step", **options)


def run(repo, prompt, turns=(), env=None, *, home, args=(), config=None, **options):
    """Run `opencode run ARGS` in `repo`, with the prompt as typed. `options` are those of `run_program`."""
    settings = {"provider": {"scripted": PROVIDER}, "model": "scripted/plain", "permission": "allow", **(config or {})}
    env = {**ENVIRONMENT, "OPENCODE_CONFIG_CONTENT": json.dumps(settings), **(env or {})}
    # A title spares the request that would make one up.
    argv = [require("opencode"), "run", "--title", "A session", *args, prompt]
    return run_program(repo, argv, turns, env, home=home, **options)
