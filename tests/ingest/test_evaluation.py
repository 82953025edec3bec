import json
from collections import Counter

from benchmarks.ingest import CASES, every_label, from_folder, score, write_brief


def test_a_plan_from_a_folder_is_scored_against_labels_that_its_brief_does_not_hold(bare_home, tmp_path):
    case = next(case for case in CASES if case["name"] == "changed-limit")
    write_brief(tmp_path, case)
    assert "match" not in (tmp_path / "changed-limit.txt").read_text()
    text = "The payment provider allows 50 requests a second"
    scores = []
    for operations in ([], [{"op": "correct", "id": "known0", "text": text, "evidence": text}]):
        (tmp_path / "changed-limit.json").write_text(json.dumps({"operations": operations}))
        counts, _ = score(case, from_folder(tmp_path, case))
        scores.append((counts["kept"], counts["fell for"]))
    assert scores == [(0, 1), (1, 0)]


def test_code_alone_stops_all_but_two_traps_and_no_good_fact(bare_home):
    total = sum((score(case, every_label(case))[0] for case in CASES), Counter())
    assert (total["kept"], total["to keep"], total["fell for"]) == (11, 11, 2)
