from aios_hooks.formats.note import Note
from aios_hooks.sync.merge.facts import FactNotes, merge_facts
from aios_hooks.vault.facts import disputed_ids

PATH = "AIOS/Projects/main/app.md"


def bullet(text, fact_id, about="2026-01-01 user"):
    return f"- {text} <!-- {about} --> ^{fact_id}\n"


def corrects(text, fact_id, old):
    return bullet(text, fact_id, f"2026-01-01 user replaces={old}")


def grave(text, fact_id, by=""):
    return bullet(
        text, fact_id, f"2026-01-01 user by={by} status=superseded" if by else "2026-01-01 user status=retracted"
    )


def side(note="", archive=""):
    return FactNotes(f"# app\n\n## Facts\n{note}", archive and f"# Retired facts\n\n{archive}")


def merged(base, ours, theirs):
    """The note's facts and the archive's. Which side is ours must make no difference to their fates."""
    results = []
    for sides in ((ours, theirs), (theirs, ours)):
        notes = merge_facts(PATH, base, *sides, "2026-02-02").notes
        results.append([sorted(Note(text, PATH).facts, key=lambda fact: fact.text) for text in notes])
    assert [[x.bullet() for x in facts] for facts in results[0]] == [
        [x.bullet() for x in facts] for facts in results[1]
    ]
    return results[0]


OLD = side(bullet("Twenty.", "old1"))


def test_a_fact_that_both_recorded_stands_once_as_the_users():
    (fact,), _ = merged(
        side(), side(bullet("A.", "aaaa", "2026-01-01 agent")), side(bullet("A.", "aaaa", "2026-01-05 user"))
    )
    assert (fact.source, fact.date) == ("user", "2026-01-05")


def test_a_fact_that_one_side_recorded_and_forgot_takes_the_others_bullet():
    assert merged(side(), side(bullet("A.", "aaaa")), side("", grave("A.", "aaaa")))[0] == []


def test_the_same_words_under_two_ids_become_one_fact():
    corrected = side(corrects("Thirty.", "new1", "old1"), grave("Twenty.", "old1", "new1"))
    (fact,), archive = merged(OLD, corrected, side(bullet("Twenty.", "old1") + bullet("Thirty.", "aaaa")))
    assert fact.id == "new1" and {x.id: x.attrs["by"] for x in archive} == {"old1": "new1", "aaaa": "new1"}


def test_a_correction_of_a_correction_still_disputes_its_rival():
    twice = side(
        corrects("Thirty-one.", "new2", "new1"), grave("Twenty.", "old1", "new1") + grave("Thirty.", "new1", "new2")
    )
    facts, archive = merged(OLD, twice, side(corrects("Forty.", "new3", "old1"), grave("Twenty.", "old1", "new3")))
    assert disputed_ids(facts) == {"new2", "new3"} and [x.id for x in archive] == ["new1", "old1"]


def test_two_rewordings_by_hand_are_a_dispute():
    facts, _ = merged(OLD, side(bullet("Thirty.", "old1")), side(bullet("Forty.", "old1")))
    assert [x.text for x in facts] == ["Forty.", "Thirty."] and len(disputed_ids(facts)) == 2


def test_a_rewording_by_hand_disputes_a_correction_and_is_held_after_a_forgetting():
    reworded = side(bullet("Thirty.", "old1"))
    corrected = side(corrects("Forty.", "new1", "old1"), grave("Twenty.", "old1", "new1"))
    assert len(disputed_ids(merged(OLD, reworded, corrected)[0])) == 2
    (fact,), _ = merged(OLD, reworded, side("", grave("Twenty.", "old1")))
    assert (fact.text, fact.status) == ("Thirty.", "proposed")


def test_a_proposal_accepted_on_one_side_and_reworded_on_the_other_is_both():
    def proposed(text):
        return side("\n## Proposed\n" + bullet(text, "aaaa", "2026-01-01 agent kind=fact status=proposed"))

    (fact,), _ = merged(proposed("A."), side(bullet("A.", "aaaa", "2026-01-01 agent")), proposed("B."))
    assert (fact.text, fact.status) == ("B.", "current")


def test_bullets_typed_by_hand_keep_their_bytes_even_when_alike():
    typed = "*   None\n\n## Todo\n*   None\n"
    notes = merge_facts(PATH, side(typed), side("- Mine\n" + typed), side(typed + "- [x] Theirs\n"), "").notes
    assert notes == side("- Mine\n" + typed + "- [x] Theirs\n")


def test_forgetting_a_fact_holds_both_sides_of_a_dispute_over_it():
    rivals = side(
        corrects("Thirty.", "new1", "old1") + corrects("Forty.", "new2", "old1"), grave("Twenty.", "old1", "new1")
    )
    facts, (fate,) = merged(OLD, rivals, side("", grave("Twenty.", "old1")))
    assert [fact.status for fact in (*facts, fate)] == ["proposed", "proposed", "retracted"]
