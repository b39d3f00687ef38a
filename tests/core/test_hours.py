from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opening_hours import OpeningHours, State

from sightgraph.core.hours import Span, knows_holidays, opening_pattern, schedule_at


@pytest.mark.parametrize(
    ("hours", "pattern"),
    [
        ("08:30-17:00", "daytime"),
        ("05:30-11:00,14:00-17:00", "daytime"),
        ("Mo-Fr 09:00-12:00; Sa 10:00-12:00", "daytime"),
        ("Tu-Su 09:00-22:00", "day and evening"),
        ("20:00-02:00", "evening"),
        ("24/7", "always"),
        ("24/7; Mo off", "day and evening"),
        ('09:00-17:00 open "last entry 16:00"', "daytime"),
        ('09:00-17:00 open, 17:00-22:00 unknown "summer"', "daytime"),
        ("Dec-Feb 18:00-23:00", "evening"),
        ('off "temporarily closed"', None),
    ],
)
def test_patterns(hours, pattern):
    assert opening_pattern(hours) == pattern


@settings(derandomize=True)
@given(st.integers(0, 95), st.integers(0, 95))
def test_the_pattern_agrees_with_the_state_at_each_hour(start, end):
    hours = "Mo-Fr " + "-".join(f"{quarter // 4:02}:{quarter % 4 * 15:02}" for quarter in (start, end))
    moments = [datetime(2025, 5, 12, 0, 15) + timedelta(hours=hour) for hour in range(7 * 24)]
    open_at = {moment.hour for moment in moments if OpeningHours(hours).state(moment)[0] == State.OPEN}
    pattern = opening_pattern(hours) or ""
    assert ("day" in pattern, "evening" in pattern) == (
        bool(open_at & set(range(6, 16))),
        max(open_at, default=0) >= 20,
    )


@pytest.mark.parametrize(
    ("hours", "spans"),
    [
        ("Tu-Su 09:00-17:00; Tu off", []),
        ('Mo 09:00-12:00,14:00-18:00 open "last entry 17:00"', [Span(540, 720, 720), Span(840, 1020, 1080)]),
        ('Mo 09:00-17:00 open "last entry 16:30, last ticket 16:00, book"', [Span(540, 960, 1020, remark="book")]),
        ('Mo 20:00-02:00 open "last entry 01:00"', [Span(1200, 1500, 1560)]),
        ('Su 20:00-02:00 open "last entry 23:00"', [Span(-240, -60, 120)]),
        ('Mo 09:00-12:00 open "a", Mo 12:00-15:00 open "b"', [Span(540, 900, 900, remark="b")]),
        ("Mo 09:00-12:00 open, Mo 12:00-15:00 unknown", [Span(540, 720, 720), Span(720, 900, 900, certain=False)]),
        ("24/7", [Span(-1440, 2880, 2880)]),
    ],
)
def test_the_spans_of_a_monday(hours, spans):
    assert schedule_at(hours, None, None, None).spans_on(date(2027, 4, 5)) == spans


def test_holidays_count_where_the_country_has_a_calendar():
    countries = "KR", "TH", None
    assert [
        bool(schedule_at("Fr 09:00-17:00; PH off", each, None, None).spans_on(date(2027, 1, 1))) for each in countries
    ] == [
        False,
        True,
        True,
    ]
    assert list(map(knows_holidays, countries)) == [True, False, False]


def test_sunset_is_that_of_the_place():
    span = schedule_at("sunrise-sunset", None, "Asia/Shanghai", (34.0, 108.0)).spans_on(date(2027, 1, 1))[0]
    assert span.closes == pytest.approx(17 * 60 + 48, abs=3)


def test_a_schedule_finds_its_country_and_keeps_only_what_its_hours_depend_on():
    york, nowhere = (53.96, -1.08), (float("nan"),) * 2
    for clues in ("United Kingdom", None, None), (None, "Europe/London", nowhere), (None, None, york):
        assert schedule_at("09:00-17:00; PH off", *clues).country == "GB"
    assert schedule_at("09:00-17:00", "GB", "Europe/London", york) == ("09:00-17:00", None, "Europe/London", None)
    assert schedule_at("sunrise-sunset", None, "Europe/London", york).position == (54.0, -1.1)


def test_hours_that_the_library_cannot_work_out_are_unknown():
    hours = "(sunset+23:59)-30:00"
    spans = schedule_at(hours, None, "Asia/Shanghai", (34.0, 108.0)).spans_on(date(2027, 1, 1))
    assert (opening_pattern(hours), [span.certain for span in spans]) == (None, [False])
