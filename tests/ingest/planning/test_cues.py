import json

import pytest

from aios_hooks.ingest.planning.cue_answer import read_answer

SMS = "The SMS vendor drops messages to landlines."


def cues(bench):
    return {row["id"]: row["cues"] for row in bench.repo.json("cues")}


@pytest.mark.parametrize(
    ("given", "stored"),
    [("a b; c", ["a b", "c"]), (["a b", 7, "c"], ["a b", "c"]), ({"x": 1}, []), ("x" * 5000, []), (None, [])],
)
def test_a_plans_cues_are_stored_and_no_fault_in_them_costs_the_fact_or_a_call(bench, given, stored):
    bench.queue(f"closing: {SMS}")
    assert bench.run([{"op": "append", "text": SMS, "evidence": SMS, "cues": given}]).ok
    assert (len(bench.calls), list(cues(bench).values())) == (1, [stored])


def test_the_same_call_gives_cues_to_older_facts_but_changes_none_that_exist(bench):
    bare, cued = bench.repo.log(SMS), bench.repo.log("Logos live in S3.", "--cues", "mine")
    bench.queue("user: A task")
    rows = [{"id": key, "cues": "reminder missing"} for key in (bare, cued, "unknown1")]
    report = bench.run(json.dumps({"operations": [], "cues": [*rows, "junk"]}))
    marked = [line for line in bench.calls[0].brief.splitlines() if line.endswith("no cues]")]
    assert ([bare in line for line in marked], len(bench.calls)) == ([True], 1)
    assert (cues(bench), "1 cued" in report.lines()[0]) == ({bare: ["reminder missing"], cued: ["mine"]}, True)


def test_among_more_facts_than_a_brief_holds_ten_that_it_shows_are_marked(bench):
    bench.home.configure("[ingest]\nmax_brief = 8000")
    bench.repo.note.write_text("".join(f"- Service {n} listens on port {8000 + n}.\n" for n in range(300)))
    bench.queue("user: A task")
    bench.run([])
    assert (bench.calls[0].brief.count(", no cues]"), len(bench.calls[0].brief) <= 8000) == (10, True)


@pytest.mark.parametrize(
    "answer",
    [
        "Cues:\n```\nk7m2q9ab: one two; three\n```\nNote: done; bye",
        "1. **k7m2q9ab:** one two; three",
        "k7m2q9ab:\n  - one two\n  - three",
        "k7m2q9ab: one\n  two; three",
        "k7m2q9ab: one two;\nthree\n\nThat is all.",
        "k7m2q9ab\tone two; three\r\n",
    ],
)
def test_an_answer_is_read_however_a_model_lays_it_out(answer):
    rows = read_answer(answer, {"k7m2q9ab"})
    assert {key: cues.strip("; ") for key, cues in rows.items()} == {"k7m2q9ab": "one two; three"}


@pytest.mark.parametrize("mark", "-*")
def test_a_huge_rule_in_an_answer_is_passed_over(mark):
    assert read_answer(f"{mark * 1_000_000}\nk7m2q9ab: one", {"k7m2q9ab"}) == {"k7m2q9ab": "one"}
