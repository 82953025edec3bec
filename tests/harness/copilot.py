"""Drive Copilot CLI."""

import json
from pathlib import Path

from tests.harness import require
from tests.harness.model import tool
from tests.harness.namespace import MODEL_URL, run_program

ENVIRONMENT = {
    "COPILOT_OFFLINE": "true",
    "COPILOT_PROVIDER_BASE_URL": f"{MODEL_URL}/v1",
    "COPILOT_PROVIDER_API_KEY": "made-up-for-tests",
    "COPILOT_MODEL": "gpt-4.1",
}


def shell(command, **options):
    return tool("bash", command=command, description="A step", **options)


def run(repo, prompt, turns=(), env=None, *, home, args=("--allow-all",), **options):
    """Run `copilot -p PROMPT ARGS` in `repo`. `options` are those of `run_program`."""
    argv = [require("copilot"), "-p", prompt, *args]
    return run_program(repo, argv, turns, {**ENVIRONMENT, **(env or {})}, home=home, **options)


def trust_project(repo, home):
    """Answer yes to Copilot CLI's question about the folder, as its user would."""
    path = Path(home, ".copilot/config.json")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"trustedFolders": [str(repo)]}))
