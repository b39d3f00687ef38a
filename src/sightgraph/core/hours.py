"""What opening hours in OpenStreetMap syntax mean."""

import math
import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from opening_hours import OpeningHours, State, UnknownCountryError  # type: ignore[attr-defined]  # Not in its stubs.

from sightgraph.core.areas import country_code
from sightgraph.core.records import Attraction
from sightgraph.core.zones import country_at, country_of_zone

DAY_MINUTES = 24 * 60
ALWAYS = "24/7"
WEEKDAYS = "Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"
MONTHS = "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"

# Ordinary weeks, fixed so that the graph does not depend on the day it is built. A place that is shut in May is
# judged by the first of the others in which it opens.
_WEEKS = [datetime(2025, month, 12) for month in (5, 8, 1, 10, 3, 7, 6, 9, 4, 11, 12, 2)]
_DAYTIME, _EVENING = range(6, 16), range(20, 24)
_LAST_ENTRY = re.compile(r"last (?:entry|ticket|admission) (\d\d?):(\d\d)", re.IGNORECASE)
_SUN = re.compile("sunrise|sunset|dawn|dusk")


class Span(NamedTuple):
    """Open hours, in minutes from a date's local midnight. Not `certain` where the state is `unknown`."""

    opens: int
    last_entry: int
    closes: int
    certain: bool = True
    remark: str = ""


class Schedule(NamedTuple):
    """Hours with what they depend on: an ISO `country` only if on holidays, and a `position` only if on the sun.

    Places with equal schedules are open at the same times, so each schedule need be worked out only once.
    """

    hours: str
    country: str | None
    zone: str | None
    position: tuple[float, float] | None

    def spans_on(self, day: date) -> list[Span]:
        """The hours of a date and of the next, which a night out may reach, and those left of the night before."""
        midnight, by_sun = datetime.combine(day, time()), bool(self.zone and self.position)
        parsed = _parsed(self.hours, self.country, self.zone if by_sun else None, self.position if by_sun else None)
        first, last = midnight - timedelta(days=1), midnight + timedelta(days=2)
        spans: list[Span] = []
        for start, end, state, comment in _intervals(parsed, first, last):
            opens, closes = ((each.replace(tzinfo=None) - midnight) // timedelta(minutes=1) for each in (start, end))
            if state == State.CLOSED or closes <= 0:
                continue
            certain, remark = state == State.OPEN, ", ".join(filter(None, _LAST_ENTRY.sub("", comment).split(", ")))
            span = Span(opens, _last_entry(comment, opens, closes), closes, certain, remark)
            # A change of comment alone splits an interval.
            if spans and spans[-1][1:4] == (opens, opens, certain):
                span = span._replace(opens=spans.pop().opens)
            spans.append(span)
        return spans


def spell_time(minutes: int) -> str:
    """Minutes from midnight as HH:MM. The end of the day is 24:00, and later times start again."""
    hour, minute = divmod(minutes - DAY_MINUTES * (minutes > DAY_MINUTES), 60)
    return f"{hour:02}:{minute:02}"


def schedule_at(hours: str, country: str | None, zone: str | None, position: Sequence[float] | None) -> Schedule:
    """`country` is a name or a code; without it, the zone or else the position tells. NaN is an unknown position."""
    point = None if position is None or math.isnan(position[0]) else (float(position[0]), float(position[1]))
    code = _country(country, zone, point) if "PH" in hours else None
    # A tenth of a degree moves the sunset by under a minute.
    by_sun = (round(point[0], 1), round(point[1], 1)) if point and _SUN.search(hours) else None
    return Schedule(hours, code, zone, by_sun)


def schedule_of(place: Attraction) -> Schedule:
    position = None if place.latitude is None or place.longitude is None else (place.latitude, place.longitude)
    return schedule_at(place.opening_hours or "unknown", place.country, place.timezone, position)


def _country(name: str | None, zone: str | None, point: tuple[float, float] | None) -> str | None:
    stated = country_code(name) if name else None
    return stated or country_of_zone(zone) or (country_at(*point) if point else None)


@lru_cache(maxsize=4096)
def opening_pattern(hours: str) -> str | None:
    """The coarse shape of the hours: always, daytime, evening, or day and evening."""
    parsed = OpeningHours(hours)
    for week in _WEEKS:
        if open_hours := _open_hours(parsed, week):
            break
    if len(open_hours) == 7 * 24:
        return "always"
    by_day = any(hour % 24 in _DAYTIME for hour in open_hours)
    by_night = any(hour % 24 in _EVENING for hour in open_hours)
    if by_day:
        return "day and evening" if by_night else "daytime"
    return "evening" if by_night else None


def _open_hours(parsed: OpeningHours, week: datetime) -> list[int]:
    """The hours of the week, from 0, in which the place is certainly open at a quarter past."""
    hour, first = timedelta(hours=1), week + timedelta(minutes=15)
    stop = week + timedelta(days=7)
    return [
        number
        for start, end, state, _ in _intervals(parsed, week, stop)
        if state == State.OPEN
        for number in range(-((first - start) // hour), -((first - end) // hour))
    ]


@cache
def knows_holidays(country: str | None) -> bool:
    """Whether `PH` means anything in this country. Elsewhere a holiday has its weekday's hours."""
    try:
        OpeningHours("PH off", country=country)
    except UnknownCountryError:
        return False
    return country is not None


@lru_cache(maxsize=4096)
def _parsed(hours: str, country: str | None, zone: str | None, position: tuple[float, float] | None) -> OpeningHours:
    return OpeningHours(
        hours,
        timezone=ZoneInfo(zone) if zone else None,
        country=country if knows_holidays(country) else None,
        coords=position,
        auto_country=False,
    )


def _intervals(parsed: OpeningHours, first: datetime, last: datetime) -> list[tuple[datetime, datetime, State, str]]:
    """The library panics where the sun and an offset take a span past 48:00. Such hours are unknown."""
    try:
        return [(start, end or last, state, comment) for start, end, state, comment in parsed.intervals(first, last)]
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # It cannot be imported.
            raise
        return [(first, last, State.UNKNOWN, "")]


def _last_entry(comment: str, opens: int, closes: int) -> int:
    """One comment serves all the spans of a split day, so a time counts only in the span that holds it."""
    clocks = [int(hour) * 60 + int(minute) for hour, minute in _LAST_ENTRY.findall(comment)]
    earliest = opens if closes - opens <= DAY_MINUTES else max(opens, 0)
    moments = (clock + days * DAY_MINUTES for clock in clocks for days in (-1, 0, 1))
    return min((moment for moment in moments if earliest <= moment <= closes), default=closes)
