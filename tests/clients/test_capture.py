"""What the real clients' transcripts give a digest, and what their agents may run unasked."""

import pytest

from tests.harness import codex
from tests.harness.any_client import SHELL, connect, work
from tests.harness.model import text

PIPED = "sh -c 'echo 1 failed, 2 passed; exit 1' | tail -1"


def test_a_past_codex_session_is_imported_with_its_files_and_its_failure_under_a_pipe(home):
    repo = home.repo()
    turns = [codex.patch("*** Add File: src/export.py\n+x = 1"), codex.shell(PIPED), text("One test still fails.")]
    work("codex", repo, "Add the export", turns)
    assert "Brought in 1 past session" in repo.aios("wire", ".").stdout
    (digest,) = (home.vault / "AIOS/Archive/main/digests").rglob("*.md")
    labels = [line[2:].partition(":")[0] for line in digest.read_text().splitlines() if line.startswith("- ")]
    assert labels == ["user", "failed", "edited", "closing"]
    assert "- edited: src/export.py\n" in digest.read_text()


@pytest.mark.parametrize("client", ["claude", "gemini"])
def test_the_agent_runs_a_harmless_command_unasked_and_nothing_with_it(home, client):
    repo = home.repo()
    connect(repo, client)
    commands = ['aios log "Builds need Java."', "aios facts", "aios facts && touch made", "aios undo"]
    outcome = work(client, repo, "Note it", list(map(SHELL[client], commands)), args=[])
    assert repo.facts() == ["Builds need Java."]
    assert outcome.saw("Builds need Java.  (agent")
    assert not (repo.path / "made").exists()
    assert "- failed" not in "".join(path.read_text() for path in repo.digests())
