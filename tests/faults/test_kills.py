"""A seeded few of the kills that benchmarks/faults.py runs in full."""

from random import Random

import pytest

from tests.faults.forked import Kill
from tests.faults.scenarios import SCENARIOS, Correct, Ingest, Log, Share, Stop, Wire, memory_of
from tests.faults.unattended import Restore

pytestmark = pytest.mark.usefixtures("bare_home")


def last_step(scenario, *words):
    return max(number for number, step in enumerate(scenario.steps) if all(word in step for word in words))


@pytest.mark.parametrize("kind", SCENARIOS)
def test_the_next_command_recovers_from_any_kill(tmp_path, kind):
    scenario, random = kind(tmp_path / "x"), Random(1)
    pointed = {
        Log: lambda: Kill(last_step(scenario, "os.remove", "aios/pending")),  # committed, but not yet marked so
        Ingest: lambda: Kill(last_step(scenario, "update-ref"), "inside"),  # the queue is empty, and git is locked
        Stop: lambda: Kill(last_step(scenario, "os.rename", "/Queue/") + 1),  # the turn is written
        Wire: lambda: Kill(last_step(scenario, "open", ".settings.json."), "after"),  # an empty file in the repo
    }
    for kill in [*([pointed[kind]()] if kind in pointed else []), random.choice(scenario.kills)]:
        scenario.restore()
        assert scenario.command(kill=kill, code=None).killed
        scenario.recover(retry=True)
    assert scenario.trial(random.choice(scenario.kills), random)


def test_a_note_edited_after_a_kill_takes_the_whole_change_back(tmp_path):
    scenario = Correct(tmp_path / "x")
    scenario.restore()
    moves = [number for number, step in enumerate(scenario.steps) if step.startswith("os.rename") and "staged" in step]
    assert scenario.command(kill=Kill(moves[2]), code=None).killed  # the note is changed, the archive not yet
    archive = scenario.home.vault / "AIOS/Archive/main/facts/Projects/app.md"
    with archive.open("a") as note:
        note.write("\nProse.\n")
    scenario.aios("log", "Invoices round half to even.")
    assert memory_of(scenario.home.vault) == scenario.before
    assert "Prose." in archive.read_text()
    scenario.recover(retry=True)


@pytest.mark.parametrize(("kind", "temporary"), [(Share, ".AGENTS.md."), (Restore, ".aios-restore-")])
def test_a_kill_leaves_no_stray_file_in_the_users_repo(tmp_path, kind, temporary):
    scenario = kind(tmp_path / "x")
    scenario.restore()
    assert scenario.command(kill=Kill(last_step(scenario, "os.rename", temporary)), code=None).killed
    scenario.recover(retry=True)
