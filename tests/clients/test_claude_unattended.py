"""Memory that fills itself, in the real Claude Code client: default permissions, and no command from the user."""

import json
import re
import shlex

from tests.harness import require
from tests.harness.claude import run_program, text, tool

REQUESTED = "The staging database resets at noon."
CORRECTED = "Install packages with pnpm, not npm."
LOGGED = "The export job needs 4 GB."
NOTED = "CI runners have no NTP."
# The model's run is detached, and its server lives only as long as the script does.
UNTIL_READ = 'until [ "$(aios ingest --list --json)" = "[]" ]; do sleep 0.3; done'


def session(prompt):
    return f"claude -p {shlex.quote(prompt)} --output-format json"


def test_a_request_a_log_a_note_and_a_plain_correction_are_facts_three_sessions_later(home):
    require("claude")
    repo = home.repo()
    repo.aios("wire", ".")
    rule = {"op": "append", "kind": "rule", "text": CORRECTED, "evidence": "we use pnpm here, not npm"}
    is_engine = "You edit a coding agent's long-term memory"
    note = home.path / ".claude/projects" / re.sub(r"[\W_]", "-", str(repo.path)) / "memory/ntp.md"
    turns = [
        tool("StructuredOutput", operations=[rule]) | {"when": "- user: no, we use pnpm here"},
        tool("StructuredOutput", operations=[]) | {"when": is_engine, "repeat": True},
        tool("Bash", command=f'aios log "{LOGGED}" --kind gotcha'),
        tool("Write", file_path=str(note), content=f"---\nname: ntp\ndescription: CI clocks\n---\n\n{NOTED}\n"),
        *(text(f"Answer {number}.") for number in range(4)),
    ]
    script = [
        "aios engine claude --auto >/dev/null",
        session("no, we use pnpm here, not npm. And remember that the staging database resets at noon."),
        session("What does the export do?"),
        session("And the import?"),
        UNTIL_READ,
        session("Tidy the module"),
        UNTIL_READ,
    ]
    outcome = run_program(repo.path, ["sh", "-ec", "\n".join(script)], turns, home=home.path, timeout=180)
    assert outcome.returncode == 0, outcome.stderr
    results = [json.loads(line) for line in outcome.stdout.splitlines()]
    assert [(x["result"], x["permission_denials"]) for x in results] == [(f"Answer {n}.", []) for n in range(4)]
    sources = {fact["text"]: fact["source"] for fact in repo.json("facts")}
    assert sources == {REQUESTED: "user", CORRECTED: "user", LOGGED: "agent", NOTED: "agent"}
    last = next(at for at in range(len(outcome.requests)) if outcome.saw("Tidy the module", at))
    assert [outcome.saw(fact, last) for fact in (REQUESTED, CORRECTED, LOGGED)] == [True, True, True]
    assert not outcome.saw(NOTED, last)  # the client gives its own notes
    assert len(list((home.vault / "AIOS/Archive/main/digests").rglob("*.md"))) == 4  # the engine's runs left none
