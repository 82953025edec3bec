import datetime
import json
import shlex
import subprocess

import pytest

from aios_hooks.background import ingest_runs
from aios_hooks.errors import UsageError
from aios_hooks.gateway.caller import Caller
from aios_hooks.ingest.engines.choice import choose
from aios_hooks.ingest.job import run_ingest
from aios_hooks.vault.vault import open_vault
from tests.scratch import wait_for

EMPTY_PLAN = "echo 'operations: []'"
FORKS = 'sleep 600 & echo $! $$ > "$HOME/pids.tmp"; mv "$HOME/pids.tmp" "$HOME/pids"'


def ingest(**options):
    return run_ingest(open_vault(), Caller(), **options)


def use(bench, script):
    choose("command", command_line=shlex.quote(bench.program("engine", script)))


def all_ended(bench):
    pids = ",".join((bench.home.path / "pids").read_text().split())
    states = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True).stdout.split()
    return all(state.startswith("Z") for state in states)


@pytest.mark.parametrize(("then", "ok"), [("sleep 600", False), (EMPTY_PLAN, True)])
def test_no_process_is_left_whether_the_engine_hangs_or_exits(bench, then, ok):
    use(bench, f"trap '' TERM; {FORKS}; {then}")
    bench.queue("user: A task")
    report = ingest(seconds=60 if ok else 2)
    assert report.ok == ok
    assert ok or "ingest.max_seconds" in report.failures[0]
    wait_for(lambda: all_ended(bench), 10)


def test_an_ingest_that_is_killed_leaves_no_engine_and_counts_as_failed(bench):
    use(bench, f"{FORKS}; sleep 600")
    bench.queue("user: A task")
    process = subprocess.Popen(["aios", "ingest"], cwd=bench.repo.path, env=bench.home.env)
    try:
        wait_for((bench.home.path / "pids").exists)
        assert "another ingest" in ingest().notes[0]
    finally:
        process.kill()
        process.wait()
    wait_for(lambda: all_ended(bench), 10)
    assert ingest_runs.last_run(open_vault()).result == "FAILED"


def test_an_engines_own_run_fires_no_hook_and_no_other_ingest(bench):
    session = bench.repo.session()
    session.say("Words that only the engine's own Stop would record")
    stop = f"echo {shlex.quote(session.payload('Stop'))} | sh -c {shlex.quote(session.command('Stop'))}"
    use(bench, f'echo call >> "$HOME/calls"; cd {bench.repo.path}; {stop}; aios ingest >&2; {EMPTY_PLAN}')
    bench.queue("user: A task")
    assert ingest().ok
    assert ((bench.home.path / "calls").read_text(), bench.repo.digests()) == ("call\n", [])


def test_every_start_tells_of_a_dead_engine_until_a_good_run_drains_the_queue(bench):
    result = {"type": "result", "subtype": "success", "is_error": True, "result": "Not logged in"}
    bench.program("claude", f"echo '{json.dumps(result)}'; exit 1")
    bench.home.aios("engine", "claude")
    bench.queue("user: A task", day=str(datetime.date.today() - datetime.timedelta(7)))
    assert "Not logged in" in bench.repo.aios("ingest", code=1).stderr
    for _ in range(2):
        notice = bench.repo.session().notice
        assert ("Not logged in" in notice, "7 days" in notice) == (True, True)
    result.update(is_error=False, structured_output={"operations": []})
    bench.program("claude", f"echo '{json.dumps(result)}'")
    assert ingest().ok
    bench.queue("user: Another task")
    assert (len(bench.repo.digests()), "failed" in bench.repo.session().notice) == (1, False)


def test_a_synced_setting_cannot_choose_a_model_or_name_a_program(bench):
    program = bench.program("claude", 'touch "$HOME/ran"')
    bench.home.configure(
        f'[ingest]\nengine = "claude"\n[project."main/web".ingest]\nengine = "command"\ncommand = "{program}"'
    )
    bench.queue("user: A task")
    bench.queue("user: A task", project="main/web")
    assert ["has not been chosen on this machine" in x for x in ingest().failures] == [True, True]
    assert (len(bench.repo.digests()), (bench.home.path / "ran").exists()) == (2, False)


def test_a_scope_set_to_rules_never_meets_a_model(bench):
    use(bench, "exit 1")
    bench.home.configure('[project.main.ingest]\nengine = "rules"')
    bench.queue("user: A task")
    report = ingest(engine="command")
    assert (report.ok, report.calls, bench.repo.digests()) == (True, 0, [])


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("gpt", {}, "Choose from"),
        ("openai", {"model": "m"}, "--url"),
        ("openai", {"model": "m", "url": "file:///etc"}, "must be like"),
        ("openai", {"model": "m", "url": "http://localhost", "key_variable": "sk-abc"}, "not the key"),
        ("command", {"command_line": "no-such-program"}, "not a program"),
        ("rules", {"model": "m"}, "takes no --model"),
    ],
)
def test_a_bad_choice_names_its_cause(bare_home, name, options, cause):
    with pytest.raises(UsageError, match=cause):
        choose(name, **options)


@pytest.mark.parametrize("command", ["aios engine command --command ./planner", "aios review --accept k7m2q9"])
def test_an_agent_cannot_choose_an_engine_or_accept_a_fact_unasked(repo, command):
    reply = repo.session(start=False).hook("PreToolUse", tool_name="Bash", tool_input={"command": command})
    assert reply["hookSpecificOutput"]["permissionDecision"] == "ask"
