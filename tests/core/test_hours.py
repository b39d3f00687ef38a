from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opening_hours import OpeningHours, State

from sightgraph.core.hours import Span, is_osm, last_day, opening_pattern, schedule_at
from sightgraph.core.hours.feasts import is_feast
from sightgraph.core.tables import packaged_table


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


def state(hours, moment, country=None, province=None):
    moment = datetime.fromisoformat(moment)
    minute = 60 * moment.hour + moment.minute
    spans = schedule_at(hours, country, None, None, province).spans_on(moment.date())
    return next(
        ("open" if each.certain else "unknown" for each in spans if each.opens <= minute < each.closes), "closed"
    )


# 11 May 2027 is a Tuesday, and 28 March is Easter.
@pytest.mark.parametrize(
    ("hours", "states"),
    {
        "Mo-Fr 10:00-18:00 || off": {"05-11 12:00": "open", "05-11 19:00": "closed", "05-15 12:00": "closed"},
        'Mo-Fr 10:00-18:00 || "ring"': {"05-11 12:00": "open", "05-11 19:00": "unknown"},
        "10:00-18:00; PH Mo off": {"05-10 12:00": "open", "03-29 12:00": "closed", "03-26 12:00": "open"},
        "10:00-18:00; Mo,PH off": {"05-10 12:00": "closed", "03-26 12:00": "closed", "05-11 12:00": "open"},
        "10:00-18:00; PH +1 day off": {"03-30 12:00": "closed", "03-31 12:00": "open"},
        "10:00-18:00; SH Mo-Fr off": {"05-11 12:00": "unknown", "05-11 19:00": "closed", "05-15 12:00": "open"},
        "10:00-16:00; SH 10:00-18:00": {"05-11 12:00": "open", "05-11 17:00": "unknown"},
        'Sa "by appointment"': {"05-15 12:00": "unknown", "05-11 12:00": "closed"},
        "10:00+": {"05-11 09:00": "closed", "05-11 12:00": "unknown"},
        "10:00-16:00+": {"05-11 12:00": "open", "05-11 17:00": "unknown"},
        "24/7; Feb 30 off": {"05-11 12:00": "open", "02-28 12:00": "open"},
        "08:00-18:00; 12:00-13:00 off": {"05-11 11:00": "open", "05-11 12:30": "closed"},
        "Mo-Fr 08:00-12:00; Tu 14:00-16:00": {"05-11 11:00": "closed", "05-11 15:00": "open"},
        "Mo-Fr 08:00-12:00, Tu 14:00-16:00": {"05-11 11:00": "open", "05-11 15:00": "open"},
        "Mo 20:00-02:00": {"05-11 01:00": "open", "05-10 01:00": "closed"},
        "Tu[2],Fr[-1] 10:00-18:00": {"05-11 12:00": "open", "05-18 12:00": "closed", "05-28 12:00": "open"},
        "24/7; easter -2 days off": {"03-26 12:00": "closed", "03-28 12:00": "open"},
        "24/7; Dec 24-26,Dec 31-Jan 02 off": {"12-25 12:00": "closed", "12-27 12:00": "open", "01-02 12:00": "closed"},
        "24/7; Mar Su[-1]-Oct Su[-1] off": {"03-27 12:00": "open", "03-28 12:00": "closed", "11-01 12:00": "open"},
        "week 01-53/2 Tu 10:00-18:00": {"05-11 12:00": "open", "05-18 12:00": "closed"},
        "sunrise-sunset": {"05-11 12:00": "open", "05-11 19:00": "unknown", "05-11 23:00": "closed"},
        "not the syntax": {"05-11 12:00": "unknown"},
        # Hours for only some dates.
        "Apr-Oct Tu-Su 09:00-17:00": {"05-10 12:00": "closed", "05-11 18:00": "closed", "12-07 12:00": "unknown"},
        "Apr-Oct 09:00-17:00; Mo off; PH 09:00-12:00": {"12-06 12:00": "closed", "12-07 12:00": "unknown"},
        "Apr-Oct 09:00-17:00; Nov-Mar off": {"12-07 12:00": "closed"},
        "Mo-Fr 09:00-17:00; Jul-Aug Sa 09:00-17:00": {"05-15 12:00": "closed"},
        "May 11 Th 09:00-17:00": {"05-11 12:00": "unknown"},
        "Mo off": {"05-10 12:00": "closed", "05-11 12:00": "unknown"},
        "2027 May 01-2027 May 11 09:00-17:00": {"05-11 12:00": "open", "05-12 12:00": "closed"},
    }.items(),
)
def test_states(hours, states):
    assert {moment: state(hours, f"2027-{moment}", "DE", "Berlin") for moment in states} == states


@pytest.mark.parametrize(
    ("area", "day", "expected"),
    [
        (["TH"], "2027-04-13", "closed"),
        (["TH"], "2027-04-20", "open"),
        (["CN"], "2026-02-19", "closed"),
        (["CN"], "2026-10-07", "closed"),
        (["CN"], "2026-10-08", "open"),
        # A Sunday within the break, and a Saturday that is worked.
        (["CN"], "2026-10-04", "unknown"),
        (["CN"], "2026-10-10", "open"),
        # A year whose breaks are not yet announced.
        (["CN"], "2060-10-01", "closed"),
        (["CN"], "2060-10-07", "unknown"),
        (["CN"], "2060-11-10", "open"),
        # The feast that ends Ramadan, as estimated.
        (["AE"], "2060-03-04", "unknown"),
        (["DE", "Bayern"], "2027-01-06", "closed"),
        (["DE", "Berlin"], "2027-01-06", "open"),
        (["DE"], "2027-01-06", "unknown"),
        ([None], "2027-12-25", "unknown"),
        ([None], "2027-05-11", "open"),
    ],
)
def test_public_holidays(area, day, expected):
    assert state("09:00-17:00; PH off", f"{day} 12:00", *area) == expected


@pytest.mark.parametrize(
    ("remark", "day"),
    {
        "closed on Chinese New Year": "2027-02-06",
        "last entry 16:00, closed on Qingming, Chinese New Year's Eve": "2027-02-05",
        "closed on Easter, special hours on Lantern Festival": "2027-02-20",
        "closed on Double Ninth Festival": "2027-10-08",
        "closed on New Year holidays": "2026-12-30",
        "closed on Thanksgiving": "2027-11-25",
        "special hours on the eve of public holidays": "2027-04-12",
    }.items(),
)
def test_a_feast_that_the_hours_except_is_unknown(remark, day):
    hours = f'09:00-17:00 open "{remark}"'
    assert [state(hours, f"{each} 12:00", "TH") for each in (day, "2027-08-18")] == ["unknown", "open"]


def test_every_feast_that_the_parser_names_has_dates():
    vocabulary = packaged_table("sightgraph.text.parse.hours", "vocabulary")
    languages = [*vocabulary["everywhere"].values(), *vocabulary["latin"].values()]
    year = [date(2027, 1, 1) + timedelta(ahead) for ahead in range(365)]
    for name in {name for words in languages for name in words.get("feast", ())}:
        assert any(is_feast(f"closed on {name}", day, "TH") for day in year), name


def test_a_weekend_day_that_is_worked_may_have_a_workdays_hours():
    hours = "Mo-Fr 09:00-17:00; Sa,Su,PH 10:00-12:00"
    moments = "2026-10-10 11:00", "2026-10-10 15:00", "2026-10-17 15:00"
    assert [state(hours, moment, "CN") for moment in moments] == ["open", "unknown", "closed"]


@pytest.mark.parametrize(
    ("hours", "last"),
    {
        "2020 Jan 01-2020 Mar 01 09:00-17:00; Mo off": date(2020, 3, 1),
        "2020 Dec 20-Jan 05 09:00-17:00": date(2021, 1, 5),
        "2019-2020 Apr-Oct 09:00-17:00": date(2020, 10, 31),
        "2020 Sa 09:00-17:00": date(2020, 12, 31),
        'off "permanently closed"': date.min,
        "2020 Jan 01+ 09:00-17:00": None,
        "2020+ 09:00-17:00": None,
        "09:00-17:00; 2020 Jul 09:00-20:00": None,
        "2020 Jan 01-2020 Mar 01 off": None,
        "Apr-Oct 09:00-17:00": None,
    }.items(),
)
def test_the_last_day(hours, last):
    assert last_day(hours) == last


def test_sunset_is_that_of_the_place():
    span = schedule_at("sunrise-sunset", None, "Asia/Shanghai", (34.0, 108.0)).spans_on(date(2027, 1, 1))[0]
    assert span.closes == pytest.approx(17 * 60 + 48, abs=3)


def test_a_schedule_finds_its_country_and_keeps_only_what_its_hours_depend_on():
    york, nowhere = (53.96, -1.08), (float("nan"),) * 2
    for clues in ("United Kingdom", None, None), (None, "Europe/London", nowhere), (None, None, york):
        assert schedule_at("09:00-17:00; PH off", *clues).area == "GB"
    assert schedule_at("09:00-17:00", "GB", "Europe/London", york) == ("09:00-17:00", None, "Europe/London", None)
    assert schedule_at("sunrise-sunset", None, "Europe/London", york).position == (54.0, -1.1)


def test_hours_that_cannot_be_worked_out_are_unknown():
    far_north, xian = ("Europe/Oslo", (78.2, 15.6)), ("Asia/Shanghai", (34.0, 108.0))
    for hours, place in ("sunrise-sunset", far_north), ("(sunrise-09:00)-10:00", xian):
        assert [span.certain for span in schedule_at(hours, None, *place).spans_on(date(2027, 1, 1))] == [False]


PIECES = """
2027 8999 Jan Feb 30 05 easter week Mo Su[-1] Fr[5] PH SH 10:00 24:00 10:00-02:00 sunset (dawn-01:00) 24/7 off unknown
"a" - - + , ; || : /2 +1day -300days
"""


@settings(derandomize=True, max_examples=1000, deadline=None)
@given(st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES.split()), max_size=6)))
def test_any_text_gives_spans_in_order(hours):
    spans = schedule_at(hours, "TH", None, None).spans_on(date(2027, 2, 28))
    edges = [edge for span in spans for edge in (span.opens, span.closes)]
    assert edges == sorted(edges)
    assert is_osm(hours) or (last_day(hours), [span.certain for span in spans]) == (None, [False])
