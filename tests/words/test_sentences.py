import pytest

from aios_hooks.words.sentences import sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Edit pool.py. then test!  Done?", ["Edit pool.py.", "then test!", "Done?"]),
        ("Use a pool (e.g. pgbouncer) vs. none.", ["Use a pool (e.g. pgbouncer) vs. none."]),
        ("It was cut… […] And went on.", ["It was cut…", "And went on."]),
        ("不要用缓存。先测试", ["不要用缓存。", "先测试"]),
        ("One; two.", ["One; two."]),
        (" \n", []),
    ],
)
def test_where_sentences_end(text, expected):
    assert sentences(text) == expected


def test_a_semicolon_ends_a_clause():
    assert sentences("One; two；three", clauses=True) == ["One;", "two；", "three"]
