"""Which dates are public holidays, by the `holidays` package. An area is an ISO code, such as TH or DE-BY."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from sightgraph.core.names import fold

if TYPE_CHECKING:
    from holidays import HolidayBase

# China joins each holiday to a weekend by moving working days, and announces how a year at a time.
_MOVES_WORKDAYS = "CN"
_LONGEST_EXTENSION_DAYS = 5


class _Year(NamedTuple):
    holidays: set[date]
    doubtful: set[date]
    weekend_workdays: set[date]


def is_holiday(day: date, area: str | None) -> bool | None:
    """None where the calendar cannot tell."""
    year = _year(area, day.year)
    return None if day in year.doubtful else day in year.holidays


def is_weekend_workday(day: date, area: str | None) -> bool:
    """Whether a Saturday or Sunday is worked, to make up for a day off."""
    return day.weekday() >= 5 and day in _year(area, day.year).weekend_workdays


def first_day_of(holiday: str, country: str, year: int) -> date | None:
    """By part of its English name."""
    calendar = _calendar(country, year)
    return min(calendar.get_named(holiday), default=None) if calendar else None


def has_calendar(area: str | None) -> bool:
    return area is not None and _calendar(area) is not None


@cache
def holiday_area(country: str, province: str | None) -> str:
    """The country's code, with that of the province if it has holidays of its own."""
    calendar = _calendar(country) if province else None
    if calendar is None or province is None:
        return country
    codes = {code: code for code in calendar.subdivisions} | dict(calendar.subdivisions_aliases)
    return next((f"{country}-{code}" for name, code in codes.items() if fold(name) == fold(province)), country)


@lru_cache(maxsize=512)
def _year(area: str | None, year: int) -> _Year:
    calendar = _calendar(area, year) if area else None
    if calendar is None or not calendar.start_year <= year <= calendar.end_year:
        return _Year(set(), _common_holidays(year), set())
    holidays = set(calendar)
    # A feast that depends on sighting the moon may come a day earlier or later.
    doubtful = _around((day for day, name in calendar.items() if "estimated" in name.lower()), 1)
    if not calendar.subdiv:
        regional = (_calendar(f"{area}-{code}", year) or () for code in calendar.subdivisions)
        doubtful |= {day for days in regional for day in days} - holidays
    workdays = {day for day in calendar.weekend_workdays if day.year == year}
    if area == _MOVES_WORKDAYS:
        # The package leaves out the weekends within a break.
        weekends = {day for day in _around(holidays, 1) - workdays if day.weekday() >= 5}
        weekends |= {day for day in _around(weekends, 1) - workdays if day.weekday() >= 5}
        doubtful |= (weekends if workdays else _around(holidays, _LONGEST_EXTENSION_DAYS)) - holidays
    return _Year(holidays, doubtful, workdays)


def _calendar(area: str, year: int | None = None) -> "HolidayBase | None":
    from holidays import country_holidays

    country, _, province = area.partition("-")
    try:
        return country_holidays(country, subdiv=province or None, years=year, expand=False, language="en_US")
    except NotImplementedError:
        return None


def _common_holidays(year: int) -> set[date]:
    """Those of most countries."""
    from dateutil.easter import easter

    fixed = {date(year, month, day) for month, day in ((1, 1), (5, 1), (12, 25), (12, 26))}
    return fixed | {easter(year) + timedelta(days) for days in (-2, 0, 1)}


def _around(days: Iterable[date], reach: int) -> set[date]:
    return {day + timedelta(step) for day in days for step in range(-reach, reach + 1)}
