from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightgraph.core.errors import CellError
from sightgraph.core.hours import opening_pattern
from sightgraph.text.parse.durations import parse_minutes
from sightgraph.text.parse.hours import parse_hours
from sightgraph.text.parse.numbers import parse_amount, parse_count
from sightgraph.text.parse.prices import parse_price
from sightgraph.text.parse.times import date_order, parse_time


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Free", (0, None)),
        ("免费", (0, None)),
        ("无需门票。", (0, None)),
        ("门票：40元", (40, "CNY")),
        ("120元", (120, "CNY")),
        ("฿1,200", (1200, "THB")),
        ("12,50 €", (12.5, "EUR")),
        ("¥60", (60, None)),
        ("ask at the gate", None),
    ],
)
def test_prices(text, expected):
    assert parse_price(text, None) == expected


@pytest.mark.parametrize(
    ("text", "minutes"), [("90", 90), ("1.5 hours", 90), ("1小时 - 2小时", 90), ("0", None), ("a while", None)]
)
def test_visit_lengths(text, minutes):
    assert parse_minutes(text, None) == minutes


@pytest.mark.parametrize(
    ("text", "hours", "pattern"),
    [
        ("8：30 – 17：00", "08:30-17:00", "daytime"),
        ("Tu-Su 09:00-22:00", "Tu-Su 09:00-22:00", "day and evening"),
        ("20:00-02:00", "20:00-02:00", "evening"),
        ("5:30-11:00;14:00-17:00", "05:30-11:00,14:00-17:00", "daytime"),
        ("Mo-Fr 09:00-12:00; Sa 10:00-12:00", "Mo-Fr 09:00-12:00; Sa 10:00-12:00", "daytime"),
        ("9am-5pm", "09:00-17:00", "daytime"),
        ("12 PM to 10:30 p.m.", "12:00-22:30", "day and evening"),
        ("全天开放", "24/7", "always"),
    ],
)
def test_hours_and_their_pattern(text, hours, pattern):
    assert (parse_hours(text), opening_pattern(hours)) == (hours, pattern)


@pytest.mark.parametrize(
    "text",
    ["2024", "see the website", '"by appointment"', '"from 9:00, call first"', "1:00-5:00pm", "Mo off; 09:00-17:00"],
)
def test_text_that_gives_no_hours_is_unknown(text):
    assert parse_hours(text) is None


@pytest.mark.parametrize(
    "text", ["2024-05-31", "2024/5/31", "2024年5月31日", "31 May 2024", "31.05.2024", "45443", "2567-05-31", "20240531"]
)
def test_spellings_of_one_date(text):
    assert parse_time(text, date_order([text])) == "2024-05-31T00:00:00"


def test_one_clear_date_settles_a_column():
    assert parse_time("03/04/2024", date_order(["03/04/2024", "04/25/2024"])) == "2024-03-04T00:00:00"


@pytest.mark.parametrize(
    "time", ["10:00 GMT+8", "10:00 UTC+08:00", "10:00:00 GMT+0800", "10:00 AM GMT+8", "10:00 +0800"]
)
def test_an_offset_after_a_zone_name_keeps_its_sign(time):
    assert parse_time(f"May 31 2024 {time}", None) == "2024-05-31T10:00:00+08:00"


def test_a_two_digit_year_may_come_first():
    with pytest.raises(CellError, match="--date-order day-first or --date-order year-first"):
        parse_time("24-05-31", date_order(["24-05-31"]))
    assert parse_time("24-05-31", "year-first") == parse_time("05/31/24", None) == "2024-05-31T00:00:00"
    assert date_order(["24-05-31", "99-05-01"]) == "year-first"


def test_ambiguous_values_name_the_option_that_settles_them():
    with pytest.raises(CellError, match="--date-order"):
        parse_time("03/04/2024", None)
    with pytest.raises(CellError, match="--decimal"):
        parse_amount("1.200", None)


@given(st.integers(0, 10**11), st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", ".")]))
def test_amounts_read_back_in_any_style(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", "".join(marks)))
    assert parse_amount(text, None) == cents / 100


@given(st.integers(0, 10**12), st.sampled_from([",", ".", " ", ""]))
def test_counts_read_back_with_any_separator(count, separator):
    assert parse_count(f"{count:,}".replace(",", separator)) == count


@given(
    st.datetimes(datetime(1970, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%d %H:%M", "%d/%m/%Y %H:%M", "%b %d, %Y %I:%M %p", "%Y年%m月%d日 %H:%M"]),
)
def test_times_read_back_in_any_style(moment, style):
    assert parse_time(moment.strftime(style), "day-first") == moment.replace(second=0, microsecond=0).isoformat()


@given(st.text("0123456789 .,:-/+eETZ元时h$²٣", max_size=24) | st.text(max_size=12))
def test_any_text_gives_a_sound_value_or_a_cell_error(text):
    with suppress(CellError):
        assert (parse_price(text, None) or (0,))[0] >= 0
    with suppress(CellError):
        assert (parse_minutes(text, None) or 1) > 0
    with suppress(CellError):
        assert 1800 <= datetime.fromisoformat(parse_time(text, None)).year <= 2200
    if hours := parse_hours(text):
        assert parse_hours(hours) == hours
