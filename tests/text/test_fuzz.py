"""Seeded texts from each parser's own words raise only the product's errors. benchmarks/parsers.py tries far more."""

import runpy
from pathlib import Path

import pytest

from sightgraph.core.errors import CellError
from sightgraph.text.parse.hours import parse_hours
from sightgraph.text.parse.numbers import parse_count
from sightgraph.text.parse.times import parse_time

FUZZ = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/parsers.py"))


@pytest.mark.parametrize("name", FUZZ["parsers"](None))
def test_no_text_crashes_a_parser(sample, name):
    parser = FUZZ["parsers"](sample)[name]
    assert FUZZ["crashes"](parser, 250 if name == "questions" else 1_000, seed=1) == {}


def test_the_fuzzer_finds_a_crash():
    parser = FUZZ["Parser"](lambda text: "½" in text and int(text), "text/parse/numbers.py", 100, ["12"])
    assert any(kind.startswith("ValueError") for kind in FUZZ["crashes"](parser, 2_000, seed=1))


@pytest.mark.parametrize(
    "text", ["9:00-17:00 &#" + "9" * 5_000, "9:00-17:00, closed 0 and 25 Dec", "(sunset+23:59)-30:00"], ids=len
)
def test_hours_with_an_impossible_number_are_unknown(text):
    assert parse_hours(text) is None


def test_an_offset_of_over_a_day_is_no_time():
    with pytest.raises(CellError, match="is not a date"):
        parse_time("31/05/2028 10:00-29", None)


def test_a_whole_cell_of_digits_is_refused():
    """In quadratic time, this would take hours."""
    with pytest.raises(CellError, match="is not a number"):
        parse_count("9" * 999_998 + "-1")
