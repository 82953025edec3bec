"""The doctor is never silent on a wired project that starts with none of its facts."""

import json

import pytest

from aios_hooks.health.doctor import loading, memory
from aios_hooks.vault import layout
from aios_hooks.vault.vault import open_vault

FACT = "The pool caps at twenty."


def said():
    return " ".join(fault.message for fault in memory.recall(open_vault()))


@pytest.mark.parametrize("damaged", [b"", b"\0" * 300], ids=["emptied", "zeroed"])
def test_a_note_that_lost_its_facts_is_named_and_the_fix_brings_them_back(repo, home, damaged):
    repo.log(FACT)
    repo.note.write_bytes(damaged)
    assert "now loads none" in said()
    home.git("commit", "-qam", "By hand", "--no-verify")
    fault = next(memory.recall(open_vault()))
    home.run("sh", "-c", fault.fix.split("`")[1])
    assert repo.facts() == [FACT] and said() == ""


def test_a_note_that_was_emptied_through_aios_is_no_fault(repo):
    repo.aios("forget", repo.log(FACT))
    assert said() == ""
    repo.log("Deploys need the VPN.")
    repo.aios("undo")
    assert said() == ""


def test_a_start_that_is_switched_off_and_a_lost_row_are_named(repo, home):
    home.configure("[hooks]\nstart = false")
    assert "start with no memory" in said()
    rows = home.vault / layout.REPOS
    rows.write_text("".join(line for line in rows.read_text().splitlines(True) if str(repo.path) not in line))
    assert "has no row" in said()


def test_a_matcher_that_skips_new_sessions_is_named(repo):
    assert not list(loading.start_is_called(str(repo.path)))
    for path in repo.path.glob(".claude/settings*.json"):
        settings = json.loads(path.read_text())
        settings["hooks"]["SessionStart"][0]["matcher"] = "resume"
        path.write_text(json.dumps(settings))
    assert "gets no memory" in next(loading.start_is_called(str(repo.path))).message
