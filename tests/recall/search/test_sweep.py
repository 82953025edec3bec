"""A search of a very large wiki that passes over unchanged folders."""

import shutil
import time

import pytest

from aios_hooks.recall.search import sweep
from aios_hooks.recall.search.passages import search
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import open_vault


@pytest.fixture
def wiki(home, monkeypatch):
    monkeypatch.setattr(sweep, "_MANY_NOTES", 1)
    folder = home.vault / "AIOS/Wiki/main"
    for name, text in {"a/one.md": "Otters swim", "b/two.md": "Herons wade", "b/c/three.md": "Otters dive"}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    assert found("otters") == ["Otters dive", "Otters swim"]
    return folder


def found(query):
    time.sleep(0.03)  # what was written within a tick of the clock is never passed over
    return sorted(hit["text"] for hit in search(open_vault(), Project("main"), query))


def test_notes_that_come_and_go_are_seen_at_once(wiki):
    (wiki / "a/four.md").write_text("Otters play")
    shutil.rmtree(wiki / "b")
    assert found("otters") == ["Otters play", "Otters swim"]


def test_an_edit_in_place_is_seen_at_once_in_a_hit_or_by_a_new_word(wiki):
    (wiki / "a/one.md").write_text("Otters sleep")
    assert found("otters") == ["Otters dive", "Otters sleep"]
    (wiki / "b/two.md").write_text("Beavers build")
    assert found("otters beavers") == ["Beavers build", "Otters dive", "Otters sleep"]


def test_any_other_edit_in_place_is_seen_by_the_next_whole_sweep(wiki, monkeypatch):
    (wiki / "b/two.md").write_text("Otters wade")
    assert "Otters wade" not in found("otters")
    monkeypatch.setattr(sweep, "_TRUSTED_SECONDS", 0)
    assert "Otters wade" in found("otters")


def test_a_cued_fact_or_one_unknown_word_does_not_force_a_whole_sweep(wiki, home):
    home.aios("log", "Otters hold hands.", "--cues", "sleeping rafts", "--to", "learnings")
    assert "Otters hold hands." in found("otters")
    (wiki / "b/two.md").write_text("Otters wade")
    assert "Otters wade" not in found("otters hands upstream")
