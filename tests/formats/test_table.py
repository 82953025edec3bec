import pytest
from hypothesis import given
from hypothesis import strategies as st

from aios_hooks.errors import AiosError
from aios_hooks.formats.table import add_row, read_rows, remove_rows
from aios_hooks.formats.text import decode
from tests.formats.strategies import saved, statements


@given(st.lists(statements.filter(lambda x: x != "-" and not x.startswith(("#", "```"))), min_size=3, max_size=3))
def test_a_manifest_row_comes_back(cells):
    assert read_rows(add_row("# header\n", cells), "x", ("one", "two", "three"), 3) == [(2, cells)]


@pytest.mark.parametrize("text", ["\ufeffa b\tc\r\n", "\n\nONE\tTwo\na b\tc\t\t\n", "a b    c", '"a b"\t"c"\n'])
def test_manifests_are_read_as_people_save_them(text):
    assert [cells for _, cells in read_rows(text, "x", ("one", "two"), 2)] == [["a b", "c"]]


@given(saved("# one\ttwo\n\na b\té\n"), statements.filter(lambda x: x != "-"))
def test_a_row_is_added_and_removed_exactly_however_the_file_was_saved(data, cell):
    text = decode(data, "x")
    added = add_row(text, ["new", cell])
    assert read_rows(added, "x", ("one", "two"), 2) == [(3, ["a b", "é"]), (4, ["new", cell])]
    assert remove_rows(added, {4}) == text


@pytest.mark.parametrize("header", ["two\tone", "# one\tthree", "one\tnotes\ttwo"])
def test_columns_in_another_order_are_refused(header):
    with pytest.raises(AiosError, match="line 1: the columns must be one, two, three"):
        read_rows(f"{header}\na\tb\n", "x", ("one", "two", "three"), 1)


@pytest.mark.parametrize("title", ["Scopes\t\t\n\n", "My scopes\n"])
def test_a_title_above_the_header_is_no_row(title):
    columns = ("scope", "label", "tokens")
    table = "scope\tlabel\ttokens\nmain\tMain\t-\n"
    assert [cells for _, cells in read_rows(title + table, "x", columns, 1)] == [["main", "Main", ""]]
    for unclear in (f"{title}# {table}", f"Exported\ttoday\n{table}"):
        with pytest.raises(AiosError, match="line 1, stands above the header"):
            read_rows(unclear, "x", columns, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('main\t"Day\tjob"\t-\n', "holds a tab"),
        ("a,b,c\n", "commas"),
        ("label\ttokens\nMain\t-\n", "the columns must be"),
    ],
)
def test_cells_that_would_slip_into_another_column_are_refused(text, cause):
    with pytest.raises(AiosError, match=cause):
        read_rows(text, "x", ("scope", "label", "tokens"), 1)
