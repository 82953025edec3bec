import re

from hypothesis import given
from hypothesis import strategies as st

from aios_hooks.errors import AiosError
from aios_hooks.formats.text import decode, encode_like, lines_of
from tests.formats.strategies import saved


@given(st.lists(st.sampled_from(["\r", "\n", "\r\n", "a", "é", "\x0c", "\u2028", "\udc80"])).map("".join))
def test_lines_end_at_any_mix_of_line_ends_and_nowhere_else(text):
    assert lines_of(text) == re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


@given(st.binary() | st.text().flatmap(lambda text: saved("# " + text)))
def test_bytes_come_back_the_same_or_are_refused(data):
    try:
        text = decode(data, "x")
    except AiosError as error:
        assert "Save the file as UTF-8" in str(error)
    else:
        assert encode_like(text, data) == data
