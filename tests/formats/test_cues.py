import pytest
from hypothesis import given
from hypothesis import strategies as st

from aios_hooks.formats.cues import MAX_LENGTH, joined, merge_cues, phrases_of, read_cues, with_cues

ROWS = st.dictionaries(st.sampled_from(["aaaa", "bbbb", "cccc"]), st.sampled_from(["x y", "x; z", "é"]))


@pytest.mark.parametrize("line", ["k7m2q9\tx y; z", "k7m2q9  x y; z\r", "^k7m2q9: x y; z", '"k7m2q9"\t"x y; z"\t'])
def test_a_row_is_read_however_it_was_saved(line):
    assert read_cues(f"{line}\n# k7m2q9 no\n\nalone\n") == {"k7m2q9": "x y; z"}


def test_an_edit_changes_only_its_own_rows():
    text = "aaaa   old\r\n# mine\r\nbbbb\tgone\r\ncccc  kept\r\naaaa\ttwice"
    edited = with_cues(text, {"aaaa": "new", "bbbb": "", "dddd": "added"})
    assert edited == "aaaa\tnew\r\n# mine\r\ncccc  kept\r\ndddd\tadded\r\n"


@given(st.text(), ROWS)
def test_any_text_stays_within_its_own_row(cues, others):
    row = joined(phrases_of(cues))
    read = read_cues(with_cues(with_cues("", others), {"zzzz": row}))
    assert (len(row) <= MAX_LENGTH, read.pop("zzzz", "").strip('"'), read) == (True, row.strip('"'), others)


@given(ROWS, ROWS, ROWS)
def test_a_merge_keeps_each_sides_changes_and_a_removal_wins(base, ours, theirs):
    merged = read_cues(merge_cues(*(with_cues("", rows) for rows in (base, ours, theirs))))
    for key in {*base, *ours, *theirs}:
        removed = key in base and not (key in ours and key in theirs)
        changed = ours if theirs.get(key) == base.get(key) else theirs
        assert merged.get(key) == (None if removed else changed.get(key))


def test_a_merge_keeps_both_sides_comments():
    assert merge_cues("# a\n", "# a\n# ours\n", "# a\n# theirs\n") == "# a\n# theirs\n# ours\n"


def test_cues_that_a_spreadsheet_saved_with_commas_are_the_same_cues():
    rows = ["abcd12,pool size; db limit", '"abcd12","pool size; db limit",,', "abcd12,pool size,db limit"]
    for row in [*rows, 'abcd12;"pool size; db limit"', "abcd12\tpool size\tdb limit"]:
        assert read_cues(f"{row}\r\n") == {"abcd12": "pool size; db limit"}
