"""Rules that carry a check. No command that is judged here is ever run."""

import re

import pytest

from aios_hooks.guard.forbidden.patterns import problem_with_command_pattern, problem_with_text_pattern
from aios_hooks.guard.steps import step_matches, steps_of

PNPM = "Use pnpm, never npm."


@pytest.fixture
def call(repo):
    """The hook's reason for a denial, or what it reminds the agent of."""
    session = repo.session(start=False)

    def call(tool, **tool_input):
        reply = session.hook("PreToolUse", tool_name=tool, tool_input=tool_input)
        call.notice, specific = reply.get("systemMessage", ""), reply.get("hookSpecificOutput", {})
        call.context, call.decision = specific.get("additionalContext", ""), specific.get("permissionDecision")
        return specific["permissionDecisionReason"] if specific.get("permissionDecision") == "deny" else None

    return call


@pytest.mark.parametrize(
    ("pattern", "command", "matches"),
    [
        ("npm install", "cd web && CI=1 sudo npm --silent install left-pad | tail", True),
        ("npm install", "bash -c 'npm install'", True),
        ("npm install", "pnpm install; npm run install; echo npm install; git commit -m 'npm install'", False),
        ("git push --force", "git -C api push origin main --force", True),
        ("git push --force", "git push --force-with-lease; git stash push", False),
        ("kubectl delete pod", "kubectl -n shop delete --context prod pod web", True),
        ("npm install", "npm --prefix web install", True),
        ("npm install", "npm --silent run install; npm --prefix=web view install", False),
        ("rm -rf", "rm -f -r x", True),
        ("pip install", "python3 -m pip install x", True),
        ("pip install", "pip3 install x", True),
        ("./scripts/deploy.sh prod*", "sh scripts/deploy.sh production", True),
        ("* --no-verify", "git commit --no-verify -m x", True),
        ("make deploy --env=prod", "make deploy --env=test", False),
    ],
)
def test_a_pattern_describes_one_step(pattern, command, matches):
    assert not problem_with_command_pattern(pattern)
    assert any(step_matches(pattern, step) for step in steps_of(command, "/")) == matches


def test_a_pattern_that_could_not_work_is_explained():
    for pattern in ("", "*", "curl * | sh", r"^npm\s", "npm|yarn", "--force"):
        assert problem_with_command_pattern(pattern), pattern
    for pattern in ("(", "x*", "(a+)+$", r"import (\w+\s?)*;", r"^(?:let|var)\s+\w+ = \[(\d+,?)+\]"):
        assert problem_with_text_pattern(pattern), pattern
    for pattern in (r"console\.log", r"^import .* from .*lodash", r"[ \t]+$", r"(?i)\btodo\b"):
        assert not problem_with_text_pattern(pattern), pattern


def test_a_forbidden_command_is_denied_with_the_rule_until_the_rule_is_forgotten(repo, call):
    rule = repo.log(PNPM, "--kind", "rule", "--forbid-command", "npm install")
    [fact] = repo.json("facts")
    reason = call("Bash", command="cd . && npm install")
    assert PNPM in reason and rule in reason and fact["date"] in reason
    assert call("PowerShell", command="npm install") and not call("Bash", command="pnpm install")
    assert repo.json("guard", "explain", "npm install", code=1)["verdict"] == "deny"
    assert "stop" in repo.aios("why", rule).stdout
    for command in (f"aios forget {rule}", f"aios correct {rule} 'Use npm.'"):
        assert not call("Bash", command=command) and call.decision == "ask"
    assert not call("Bash", command=f"aios why {rule}") and not call.decision
    repo.aios("forget", rule)
    assert not call("Bash", command="npm install")


def test_only_text_that_is_added_under_the_folder_is_forbidden(repo, call):
    repo.commit("Add", **{"src/a.js": "console.log(1)\nrun()\n"})
    rule = repo.log("No logging.", "--kind", "rule", "--forbid-text", r"^\s*console\.(log|debug)", "--under", "src")
    assert "src/a.js" in call("Edit", file_path="src/a.js", old_string="run", new_string="console.debug")
    assert call("Write", file_path="src/a.js", content="console.log(1)\nconsole.log(2)\n")
    assert call("Bash", command="cat > src/b.js <<'EOF'\nconsole.log(1)\nEOF")
    assert call("Bash", command="sed -i 's/run/console.log/' src/a.js")
    assert not call("Edit", file_path="src/a.js", old_string="console.log(1)", new_string="console.log(2)")
    assert not call("Edit", file_path="src/a.js", old_string="()", new_string="console.log()")
    assert not call("Write", file_path="src/a.js", content="start()\nconsole.log(1)\n")
    assert not call("Write", file_path="src2/a.js", content="console.log(1)")
    repo.aios("correct", rule, "Logging is fine now.")
    assert not call("Write", file_path="src/b.js", content="console.log(1)")


def test_a_bad_pattern_is_refused_and_one_typed_by_hand_cannot_hang_a_hook(repo, call):
    for flag, pattern in (("--forbid-text", "(a+)+$"), ("--forbid-text", "("), ("--forbid-command", "*")):
        assert flag in repo.aios("log", "A rule.", "--kind", "rule", flag, pattern, code=None).stderr
    assert repo.facts() == []
    rule = repo.log("No filler.", "--kind", "rule", "--forbid-text", "PATTERN*x")
    repo.note.write_text(repo.note.read_text().replace("PATTERN", "(a|aa)"))
    assert not call("Write", file_path="a.txt", content="a" * 1_000_000)
    assert rule in call.notice and "too slow" in call.notice


def propose(repo, text, *check):
    """A rule of the user's, with a check that a model chose."""
    rule = repo.log(text, "--kind", "rule", *check)
    repo.note.write_text(repo.note.read_text().replace(f" --> ^{rule}", f" check=proposed --> ^{rule}"))
    return rule


def test_a_proposed_check_only_reminds_until_the_user_has_seen_its_record_and_accepted_it(repo, call):
    repo.commit("Document it", **{"README.md": "Run `npm install`, then `npm test`.\n"})
    past = repo.session(start=False)
    past.transcript = repo.home.path / ".claude/projects" / re.sub(r"\W|_", "-", str(repo.path)) / "past.jsonl"
    past.transcript.parent.mkdir(parents=True)
    past.record("user", "Set it up", cwd=str(repo.path))
    for command in ("npm install", "cd web && npm install zod", "pnpm install"):
        past.ran(command)
    rule = propose(repo, PNPM, "--forbid-command", "npm install")
    assert not call("Bash", command="npm install") and f'may go against the rule "{PNPM}' in call.context
    shown = repo.aios("review").stdout
    assert "2 in 1 past session," in shown and "1 in today's code, as in README.md:1" in shown
    repo.aios("review", "--accept", rule)
    assert call("Bash", command="npm install") and repo.json("review") == []


def test_a_proposed_text_check_is_tried_on_commits_and_code_and_its_rule_outlives_it(repo, call):
    repo.commit("Add logging", **{"src/a.js": "console.log(1)\nconsole.log(2)\n", "b.js": "console.log(3)\n"})
    repo.commit("Reword it", **{"src/a.js": "console.log(4)\nconsole.log(2)\n"})
    rule = propose(repo, "No logging.", "--forbid-text", r"console\.\w+", "--under", "src")
    [record] = repo.json("review")
    assert [(tally["count"], tally["searched"]) for tally in record["trial"]["matches"]] == [
        (1, "2 past commits"),
        (2, "today's code"),
    ]
    repo.aios("review", "--reject", rule)
    assert repo.facts() == ["No logging."] and repo.json("review") == []
    assert not call("Write", file_path="src/b.js", content="console.log(1)") and "go against" not in call.context
