"""What a prompt brings to the real client's requests."""

import json

from tests.clients.test_claude_loop import claude, heredoc
from tests.harness.claude import text, tool


def test_a_routed_session_gets_a_fact_only_when_a_prompt_calls_for_it_and_only_once(repo):
    repo.home.configure('load = "routed"')
    fact = "The Postgres pool caps at 20; raising it starves pgbouncer."
    repo.log(fact, "--kind", "gotcha")
    first = claude(repo, "thanks, go ahead")
    assert first.saw("Local time: ", 0)
    assert not first.saw("pgbouncer")
    for prompt in ("The Postgres pool keeps running out", "So can the pool be bigger?"):
        later = claude(repo, prompt, [], "--resume", first.result["session_id"])
        assert json.dumps(later.requests[0]).count(fact) == 1


def test_the_recall_command_searches_in_a_subagent_without_asking(repo):
    repo.home.configure('load = "routed"')
    repo.log("Refunds take NINE_DAYS.")
    turns = [
        tool("Bash", command="aios show"),
        tool("Bash", command="aios show - <<'AIOS_NOTE'\n[[app]]\nAIOS_NOTE"),
        tool("Bash", command="aios search - -n 8 <<'AIOS_QUERY'\nwhat's a refund; $(touch pwned)\nAIOS_QUERY"),
        text("Nine days."),
    ]
    outcome = claude(repo, "/aios-recall what's a refund; $(touch pwned)", turns)
    assert [each["name"] for each in outcome.requests[0]["tools"]] == ["Bash"]
    assert outcome.saw("The vault does not know", 0)
    assert outcome.saw("One line a note. Read this first", 1)
    assert [json.dumps(request).count("NINE_DAYS") for request in outcome.requests] == [0, 0, 1, 2]
    assert outcome.result["permission_denials"] == []
    assert not (repo.path / "pwned").exists()


def test_cues_written_by_the_ingest_command_bring_a_fact_that_the_prompt_does_not_name(repo):
    repo.home.configure('load = "routed"')
    fact, prompt = "The SMS vendor drops messages to landlines.", "a patient never got her reminder text"
    answer = f"{repo.log(fact)}: patient never got text; reminder missing; phone didn't ring"
    assert not claude(repo, prompt).saw(fact)
    turns = [tool("Bash", command="aios cues --brief"), heredoc("aios cues --apply -", answer)]
    ingest = claude(repo, "/aios-ingest", turns)
    assert (ingest.result["permission_denials"], ingest.saw("Write cues for these facts", 1)) == ([], True)
    later = claude(repo, prompt)
    assert (later.saw(fact, 0), later.saw("phone didn't ring")) == (True, False)
