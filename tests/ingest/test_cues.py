import json

import pytest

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
