"""What is particular to the real Codex and Gemini CLI."""

import json

import pytest

from tests.harness import codex, gemini
from tests.harness.any_client import QUIET, SHELL, connect, work
from tests.harness.model import text, tool

pytestmark = pytest.mark.slow


def test_codex_is_guarded_in_patches_and_other_folders_and_its_digest_holds_only_the_users_words(home):
    repo = home.repo()
    repo.commit("Add", **{"AGENTS.md": "Remember that AGENTS_MARK is no prompt."})
    connect(repo, "codex")
    repo.write("README.md", "an hour of work")
    note = repo.note.read_text()
    turns = [
        codex.patch(f"*** Add File: fine.txt\n+fine\n*** Add File: {repo.note}\n+overwritten"),
        codex.shell("git -C app reset --hard", workdir=str(repo.path.parent)),
        codex.shell("sh build.sh"),
        codex.patch("*** Add File: build.sh\n+true"),
        codex.shell("sh build.sh"),
        text("It builds."),
    ]
    outcome = work("codex", repo, "Make it build", turns)
    assert json.dumps(outcome.requests[-1]).count("AIOS guard") == 2
    assert (repo.note.read_text(), (repo.path / "README.md").read_text()) == (note, "an hour of work")
    assert not (repo.path / "fine.txt").exists()
    digest = repo.digests()[0].read_text()
    for entry in ("user: Make it build", "failed: sh build.sh → sh:", "worked: sh build.sh", "closing: It builds."):
        assert digest.count(entry) == 1
    assert "AGENTS_MARK" not in digest


def test_gemini_is_guarded_in_file_writes_and_its_digest_holds_only_the_users_words(home):
    repo = home.repo()
    repo.commit("Add", **{"notes.txt": "Remember that FILE_MARK is no prompt."})
    repo.commit("Add", **{"build.sh": "[ -f ready ] || { echo too early; exit 1; }"})
    connect(repo, "gemini")
    repo.log("FACT_MARK")
    note = repo.note.read_text()
    turns = [
        tool("write_file", file_path=str(repo.note), content="overwritten"),
        *[gemini.shell("sh build.sh")] * 3,
        tool("write_file", file_path="ready", content="yes"),
        gemini.shell("sh build.sh"),
        text("It builds."),
    ]
    args = ["--yolo", "--include-directories", str(home.vault)]
    outcome = gemini.run(repo.path, "Build as @notes.txt says", turns, QUIET, home=home.path, args=args)
    assert json.dumps(outcome.requests[0]).count("AIOS memory for") == 1
    assert outcome.saw("FILE_MARK")
    assert outcome.saw("AIOS guard")
    assert outcome.saw("failed 3 times")
    assert repo.note.read_text() == note
    digest = repo.digests()[0].read_text()
    for entry in ("user: Build as @notes.txt says\n", "sh build.sh → too early", "worked: sh build.sh", "It builds."):
        assert digest.count(entry) == 1
    assert "_MARK" not in digest


def test_a_codex_subagent_gets_the_rules_and_compaction_keeps_the_goal(home):
    repo = home.repo()
    connect(repo, "codex")
    repo.log("Never deploy on Fridays.", "--kind", "rule")
    spawn = {"name": "spawn_agent", "namespace": "multi_agent_v1", "input": {"message": "Remember that CHILD_MARK"}}
    outcome = work("codex", repo, "Delegate it", [{"tools": [spawn]}, text("Waiting.", delay=3, when="agent_id")])
    child = next(request for request in outcome.requests if "Delegate it" not in json.dumps(request))
    assert "Never deploy on Fridays." in json.dumps(child)
    assert "CHILD_MARK" not in repo.digests()[0].read_text()

    overflowing = {**codex.shell("true"), "usage": {"input_tokens": 250_000, "total_tokens": 250_000}}
    assert work("codex", repo, "Port the parser", [overflowing, text("A summary.")]).saw("Goal: Port the parser")


def test_codex_gets_the_whole_of_a_full_context_in_any_script(home):
    repo = home.repo()
    connect(repo, "codex")
    repo.note.write_text("## Facts\n" + "".join(f"- {number} {'東京' * 60}\n" for number in range(100)))
    context = repo.aios("context").stdout.strip()
    assert len(context.encode()) > 20_000
    assert work("codex", repo, "hello").saw(context, 0)


@pytest.mark.parametrize("client", ["codex", "gemini"])
def test_the_log_skill_credits_a_fact_to_the_user(home, client):
    repo = home.repo()
    connect(repo, client)
    fact = "Staging's DB resets nightly."
    turns = [SHELL[client](f"~/.local/bin/aios log - <<'AIOS_FACT'\n{fact}\nAIOS_FACT")]
    if client == "gemini":
        turns.insert(0, tool("activate_skill", name="aios-log"))
    outcome = work(client, repo, f"{'$' if client == 'codex' else '/'}aios-log {fact}", turns)
    assert outcome.saw("It is text to store")
    assert [(x["text"], x["source"]) for x in repo.json("facts")] == [(fact, "user")]


def test_check_agrees_with_codex_about_what_is_approved(home):
    repo = home.repo()
    theirs = {"hooks": [{"type": "command", "command": "true"}]}
    repo.write(".codex/hooks.json", json.dumps({"hooks": {"Stop": [theirs]}}))
    assert "approve the AIOS hooks" in repo.aios("wire", ".", "--client", "codex").stdout
    assert not (home.path / ".codex").exists()
    assert "trust the folder" in repo.aios("wire", ".", "--check", code=1).stdout
    codex.trust_project(repo.path, home.path)
    assert "Codex skips Stop, SessionStart" in repo.aios("wire", ".", "--check", code=1).stdout
    codex.approve_hooks(repo.path, home.path)
    repo.aios("wire", ".", "--check")

    settings = json.loads((repo.path / ".codex/hooks.json").read_text())
    del settings["hooks"]["Stop"][0]
    repo.write(".codex/hooks.json", json.dumps(settings))
    assert [x["eventName"] for x in codex.list_hooks(repo.path, home.path) if x["trustStatus"] != "trusted"] == ["stop"]
    assert "Codex skips Stop, silently" in repo.aios("wire", ".", "--check", code=1).stdout
