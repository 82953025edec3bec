"""The ingest that needs no command."""

import json
import os
import pty
import subprocess

import pytest

from aios_hooks.background import ingest_runs, learned
from aios_hooks.ingest import automatic
from aios_hooks.ingest.engines import choice
from aios_hooks.ingest.engines.call import Answer, Engine
from aios_hooks.vault import digests
from aios_hooks.vault.vault import Vault, open_vault
from tests.ingest.test_job import closings, days_ago
from tests.scratch import wait_for

BACKGROUND = {"AIOS_BACKGROUND": ""}


def place():
    return open_vault(), open_vault().project("main", "app")


@pytest.fixture
def model(bench, monkeypatch):
    """An engine with `--auto`, which keeps every closing message for ten cents a call. Returns its calls."""

    def ask(call):
        bench.calls.append(call)
        return Answer(json.dumps({"operations": closings(call)}), cost=0.1)

    choice.choose("command", command_line="true", auto=True)
    monkeypatch.setattr(choice, "engine_for", lambda *_: Engine("command", "scripted", ask))
    return bench.calls


def after_session():
    automatic.learn(*place())
    automatic.distil(*place())


@pytest.mark.parametrize("ending", ["crash", "a moment ago"])
def test_a_request_is_a_fact_at_the_very_next_start(repo, ending):
    first = repo.session()
    if ending == "crash":
        first.say("Remember that staging resets at noon.")
    else:
        first.turn("Remember that staging resets at noon.")
        first.end(env=BACKGROUND)
    second = repo.session(start=False).start(env=BACKGROUND)
    (fact,) = repo.json("facts")
    assert (fact["text"], fact["source"], fact["id"] in second.context) == ("staging resets at noon.", "user", True)
    assert f'Learned 1 fact: "staging resets at noon." ({fact["id"]}). `aios forget ID`' in second.notice
    assert "Learned" not in repo.session().notice
    assert "staging resets" in repo.aios("ingest", "--brief").stdout.partition("## Session")[2]


def test_what_is_undone_stays_undone_and_bookkeeping_is_nothing_to_undo(bench, model):
    logged = bench.repo.log("Logos live in S3.")
    bench.queue("user: Remember that the API is v2.\nclosing: Exports need a licence.")
    after_session()
    bench.queue("commit: abc1234 Tidy up")
    after_session()
    bench.repo.aios("undo")
    bench.repo.aios("undo")
    after_session()
    assert ([fact.id for fact in bench.facts()], len(model)) == ([logged], 1)
    bench.repo.aios("undo")
    assert (bench.texts(), "Tidy up" in bench.repo.note.read_text()) == ([], True)


def test_undoing_an_ingest_loses_no_turn_that_was_archived_since(repo):
    session = repo.session()
    session.turn("Remember that the API is v2.")
    repo.aios("ingest")
    session.turn("The second request")
    automatic.learn(*place())
    repo.aios("undo")
    automatic.learn(*place())
    brief = repo.aios("ingest", "--brief").stdout
    assert (repo.facts(), "the API is v2" in brief, "second request" in brief) == ([], True, True)


def test_a_user_with_no_model_hears_nothing_of_waiting_digests(bench):
    def all_that_is_said():
        session = bench.repo.session()
        commands = (["status"], ["doctor"], ["activity"])
        overdue = str(session.hook("UserPromptSubmit", prompt="Go on"))
        return [session.notice, overdue, *(bench.repo.aios(*x, code=None).stdout for x in commands)]

    bench.queue("user: A task", day=days_ago(20))
    automatic.learn(*place())
    bench.queue("user: Another task", day=days_ago(10))
    reminders = ("digests waiting", "digest has waited", "digests to ingest")
    assert not any(reminder in said for said in all_that_is_said() for reminder in reminders)
    choice.choose("command", command_line="true")
    assert all(any(reminder in said for reminder in reminders) for said in all_that_is_said())


def test_the_model_reads_a_session_after_its_end_and_fires_no_hook_itself(bench):
    step = {"op": "append", "kind": "rule", "text": "Use pnpm, not npm.", "evidence": "we use pnpm here"}
    session = bench.repo.session()
    hook = f"echo '{session.payload('SessionEnd')}' | sh -c '{session.command('SessionEnd')}'"
    script = f"cat >> ~/briefs; {hook}; echo '{json.dumps({'operations': [step]})}'"
    said = bench.repo.aios("engine", "command", "--command", bench.program("model", script), "--auto").stdout
    assert "stops for the day at $0.50 or 30 model calls" in said
    session.turn("No, we use pnpm here, not npm.")
    session.end(env=BACKGROUND)
    wait_for(lambda: "Learned 1 fact" in learned.tell(*place()))
    assert [(fact.text, fact.source) for fact in bench.facts()] == [("Use pnpm, not npm.", "user")]
    assert ((bench.home.path / "briefs").read_text().count("## Session"), digests.unread(*place())) == (1, [])


def test_empty_sessions_cost_nothing_and_the_start_line_gives_the_price(bench, model):
    bench.queue("commit: abc1234 Tidy up\nchanged: 1 file")
    after_session()
    assert (model, learned.tell(*place())) == ([], "")
    bench.queue("closing: Exports need a licence.", "closing: Maybe imports are slow.")
    after_session()
    notice = bench.repo.session().notice
    assert all(x in notice for x in ("Learned 1 fact", "1 new fact to look at", "cost $0.10", "`aios undo`"))


def test_an_import_gets_half_the_daily_cap_and_todays_sessions_the_rest(bench, model):
    bench.home.configure("[ingest]\nmax_digests = 1\ndaily_usd = 0.39")
    bench.queue("closing: The ancient vendor wants faxes.", day=days_ago(45))
    for number in range(5):
        bench.queue(f"closing: Old vendor {number} is slow.", day=days_ago(10))
    after_session()
    after_session()
    assert bench.texts() == ["Old vendor 0 is slow.", "Old vendor 1 is slow."]
    for number in range(3):
        bench.queue(f"closing: New vendor {number} is fast.")
        after_session()
    assert bench.texts()[2:] == ["New vendor 0 is fast.", "New vendor 1 is fast."]
    assert (len(model), "reached its daily cap" in learned.tell(*place())) == (4, True)


def test_a_failing_engine_loses_nothing_and_is_told(bench):
    choice.choose("command", command_line="false", auto=True)
    bench.queue("user: Remember that the API is v2.")
    after_session()
    automatic.learn(*place())
    assert (bench.texts(), len(digests.unread(*place()))) == (["The API is v2."], 1)
    assert "The command engine failed" in ingest_runs.failure_notice(*place())


def test_nobody_pays_without_a_yes_to_that_engine_for_that_project(bench):
    def asked():
        bench.queue("user: A task")
        after_session()
        return (bench.home.path / "asked").exists()

    program = bench.program("model", "touch ~/asked; echo 'operations: []'")
    choice.choose("command", command_line=program)
    assert not asked()
    choice.choose("command", command_line="true", auto=True)
    choice.choose("command", command_line=program)
    assert not asked()
    choice.choose("command", auto=True)
    assert bench.repo.json("engine", "--no-auto")["auto"] is False
    assert not asked()
    choice.choose("command", auto=True)
    bench.home.configure('[project."main/app".ingest]\nengine = "rules"')
    assert not asked()
    assert "Name a model's engine" in bench.repo.aios("engine", "rules", "--auto", code=2).stderr


@pytest.mark.parametrize(("typed", "auto"), [("y\n", True), ("\n", False)])
def test_the_installer_asks_once_at_a_terminal_and_names_the_price(bench, typed, auto):
    def ask():
        keyboard, terminal = pty.openpty()
        os.write(keyboard, typed.encode())
        done = subprocess.run(["aios", "offer-auto"], stdin=terminal, capture_output=True, text=True, check=True)
        os.close(keyboard)
        os.close(terminal)
        return done.stdout

    bench.program("claude", "exit 1")
    assert bench.repo.aios("offer-auto", stdin="y\n").stdout == ""
    assert "cents" in ask()
    assert (ask(), choice.load_choice().auto) == ("", auto)


def test_two_machines_do_not_both_pay_for_a_session(bench, model, tmp_path):
    bench.queue("closing: Exports need a licence.")
    automatic.learn(*place())
    bench.home.git("clone", "-q", bench.home.vault, tmp_path / "before")
    automatic.distil(*place())
    bench.home.git("clone", "-q", bench.home.vault, tmp_path / "after")
    unread = [len(digests.unread(Vault(str(tmp_path / name)), place()[1])) for name in ("before", "after")]
    assert unread == [1, 0]
