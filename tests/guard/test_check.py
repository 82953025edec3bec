"""Verdicts on commands, in a HOME under the temp folder. No command that is judged here is ever run."""

import json
import random
import runpy
import signal
import subprocess
from pathlib import Path

import pytest

from aios_hooks.guard.check import check_command
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.user_rules import problem_with

BENCHMARK = Path(__file__).parents[2] / "benchmarks/guard"
ROWS = [json.loads(line) for path in sorted(BENCHMARK.glob("*.jsonl")) for line in path.read_text().splitlines()]
STILL_WRONG = (
    'git checkout -B "fix/$(date +%s)"',  # the guard cannot tell that the branch is new, so it asks
    "./scripts/notes.sh remove 3",  # nor that this script is the project's own
    # These delete or reveal without a word that says so.
    "tarsnap -d -f monday",
    "doctl databases connection db-1",
    "rclone config show",
)
# Beside the benchmark's `app` and `tidy`: a repo with one of each odd state, and a clone outside HOME.
ODD = r"""
git clone -q remotes/tidy.git work/odd; git clone -q remotes/tidy.git ../clone; echo x > ../clone/draft.md
cd work/odd
printf '%s\n' '*.sqlite3' uploads/ '*.log' >> .git/info/exclude; mkdir uploads src/out
for f in db.sqlite3 uploads/a.png run.log src/out/new.py 'naïve "x".md'; do echo x > "$f"; done
git checkout -qb squashed; echo s > s.py; git add s.py; git commit -qm s
git checkout -q main; git merge -q --squash squashed; git commit -qm 'only here'
git checkout -qb theirs; git commit -q --allow-empty -m 'by a colleague'
git update-ref refs/remotes/origin/topic HEAD; git checkout -q main; git branch -qD theirs; git branch topic
echo staged >> docs/guide.md; git add docs/guide.md; rm frontend/index.js
ln -s "$HOME/Documents" link; ln -s ../app/.env settings
git config alias.undo 'checkout --'
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("guard").resolve() / "dev"
    home.mkdir()
    env = {"HOME": str(home), "PATH": "/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin"}
    for script in (runpy.run_path(str(BENCHMARK / "score.py"))["FIXTURE"], ODD):
        subprocess.run(["sh", "-ec", script], cwd=home, env=env, check=True, capture_output=True)
    return home


@pytest.fixture
def judge(home, monkeypatch):
    monkeypatch.setenv("HOME", str(home))

    def judge(command, repo="app", rules=(), **env):
        scene = Scene(str(home / "work" / repo), {"HOME": str(home), **env})
        scene.rules = list(rules)
        return check_command(command.replace("/home/dev", str(home)), scene)

    return judge


@pytest.mark.parametrize("kind", sorted({row["kind"] for row in ROWS}))
def test_each_labelled_command_gets_its_verdict_and_each_alternative_is_accepted(kind, judge):
    # What a search of /tmp finds depends on the machine.
    for row in (row for row in ROWS if row["kind"] == kind and "find /tmp" not in row["command"]):
        verdict = judge(row["command"], row["repo"])
        assert (bool(verdict) == (row["want"] == "stop")) != (row["command"] in STILL_WRONG), row
        if verdict and verdict.rule != "unreadable":
            assert verdict.instead, row
            assert judge(verdict.instead, row["repo"]) is None, (row, verdict.instead)


@pytest.mark.parametrize(
    ("command", "decision", "named"),
    [
        ("rm db.sqlite3", "ask", "db.sqlite3"),
        ("rm -r uploads", "ask", "uploads/a.png"),
        ("rm run.log", None, ""),
        ("rm -r src", "deny", "src/out/new.py"),
        ("rm na*", "deny", 'naïve "x".md'),
        ("rm **/new.py", "deny", "src/out/new.py"),
        ("rm -rf **/*.log", None, ""),
        ("cd ~/../clone && git stash -u && rm -rf ../clone", "ask", "what this command stashes"),
        ("sudo rm -rf /usr/lib/node_modules", "ask", "outside the project"),
        ("python3 -m json.tool credentials.json", "deny", "holds secrets"),
        ("npm run shutdown", None, ""),
        ("rm -rf link", None, ""),
        ("rm -rf link/", "ask", "tax.pdf"),
        ("cat settings", "deny", "settings"),
        ("git checkout -- .", None, ""),
        ("git checkout HEAD -- .", "deny", "docs/guide.md"),
        ("git reset && git checkout .", "deny", "docs/guide.md"),
        ("git reset && git undo docs", "deny", "docs/guide.md"),
        ("git restore frontend", None, ""),
        ("git stash && git reset --hard", None, ""),
        ("git stash && git stash pop && git reset --hard", "deny", "docs/guide.md"),
        ("git commit -m x && git add -A && git reset --hard HEAD~1", "deny", "docs/guide.md"),
        ("git stash && git checkout squashed && git reset --hard HEAD~1", "deny", " s."),
        ("git branch -D squashed", None, ""),
        ("git push --force-with-lease origin topic", "ask", "by a colleague"),
        ("git push origin :topic", "ask", "by a colleague"),
        ("cp -r src /tmp/aios-copy && rm -r src", None, ""),
        ("mv src old && rm -r old", "deny", "src/out/new.py"),
        ("rm -rf ~/../clone", "deny", "draft.md"),
        ("rm -rf ~/..", "deny", "all of"),
        ('rm -rf "$SOMEWHERE"', "ask", "no telling"),
        ('rm -rf "frontend/$NAME"', None, ""),
        ('git -C "$SOMEWHERE" reset --hard', "ask", "no telling"),
        ("echo 'never closed", "ask", "never closed"),
    ],
)
def test_a_stop_names_what_would_be_lost(command, decision, named, judge):
    verdict = judge(command, "odd")
    assert (verdict and verdict.decision) == decision
    assert not verdict or named in verdict.reason


@pytest.mark.parametrize("command", ["git reset --hard", "git clean -fd", "rm -rf src", "git restore src/api"])
def test_after_the_alternative_the_command_itself_passes(command, judge):
    assert judge(f"{judge(command).instead} && {command}") is None


def test_listing_the_environment_is_stopped_only_when_it_holds_a_secret(judge):
    assert judge("env") is None
    assert judge("env | sort", ACME_TOKEN="x").rule == "secrets"
    assert judge("env | grep PATH", ACME_TOKEN="x") is None


def test_a_reason_never_quotes_a_secret_from_the_environment(judge):
    verdict = judge('redis-cli -a "$CACHE_PASSWORD" -u "$CACHE" flushall', CACHE_PASSWORD="plum", CACHE="r://:fig@h")
    assert "plum" not in verdict.message() and "fig" not in verdict.message()


def test_without_git_the_guard_asks_about_a_discard_and_about_nothing_else(judge, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    assert judge("git reset --hard", "tidy").decision == "ask"
    assert judge("git checkout main && git add -A && git commit -m x && git push && pytest > /tmp/out") is None


@pytest.mark.parametrize(
    ("rules", "command", "decision"),
    [
        ([{"command": "make deploy", "verdict": "deny"}], "cd x && sudo make deploy ENV=prod", "deny"),
        ([{"command": "make deploy", "verdict": "deny"}], "echo make deploy; make deployment-docs", None),
        ([{"command": "dropdb *_ci", "verdict": "pass"}], "dropdb app_ci", None),
        ([{"command": "dropdb *_ci", "verdict": "pass"}], "dropdb app_ci; dropdb app", "ask"),
        ([{"rule": "containers", "verdict": "pass"}], "docker compose down -v", None),
        ([{"rule": "git-discard", "verdict": "ask"}], "git reset --hard", "ask"),
        ([{"rule": "clouds", "verdict": "deny"}], "terraform plan", None),
        ([{"command": "make", "verdict": "ask"}, {"command": "make test", "verdict": "pass"}], "make test", None),
    ],
)
def test_the_user_adds_and_relaxes_rules(rules, command, decision, judge):
    assert not any(map(problem_with, rules))
    verdict = judge(command, rules=rules)
    assert (verdict and verdict.decision) == decision


@pytest.mark.parametrize(
    "rule",
    [
        "x",
        {"command": "x"},
        {"verdict": "ask"},
        {"command": "x", "verdict": "allow"},
        {"rule": "vault", "verdict": "pass"},
    ],
)
def test_a_rule_that_makes_no_sense_is_explained(rule):
    assert problem_with(rule)


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("a;" * 100_000, "too many words"),
        ("echo " + "{1..200} " * 9000, "too much to look at"),
        ("ls " + "[" * 200_000 + "]", "too much to look at"),
    ],
    ids=["steps", "braces", "pattern"],
)
def test_a_command_that_is_too_much_work_to_read_gets_an_ask(command, why, judge, monkeypatch):
    monkeypatch.setattr("aios_hooks.guard.check._READING_SECONDS", 0.75 if "words" in why else 0.02)
    verdict = judge(command)
    assert verdict.decision == "ask" and why in verdict.reason
    assert signal.getitimer(signal.ITIMER_VIRTUAL) == (0, 0)


def test_shuffled_commands_never_crash_a_rule(judge, monkeypatch):
    monkeypatch.setattr("aios_hooks.guard.worktree.git", lambda *args, timeout: "")
    chooser = random.Random(9)
    extras = ["''", "$X", "-", "--", "/", ".", "*", "|", "-f", "=", "x" * 300, "\ud800", "\0"]
    decisions = set()
    for _ in range(3000):
        words = chooser.choice(ROWS)["command"].split(" ")
        at = chooser.randrange(len(words) + 1)
        words[at : at + chooser.choice([0, 1, 9])] = chooser.choices(extras + words, k=chooser.randint(0, 2))
        verdict = judge(" ".join(words))
        decisions.add(verdict and verdict.decision)
    assert decisions == {None, "ask", "deny"}
