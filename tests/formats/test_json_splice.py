import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aios_hooks.errors import AiosError
from aios_hooks.formats import json_splice
from tests.formats.strategies import values


@given(st.dictionaries(st.text(max_size=3), values, min_size=1), values, st.sampled_from([None, 2, 4, "\t"]))
def test_a_json_splice_is_undone_exactly(document, value, indent):
    text = json.dumps(document, indent=indent, ensure_ascii=False)
    added = json_splice.add(text, (), value, "new key")
    assert json.loads(added) == {**document, "new key": value}
    assert json_splice.remove(added, ("new key",)) == text


@pytest.mark.parametrize("text", ["[" * 100_000, "9" * 5000], ids=["deep", "long"])
def test_json_past_the_parsers_limits_is_refused_by_name(text):
    with pytest.raises(AiosError, match="the-file"):
        json_splice.load(text, "the-file")
