import pytest
from hypothesis import given
from hypothesis import strategies as st

from rifflelab.models.interval import Interval
from rifflelab.report.blocks.numbers import at_least, at_most, percent_with_range, plus_or_minus
from rifflelab.report.blocks.page import Table, side_by_side


@pytest.mark.parametrize(
    ("number", "shown"),
    [
        (Interval(0.47, 0.44, 0.50), "47±3"),
        (Interval(0.603, 0.579, 0.627), "60±3"),
        (Interval(0.02, 0.01, 0.79), "2 (1-79)"),
        (Interval(1.0, 0.24, 1.0), "100 (24-100)"),
        (Interval(0.29, 0.289, 0.291), "29"),
    ],
)
def test_a_lopsided_interval_shows_its_ends(number, shown):
    assert plus_or_minus(number) == shown


@given(st.floats(0.2, 0.8), st.floats(0.006, 0.1), st.floats(0.006, 0.1))
def test_a_table_and_a_sentence_give_one_range(value, below, above):
    number = Interval(value, value - below, value + above)
    cell = plus_or_minus(number).replace(" (", "% (").replace("-", " to ")
    if "±" in cell:
        middle, arm = map(int, cell.split("±"))
        cell = f"{middle}% ({middle - arm} to {middle + arm})"
    assert cell == percent_with_range(number)


def test_a_bound_is_rounded_the_way_that_keeps_it_true():
    assert (at_least(0.339), at_most(0.331)) == ("≥0.33", "≤0.34")


def test_a_table_too_wide_for_the_screen_is_split_and_loses_nothing():
    pieces = side_by_side(Table(["", *"abcd"], [["row", *(letter * 30 for letter in "abcd")]]), 7)
    assert [piece.headings for piece in pieces] == [["", "a", "b"], ["", "c", "d"]]
