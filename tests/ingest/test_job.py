import datetime
import json
import re
from pathlib import Path
from unittest import mock

import pytest
from filelock import FileLock

from aios_hooks.background import ingest_runs
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.undo import undo
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.ingest.engines.call import Answer
from aios_hooks.ingest.job import run_ingest
from aios_hooks.ingest.queue import proposals
from aios_hooks.vault.vault import open_vault

BAD = [{"op": "append", "text": "Made up.", "evidence": "never said by anyone"}]


def days_ago(days):
    return str(datetime.date.today() - datetime.timedelta(days))


def closings(call):
    found = re.findall(r"^- closing: (.*)", call.brief, re.MULTILINE)
    return [{"op": "append", "text": text, "evidence": text} for text in found]


def test_many_projects_make_one_commit_with_no_lock_held_and_no_scope_mixed(bench):
    bench.home.aios("scope", "add", "work")
    for project in ("main/app", "main/web", "work/api"):
        bench.queue(f"closing: Only {project} knows this.", project=project)

    def answer(call):
        with FileLock(VaultGit(str(bench.home.vault)).git_dir / "aios/lock", timeout=0):
            bench.repo.note.write_text(bench.repo.note.read_text() + "\nTyped meanwhile.\n")
        return closings(call)

    progress = []
    assert bench.run(answer, progress=progress.append).ok
    assert [call.brief.count("knows this") for call in bench.calls] == [1, 1, 1]
    assert progress[0] == "main/app: asking scripted about batch 1 of 1 (1 digest)"
    assert bench.repo.note.read_text().count("Typed meanwhile.") == 3
    assert undo(open_vault(), Caller()) == "Ingest 3 digests"
    assert (bench.texts(), len(bench.repo.digests())) == ([], 3)


@pytest.mark.parametrize("output", ["I'm sorry, I can't help with that.", "", '{"operations": [{"op": "app'])
def test_bad_output_changes_nothing_and_is_recorded_as_failed(bench, output):
    bench.queue("user: Remember that the queue is safe.")
    before = bench.snapshot()
    assert not bench.run(output).ok
    assert (bench.snapshot(), len(bench.calls)) == (before, 3)
    log = [json.loads(line) for line in Path(ingest_runs.log_path(open_vault())).read_text().splitlines()]
    assert [record["result"] for record in log] == ["LAUNCH", "FAILED"]
    assert bench.run().ok
    assert bench.repo.digests() == []


def test_an_engine_that_never_plans_is_not_asked_about_every_batch(bench):
    bench.home.configure("[ingest]\nmax_digests = 1")
    for number in range(6):
        bench.queue(f"user: Task {number}")
    assert "gives no plans" in bench.run("Sorry.").failures[0]
    assert len(bench.calls) == 6


def test_a_batch_refused_three_times_is_set_aside_shown_and_retried(bench):
    bench.home.configure("[ingest]\nmax_digests = 1")
    poison = bench.queue("closing: Poison is sweet.")
    bench.queue("closing: The rest goes on.")
    assert not bench.run(lambda call: BAD if "Poison" in call.brief else closings(call)).ok
    assert (len(bench.calls), bench.texts(), bench.repo.digests()) == (4, ["The rest goes on."], [poison])
    (aside,) = bench.repo.json("ingest", "--list")[0]["set_aside"]
    assert ("not in the brief" in aside["reasons"][0], aside["digests"][0].endswith(poison.name)) == (True, True)
    assert "1 digest set aside" in bench.run(BAD).lines()[0]
    assert len(bench.calls) == 4
    assert bench.run(closings, retry=True).ok
    assert bench.repo.digests() == []


def test_a_backlog_stops_at_the_money_cap_says_what_it_used_and_keeps_the_rest(bench):
    session = bench.repo.session()
    session.say("Run it")
    session.ran("make", "x " * 2_500_000, failed=True)
    session.stop()
    for number in range(499):
        bench.queue(f"user: Task {number}", day=days_ago(1))
    report = bench.run(Answer('{"operations": []}', input_tokens=900, output_tokens=100, cost=0.4))
    assert report.ok
    assert [round(call.usd, 2) for call in bench.calls] == [1.0, 0.6, 0.2]
    assert "Used 3 model calls, 3,000 tokens, $1.2000." in report.lines()
    assert "ingest.max_usd), with 440 digests left" in report.lines()[-1]
    assert len(bench.repo.digests()) == 440
    run = ingest_runs.last_run(open_vault())
    assert (run.result, run.tokens, run.cost, run.digests) == ("COMPLETE", 3000, 1.2, 60)


def test_an_engine_that_reports_no_cost_stops_at_the_call_cap_and_projects_take_turns(bench):
    bench.home.configure("[ingest]\nmax_digests = 1\nmax_calls = 2")
    for project in ("main/app", "main/app", "main/app", "main/web"):
        bench.queue("user: A task", project=project)
    assert [(x.project, x.digests) for x in bench.run().ingested] == [("main/app", 1), ("main/web", 1)]


def test_no_brief_is_over_the_limit_and_each_sees_what_the_last_one_added(bench):
    bench.home.configure("[ingest]\nmax_brief = 9000")
    bench.repo.note.write_text("# app\n\n## Facts\n" + "".join(f"- Widget {n} is blue.\n" for n in range(400)))
    huge = "\n".join(f"body: {'word ' * 100}" for _ in range(50))
    bench.queue("closing: Zebras need a licence.", *[f"user: On zebras, {'more ' * 100}"] * 12, f"{huge}\nuser: LAST")
    assert bench.run(closings).ok
    assert max(len(call.brief) for call in bench.calls) <= 9000
    assert "- Zebras need a licence. [" in bench.calls[1].brief
    assert "- user: LAST" in bench.calls[-1].brief
    assert bench.repo.digests() == []


def test_one_broken_note_holds_back_only_its_project(bench):
    bench.repo.note.write_bytes(b"\xe9\xe9")
    bench.queue("user: A task")
    bench.queue("user: A task", project="main/web")
    report = run_ingest(open_vault(), Caller())
    assert ([x.project for x in report.ingested], "UTF-8" in report.failures[0]) == (["main/web"], True)


def test_a_model_reads_what_the_rules_archived_once_and_the_recent_first(bench):
    bench.home.configure("[ingest]\nmax_digests = 1")
    bench.queue("closing: The old vendor wants faxes.", day=days_ago(400))
    bench.queue("closing: Exports time out behind the proxy.")
    bench.queue("commit: abc1234 Tidy up\nchanged: 1 file")
    run_ingest(open_vault(), Caller())
    assert (bench.repo.digests(), bench.repo.json("ingest", "--list")[0]["queued"]) == ([], 2)
    assert bench.run(closings).ok
    assert ["faxes" in call.brief.partition("## Session")[2] for call in bench.calls] == [False, True]
    assert (len(bench.texts()), bench.run(closings).calls, bench.repo.json("ingest", "--list")) == (2, 0, [])
    assert bench.home.git("status", "--porcelain", "AIOS/Archive") == ""


def test_each_batch_is_applied_once_unless_its_note_changes_meanwhile(bench):
    bench.home.configure("[ingest]\nmax_digests = 1")
    for name in ("Exports", "Imports", "Reports"):
        bench.queue(f"closing: {name} need a licence.")
    with mock.patch.object(proposals, "apply", wraps=proposals.apply) as applied:
        assert bench.run(closings).ok
    assert (applied.call_count, len(bench.texts())) == (3, 3)


def test_the_archive_is_read_again_without_duplicates_and_goes_on_after_a_cap(bench):
    bench.home.configure("[ingest]\nmax_digests = 1\nmax_calls = 1")
    bench.queue("commit: abc1234 Add it\nclosing: Exports time out behind the proxy.")
    bench.queue("closing: Invoices are numbered by the ledger.")
    run_ingest(open_vault(), Caller())
    bench.run(closings, again=True)
    bench.run(closings, again=True)
    assert bench.texts() == ["Exports time out behind the proxy.", "Invoices are numbered by the ledger."]
    before = bench.snapshot()
    reworded = {"op": "append", "text": "The proxy makes long exports fail.", "evidence": "time out behind the proxy"}
    assert bench.run([reworded], again=True).calls == 1
    assert bench.snapshot() == before


def test_a_year_of_work_leaves_a_short_note_and_a_searchable_archive(bench):
    bench.home.configure("[ingest]\nmax_facts = 20")
    for day in range(360, 0, -10):  # benchmarks/ingest_year.py has every day, and the default limit
        said = "user: Remember that releases are signed.\n" if day == 360 else ""
        work = f"commit: {day:07x} Tune part{day}\nbody: Done because part{day} was slow."
        bench.queue(f"{said}{work}\nclosing: Vendor v{day} throttles exports.", day=days_ago(day))
        if day % 90 == 10:
            assert bench.run(closings).ok
    assert len(bench.repo.note.read_text().splitlines()) < 20 + 20 + 20
    assert {"releases are signed.", "Vendor v10 throttles exports."} <= set(bench.texts())
    assert any("part360" in hit["text"] for hit in bench.repo.json("search", "part360"))
    assert any("Vendor v360" in hit["text"] for hit in bench.repo.json("search", "v360 throttles"))
    gone = next(fact for fact in bench.facts("aged") if "v360" in fact.text)
    assert "to keep the note short" in bench.repo.aios("why", gone.id).stdout
    bench.repo.aios("forget", gone.id)
    assert not any(hit.get("id") == gone.id for hit in bench.repo.json("search", "v360 throttles"))


@pytest.mark.parametrize("note_edited", [False, True])
def test_code_that_goes_while_a_model_works_does_not_cost_the_fact(bench, note_edited):
    bench.queue("closing: The readme is generated.")
    bench.queue("user: A task", project="main/web")

    def answer(call):
        if "main/web" in call.brief:
            (bench.repo.path / "README.md").unlink()
            if note_edited:
                bench.repo.note.write_text(bench.repo.note.read_text() + "\nTyped meanwhile.\n")
        return [step | {"anchors": ["README.md"]} for step in closings(call)]

    assert bench.run(answer).ok
    (fact,) = bench.facts()
    assert (fact.text, len(fact.anchors)) == ("The readme is generated.", 0 if note_edited else 1)


def test_an_interrupted_run_keeps_the_plans_that_it_has(bench):
    bench.home.configure("[ingest]\nmax_digests = 1")
    bench.queue("closing: The first is paid for.")
    second = bench.queue("closing: The second never comes.")

    def answer(call):
        if "never comes" in call.brief:
            raise KeyboardInterrupt
        return closings(call)

    assert "interrupted" in bench.run(answer).failures[0]
    assert (bench.texts(), bench.repo.digests()) == (["The first is paid for."], [second])
