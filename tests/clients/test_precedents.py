"""A precedent reaches the model in each real client."""

import pytest

from tests.harness.any_client import SHELL, connect, work
from tests.harness.model import text

REASON = "The bank's parser rejects a quoted amount, so amounts are written bare, however odd that looks."


@pytest.mark.parametrize("client", SHELL)
def test_a_commits_reason_arrives_when_the_agent_reads_the_file(home, client):
    repo = home.repo()
    repo.commit(f"Export to the bank\n\n{REASON}", **{"export.py": "QUOTE = False\n"})
    connect(repo, client)
    outcome = work(client, repo, "Why is this not quoted?", [SHELL[client]("cat export.py"), text("Because.")])
    assert not outcome.saw("written bare", 0)
    assert outcome.saw(f"- reason: {REASON[:8]}", 1)
    assert outcome.saw("written bare", 1)
