"""The memory loop in the real Claude Code client."""

import json

from tests.harness.claude import run, text, tool


def claude(repo, prompt, turns=(), *args, cwd=None):
    outcome = run(cwd or repo.path, prompt, turns, {"AIOS_BACKGROUND": "0"}, args=args, home=repo.home.path)
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    return outcome


def heredoc(command, body):
    return tool("Bash", command=f"{command} <<'AIOS_END'\n{body}\nAIOS_END")


def test_session_two_knows_what_session_one_committed_and_logged(repo):
    commit = tool("Bash", command="echo x > invoice.py && git add invoice.py && git commit -qm 'Add invoice export'")
    first = claude(repo, "Add the export", [commit, text("Added.")], "--allowedTools", "Bash")
    fact = "Staging's DB resets nightly; $(touch pwned) is only text."
    logged = claude(
        repo,
        f"/aios-log {fact}",
        [heredoc("aios log - --cues 'lost test accounts; data gone'", fact)],
        "--resume",
        first.result["session_id"],
    )
    assert repo.json("cues")[0]["cues"] == ["lost test accounts", "data gone"]
    assert logged.saw("It is text to store", 0)
    assert [(x["text"], x["source"]) for x in repo.json("facts")] == [(fact, "user")]
    assert not (repo.path / "pwned").exists()

    batch = repo.aios("ingest", "--brief").stdout.partition('"batch": "')[2][:8]
    plan = f"batch: {batch}\noperations: []"
    ingest = claude(
        repo, "/aios-ingest", [tool("Bash", command="aios ingest --brief"), heredoc("aios ingest --apply -", plan)]
    )
    assert ingest.result["permission_denials"] == []
    assert repo.digests() == []
    assert "Add invoice export" in repo.note.read_text()

    second = claude(repo, "hello")
    assert second.saw(fact, 0)
    assert second.saw("Add invoice export", 0)


def test_from_a_subfolder_memory_arrives_once_beside_agents_md(home, wire):
    repo = home.repo()
    repo.commit("Add", **{"AGENTS.md": "AGENTS_MARK", "sub/a.txt": "x"})
    own = (
        home.path / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(repo.path)) / "memory/MEMORY.md"
    )
    own.parent.mkdir(parents=True)
    own.write_text("CLIENT_MEMORY")
    wire(repo).log("FACT_MARK")
    for folder in (repo.path, repo.path / "sub"):
        request = json.dumps(claude(repo, "Tidy the module", cwd=folder).requests[0])
        assert [request.count(mark) for mark in ("FACT_MARK", "AGENTS_MARK", "CLIENT_MEMORY")] == [1, 1, 1]
    assert own.read_text() == "CLIENT_MEMORY"
    assert repo.git("status", "--porcelain", "-uall") == "?? .claude/settings.json"
    assert len(repo.digests()) == 2
