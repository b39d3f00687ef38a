import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightgraph.core.spreadsheet import escape_cell, unescape_cell


@pytest.mark.parametrize("text", ["=1+1", "@SUM(A1)", "+cmd|' /c calc'!A0", "-2+f(3)", "\tx"])
@pytest.mark.parametrize("is_id", [False, True])
def test_formulas_are_escaped(text, is_id):
    assert escape_cell(text, is_id=is_id) == f"'{text}"


def test_numbers_phones_and_plain_ids_are_left_alone():
    assert [escape_cell("-3.5"), escape_cell("+86 10 8500"), escape_cell("-5kPx", is_id=True)] == [
        "-3.5",
        "+86 10 8500",
        "-5kPx",
    ]


@given(st.text("'=+-@(a1 "))
def test_escaping_can_be_undone(text):
    assert unescape_cell(escape_cell(text)) == text
