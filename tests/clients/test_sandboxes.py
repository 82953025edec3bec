"""A fact that an agent records inside its client's own sandbox is kept."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.harness import SYSTEM_PATH, claude, codex, unavailable
from tests.harness.any_client import QUIET, connect
from tests.harness.model import text, tool
from tests.scratch import wait_for

FACT = "The pool caps at twenty."
# Codex runs a login shell, which sets PATH anew.
COMMAND = f"PATH=$PATH:~/.local/bin; aios search deploys | tr a-z A-Z; aios log '{FACT}' --anchor README.md"


@pytest.fixture
def tmp_path():
    """The sandboxes hide /dev/shm, and let commands write in /tmp. A real HOME is in neither."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        yield Path(folder)


def assert_kept(repo, outcome):
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    assert outcome.saw("ON TUESDAYS"), "search works in the sandbox"
    assert outcome.saw("AIOS's hook"), "the vault was read-only there, or this test proves nothing"
    assert outcome.saw("AIOS: Recorded") or outcome.saw("AIOS: The change is kept")
    wait_for(lambda: FACT in repo.note.read_text())
    assert [(fact["source"], fact["anchors"]) for fact in repo.json("facts") if fact["text"] == FACT] == [
        ("agent", ["README.md"])
    ]
    assert not (repo.path / ".aios-pending").exists()


def test_in_claude_codes_sandbox(repo):
    if not all(shutil.which(name, path=SYSTEM_PATH) for name in ("bwrap", "socat")):
        unavailable("Claude Code's sandbox needs bubblewrap and socat")
    repo.log("Deploys go out on Tuesdays.", "--to", "learnings")
    settings = {"sandbox": {"enabled": True, "failIfUnavailable": True, "enableWeakerNestedSandbox": True}}
    args = ["--settings", json.dumps(settings), "--allowedTools", "Bash"]
    turns = [tool("Bash", command=COMMAND), text("Noted.")]
    assert_kept(repo, claude.run(repo.path, "Go on", turns, QUIET, args=args, home=repo.home.path))


@pytest.mark.parametrize("sandbox", ["read-only", "workspace-write"])
def test_in_codexs_sandbox(home, sandbox):
    repo = home.repo()
    connect(repo, "codex")
    repo.log("Deploys go out on Tuesdays.", "--to", "learnings")
    turns = [codex.shell(COMMAND), text("Noted.")]
    assert_kept(repo, codex.run(repo.path, "Go on", turns, QUIET, home=home.path, sandbox=sandbox))
