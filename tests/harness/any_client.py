"""The same steps in whichever real client is named."""

from tests.harness import claude, codex, copilot, gemini, opencode
from tests.harness.model import tool

QUIET = {"AIOS_BACKGROUND": "0"}
SHELL = {
    "claude": lambda command: tool("Bash", command=command),
    "codex": codex.shell,
    "gemini": gemini.shell,
    "copilot": copilot.shell,
    "opencode": opencode.shell,
}
_DRIVERS = {"claude": claude, "codex": codex, "gemini": gemini, "copilot": copilot, "opencode": opencode}


def connect(repo, client):
    """Wire the repo, and give the client whatever consent it asks of its user."""
    repo.aios("wire", ".", "--client", client)
    if client in ("codex", "gemini", "copilot"):
        _DRIVERS[client].trust_project(repo.path, repo.home.path)
    if client == "codex":
        codex.approve_hooks(repo.path, repo.home.path)


def work(client, repo, prompt, turns=(), cwd=None, **options):
    if client == "claude":
        options.setdefault("args", ["--allowedTools", "Bash"])
    outcome = _DRIVERS[client].run(cwd or repo.path, prompt, turns, QUIET, home=repo.home.path, **options)
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    return outcome
