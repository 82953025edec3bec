import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from aios_hooks.sync.merge.markdown import merge_markdown

CASES = {
    "bullets added at one place": (
        "## A\n- a\n\n## B\n",
        "## A\n- a\n- o\n\n## B\n",
        "## A\n- a\n- t\n\n## B\n",
        "## A\n- a\n- t\n- o\n\n## B\n",
        0,
    ),
    "one new section": ("# N\n", "# N\n\n## A\n- o\n", "# N\n\n## A\n- t\n", "# N\n\n## A\n- t\n- o\n", 0),
    "neighbouring lines": ("a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n", 0),
    "one paragraph": ("a\nb\n\nz\n", "a\no\n\nz\n", "a\nt\n\nz\n", "a\nt\n\na\no\n\nz\n", 1),
    "one code block": (
        "```\na\n\nb\n```\n",
        "```\na\n\no\n```\n",
        "```\na\n\nt\n```\n",
        "```\na\n\nt\n```\n\n```\na\n\no\n```\n",
        1,
    ),
    "rows added to a table": ("|h|\n|-|\n", "|h|\n|-|\n|o|\n", "|h|\n|-|\n|t|\n", "|h|\n|-|\n|t|\n|o|\n", 0),
    "an edit and a removal": ("a\n\nz\n", "o\n\nz\n", "z\n", "o\n\nz\n", 0),
    "a section removed and added to": (
        "# N\n\n## A\n- a\n",
        "# N\n",
        "# N\n\n## A\n- a\n- t\n",
        "# N\n\n## A\n- t\n",
        0,
    ),
    "a paragraph and a bullet": ("## A\n", "## A\no\n", "## A\n- t\n", "## A\n- t\n\no\n", 0),
    "other line ends": ("- a\n", "- a\r\n- o\r\n", "- a\n- t", "- a\r\n- t\r\n- o\r\n", 0),
    "a log": (
        "",
        "# L\n\n- 2026-01-01T01 o\n- 2026-01-01T03 o\n",
        "# L\n\n- 2026-01-01T02 t\n",
        "# L\n\n- 2026-01-01T01 o\n- 2026-01-01T02 t\n- 2026-01-01T03 o\n",
        0,
    ),
    "the same work in another order": ("- a\n", "- a\n- x\n- y\n", "- a\n- y\n- x\n", "- a\n- y\n- x\n", 0),
}


@pytest.mark.parametrize(("base", "ours", "theirs", "merged", "clashes"), CASES.values(), ids=CASES)
def test_two_edits_of_a_note_merge(base, ours, theirs, merged, clashes):
    text, found = merge_markdown(base, ours, theirs)
    assert (text, len(found)) == (merged, clashes)


def test_frontmatter_stays_valid_and_keeps_the_overruled_value():
    base, ours, theirs = (
        f"---\nstatus: {x}\ntags:\n  - a\n{y}---\nBody\n"
        for x, y in (("a", ""), ("o", "  - o\nown: 1\n"), ("t", "  - t\n"))
    )
    text, clashes = merge_markdown(base, ours, theirs)
    assert yaml.safe_load(text.split("---")[1]) == {"status": "t", "tags": ["a", "t", "o"], "own": 1}
    assert "# status: o\n" in text and len(clashes) == 1


_SHAPES = st.sampled_from(
    ["- {}", "  - {}", "{}", "## {}", "| {} |", "{}: x", "", "", "```", "---", "## Facts", "<!--", "-->"]
)
_EDITS = st.lists(st.tuples(st.integers(0, 12), st.integers(0, 2), st.lists(_SHAPES, max_size=3)), max_size=3)


@given(st.lists(_SHAPES, max_size=12), _EDITS, _EDITS)
def test_no_merge_loses_a_line_that_was_added_or_that_both_kept(shapes, our_edits, their_edits):
    def edited(edits, name):
        lines = list(base)
        for number, (at, removed, added) in enumerate(edits):
            lines[at : at + removed] = [shape.format(f"{name}{number}x{n}_") for n, shape in enumerate(added)]
        return lines

    base = [shape.format(f"b{n}_") for n, shape in enumerate(shapes)]
    ours, theirs = edited(our_edits, "o"), edited(their_edits, "t")
    merged = merge_markdown(*("".join(f"{line}\n" for line in lines) for lines in (base, ours, theirs)))[0]
    for line in {*ours, *theirs} - (set(base) - (set(ours) & set(theirs))):
        assert "_" not in line or line in merged
