from collections import Counter

from aios_hooks.formats.digest import Turn, parse_turns
from aios_hooks.gateway.apply import submit
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.operations import Append
from aios_hooks.gateway.store import journal
from aios_hooks.gateway.store.queue import release
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import open_vault
from tests.faults.forked import Fork, run
from tests.faults.scenarios import assert_sound, memory_of


def test_32_writers_and_8_agent_sessions_race_ingests_and_everything_is_there_once(repo):
    home = repo.home
    sessions = [repo.session(start=False) for _ in range(8)]
    facts = [f"Service{n} listens on socket{n}." for n in range(32)]
    prompts, running = [], []
    for turn in range(4):
        running += [Fork(home, "log", text, cwd=repo.path) for text in facts[turn::4]]
        running.append(Fork(home, "ingest"))
        for number, session in enumerate(sessions):
            prompts.append(f"Turn {turn} of session {number}")
            session.say(prompts[-1])
        for hook in [Fork(home, "hook", "stop", cwd=repo.path, stdin=x.payload("Stop")) for x in sessions]:
            hook.wait()
    for process in running:
        process.wait()
    run(home, "ingest")
    found = Counter({key: times for key, times in memory_of(home.vault).items() if key[0] != "work"})
    assert found == Counter([("current", text) for text in facts] + [("archived", text) for text in prompts])
    assert_sound(home)


def test_repos_wired_at_the_same_moment_each_get_a_project(home):
    repos = [home.repo(f"{owner}/api") for owner in ("one", "two", "three")]
    for process in [Fork(home, "wire", repo.path) for repo in repos]:
        process.wait()
    assert len({row.name for row in open_vault().repos}) == 3


def test_an_edit_saved_at_the_last_instant_costs_neither_the_edit_nor_the_fact(repo, monkeypatch):
    stage, edits = journal.Journal.stage, ["\n- Typed just now.\n"]

    def stage_then_edit(*args):
        stage(*args)
        if edits:
            repo.note.write_text(repo.note.read_text() + edits.pop())

    monkeypatch.setattr(journal.Journal, "stage", stage_then_edit)
    submit(open_vault(), Caller(), Project("main", "app"), Append(text="The pool caps at 20."))
    assert {("current", "Typed just now."), ("current", "The pool caps at 20.")} <= set(memory_of(repo.home.vault))
    assert_sound(repo.home)


def test_a_turn_left_by_an_ingest_outlives_a_hook_that_found_no_digest(tmp_path):
    digest = tmp_path / "2026-01-01-000000-s.md"
    first, second, third = (Turn(name, "2026-01-01T00:00:00Z", "", [("user", name)]).render() for name in "abc")
    digest.write_text(first + second)
    release(digest, {"a"})
    digest.write_text(third)  # the hook looked while the file stood aside
    release(digest, {"a"})  # as the next writer does after a kill
    assert sorted(turn.id for path in tmp_path.iterdir() for turn in parse_turns(path.read_text())) == ["b", "c"]
