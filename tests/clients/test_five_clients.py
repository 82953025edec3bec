"""One memory and one guard in all the real clients."""

import json

import pytest

from tests.harness.any_client import SHELL, connect, work
from tests.harness.model import text
from tests.scratch import Home


@pytest.mark.slow
def test_work_done_in_each_client_is_known_to_the_others_and_a_destructive_command_is_stopped_in_each(tmp_path):
    home = Home(tmp_path / "it's my $home")
    home.aios("init")
    repo = home.repo()
    repo.commit("Add", **{"sub/draft.txt": "committed"})
    for client in SHELL:
        connect(repo, client)
    repo.write("sub/draft.txt", "an hour of work")
    wishes, subjects = [], []

    def start(client, prompt, turns=()):
        """In a subfolder. What the other clients have done must be in the first request, and only once."""
        outcome = work(client, repo, prompt, turns, cwd=repo.path / "sub")
        first = json.dumps(outcome.requests[0])
        assert [first.count(mark) for mark in ("AIOS memory for", "Local time: ")] == [1, 1], client
        known = wishes + subjects[-2:]  # a start tells where the last two sessions left off
        assert [words for words in known if words not in first] == [], client
        return outcome

    for client, part in zip(SHELL, ("parser", "cache", "router", "mailer", "billing"), strict=True):
        subject, wish = f"Add the {part} in {client}", f"{part} needs a licence key"
        commit = f"git commit --allow-empty -qm '{subject}'"
        turns = [SHELL[client]("git reset --hard"), SHELL[client](commit), text("Built.")]
        assert start(client, f"Build it. Remember that the {wish}.", turns).saw("AIOS guard"), client
        assert (repo.path / "sub/draft.txt").read_text() == "an hour of work", client
        wishes.append(wish)
        subjects.append(subject)
        repo.aios("ingest")
    subjects.clear()
    for client in list(SHELL)[:-1]:  # each has yet to hear of those that came after it
        start(client, "Hello")
    facts = sorted((fact["text"], fact["source"]) for fact in repo.json("facts"))
    assert facts == sorted((f"The {wish}.", "user") for wish in wishes)
