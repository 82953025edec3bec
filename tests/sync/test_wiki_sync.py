from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.notes.wiki import write_note
from aios_hooks.gateway.store.transaction import write
from aios_hooks.lint import lint

HOT = "AIOS/Wiki/main/hot.md"


def put(clone, name, text):
    write(clone.vault, Caller(), "Write", lambda x: write_note(x, "main", "Wiki", name, text, replace=True))


def test_two_machines_notes_merge_and_a_fact_corrected_on_one_leaves_hot(one, two):
    put(one, "Quote", "The pool caps at 20. See [[app]].")
    put(one, "First", "From one, on [[app]].")
    put(two, "Second", "From two, on [[app]].")
    two.correct(one.pool, "The pool caps at 50.")
    for clone in (one, two, one):
        clone.sync()
    for text in (one.read(HOT), one.read("AIOS/Maps/main/Knowledge Map.md")):
        assert (text.count("From one"), text.count("From two"), text.count("at 20")) == (1, 1, 0)
    assert one.read(HOT).count("## Latest") == 1
    assert [finding.rule for finding in lint(one.vault)] == ["stale-note"]
