import pytest
from hypothesis import given

from aios_hooks.ingest.planning.plan import PlanError, parse_plan, read_documents
from tests.formats.strategies import mangled

PLAN = 'batch: abc\noperations:\n  - op: append\n    text: The pool caps at 20.\n    evidence: "pool: 20"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAN.replace("    text", "\ttext"), "line 4 is not plain YAML"),
        ('{"operations": [\n{},]}', "line 2 is not valid JSON"),
        ("a: &a [x, x]\nbatch: [*a, *a]\noperations: []", "line 2 is not plain YAML"),
        (PLAN.replace("The pool", "Since PR #42 the pool"), "line 4 has a `#`"),
        (PLAN.replace("The pool", "#42 says the pool"), "line 4 has a `#`"),
        (PLAN.replace("at 20.", "at 20 since PR\n      #42 was merged."), "line 4 has a `#`"),
        (PLAN + "    anchors:\n      - a.py\n    cues: fix #42; pool\n", "line 8 has a `#`"),
        (PLAN * 20_000, "over the limit"),
    ],
    ids=["tab", "comma", "alias", "hash", "hash first", "hash on the next line", "hash in cues", "large"],
)
def test_a_plan_that_cannot_be_read_is_refused_with_the_cause(text, cause):
    with pytest.raises(PlanError, match=cause):
        read_documents(text)


@pytest.mark.parametrize("written", ['"Safe since PR #42 only."  # why', ">-\n      Safe since PR #42 only."])
def test_a_quoted_text_keeps_its_hash_and_a_comment_is_still_a_comment(written):
    text = PLAN.replace("The pool caps at 20.", written).replace("append", "append  # or correct")
    assert parse_plan(read_documents(text)[0]).operations[0].text == "Safe since PR #42 only."


@given(mangled(PLAN, ["[", "{", "? ", "&a ", "*a", "!!", "---\n", '"', "\t", "```\n", '"\\U99999999"']))
def test_a_damaged_plan_is_read_or_refused_with_a_reason(text):
    try:
        assert [parse_plan(document) for document in read_documents(text)]
    except PlanError as error:
        assert error.reasons
