"""The rules that hours consist of, and the dates that each selects. A match is None where it cannot be told."""

from calendar import monthrange
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum
from functools import cached_property, lru_cache
from typing import NamedTuple

from sightgraph.core.hours.public_holidays import is_holiday

LAST_YEAR = 9000
"""The end of a range of years that has none."""


class State(Enum):
    CLOSED, UNKNOWN, OPEN = range(3)


class Steps(NamedTuple):
    """Years, or ISO weeks, which may run through the new year."""

    first: int
    last: int
    step: int = 1

    def holds(self, number: int) -> bool:
        if self.last < self.first:
            return not self.last < number < self.first
        return self.first <= number <= self.last and (number - self.first) % self.step == 0


class NthWeekday(NamedTuple):
    """Such as the first Monday of a month, or its last if `nth` is -1, and then `offset` days on."""

    weekday: int
    nth: int
    offset: int = 0

    def matches(self, day: date) -> bool:
        day -= timedelta(self.offset)
        from_end = (day.day - monthrange(day.year, day.month)[1] - 1) // 7
        return day.weekday() == self.weekday and self.nth in ((day.day + 6) // 7, from_end)


class YearDay(NamedTuple):
    """A day of every year, or of one. Month 0 is Easter, and day 0 the last of the month.

    With a `weekday`, the day counts those weekdays, backwards if negative.
    """

    year: int
    month: int
    day: int
    weekday: int | None = None
    offset: int = 0

    @property
    def moves(self) -> bool:
        return not self.month or self.weekday is not None

    def within(self, year: int) -> date:
        """A day that the month lacks runs on into the next."""
        if not self.month:
            from dateutil.easter import easter

            return easter(year) + timedelta(self.offset)
        first, length = monthrange(year, self.month)
        number = self.day or length
        if self.weekday is not None:
            numbers = range((self.weekday - first) % 7 + 1, length + 1, 7)
            number = numbers[0] + 7 * (self.day - 1) if self.day > 0 else numbers[-1] + 7 * (self.day + 1)
        return date(year, self.month, 1) + timedelta(number - 1 + self.offset)

    def missing_days(self, year: int) -> int:
        """By how many days it lies past the end of its month, as 30 February does."""
        return max(0, self.day - monthrange(year, self.month)[1]) if self.month else 0


class Dates(NamedTuple):
    first: YearDay
    last: YearDay

    def matches(self, day: date) -> bool | None:
        years = [self.first.year] if self.first.year else [day.year, day.year - 1, day.year + 1]
        if self._may_turn_round():
            return None
        for year in years:
            start, end, sure_start, sure_end = _ends(self, year)
            if start <= day <= end:
                return sure_start <= day <= sure_end or None
        return False

    def _may_turn_round(self) -> bool:
        """Like "Apr 01-easter", which is a few days in one year and all but a few in another."""
        if not (self.first.moves or self.last.moves):
            return False
        return len({self.last.within(year) < self.first.within(year) for year in range(2008, 2020)}) > 1

    def days(self) -> int:
        start, end, *_ = _ends(self, self.first.year or 2000)
        return (end - start).days + 1


@lru_cache(maxsize=1 << 14)
def _ends(dates: Dates, year: int) -> tuple[date, date, date, date]:
    """The widest and the narrowest reading of the range that begins in a year."""
    first, last = dates
    start = first.within(year)
    last_year = last.year or year + (last.within(year) < start)
    end = last.within(last_year)
    early = timedelta(max(0, first.missing_days(year) - 1))
    # The reference ends a range before Easter Sunday.
    late = timedelta(last.missing_days(last_year) + (not last.month and first != last))
    return start - early, end, start, end - late


class Holiday(NamedTuple):
    """Public or school holidays, `offset` days on. No calendar of school holidays is known."""

    is_public: bool
    offset: int = 0

    def matches(self, day: date, area: str | None) -> bool | None:
        return is_holiday(day - timedelta(self.offset), area) if self.is_public else None


class Time(NamedTuple):
    """Minutes after midnight, or after an event of the sun."""

    minutes: int
    event: str = ""


class Times(NamedTuple):
    """With `open_end`, the place may stay open after `end`. With `intermittent`, it opens only now and then."""

    start: Time
    end: Time | None
    open_end: bool = False
    intermittent: bool = False


@dataclass(frozen=True)
class Rule:
    """`separator` comes before the rule: `;` for a normal one, `,` for an additional one and `||` for a fallback.

    With `only_holidays`, a day must be both one of the weekdays and one of the holidays, and otherwise either.
    """

    separator: str = ";"
    years: tuple[Steps, ...] = ()
    dates: tuple[Dates, ...] = ()
    weeks: tuple[Steps, ...] = ()
    weekdays: frozenset[int] = frozenset()
    nth_weekdays: tuple[NthWeekday, ...] = ()
    holidays: tuple[Holiday, ...] = ()
    only_holidays: bool = False
    times: tuple[Times, ...] = ()
    state: State = State.OPEN
    comment: str = ""

    @cached_property
    def selects_days(self) -> bool:
        return bool(self.years or self.dates or self.weeks or self.weekdays or self.nth_weekdays or self.holidays)

    def in_period(self, day: date) -> bool | None:
        """Whether its years and dates hold the day."""
        if self.years and not any(years.holds(day.year) for years in self.years):
            # "2026 Nov-Feb" may be meant to run on into 2027.
            runs_on = any(
                dates.last.month < dates.first.month and day.month <= dates.last.month for dates in self.dates
            )
            return None if runs_on and any(years.holds(day.year - 1) for years in self.years) else False
        return _any(dates.matches(day) for dates in self.dates) if self.dates else True

    def matches(self, day: date, weekday: int, area: str | None) -> bool | None:
        """`weekday` is the one whose hours the day keeps."""
        on_day: bool | None = True
        if self.weekdays or self.nth_weekdays:
            on_day = weekday in self.weekdays or any(each.matches(day) for each in self.nth_weekdays)
        if self.holidays and on_day == self.only_holidays:
            on_day = _any(holiday.matches(day, area) for holiday in self.holidays)
        if on_day is False or (self.weeks and not any(weeks.holds(day.isocalendar().week) for weeks in self.weeks)):
            return False
        in_period = self.in_period(day)
        return on_day if in_period else in_period

    @cached_property
    def last_day(self) -> date | None:
        """None if it comes again every year."""
        ends = []
        if self.years:
            year = max(years.last for years in self.years)
            ends.append(max((_ends(dates, year)[1] for dates in self.dates), default=date(year, 12, 31)))
        if self.dates and all(dates.first.year for dates in self.dates):
            ends.append(max(_ends(dates, dates.first.year)[1] for dates in self.dates))
        return min((end for end in ends if end.year < LAST_YEAR), default=None)


def last_open_day(rules: Iterable[Rule]) -> date | None:
    """None unless all the rules that open are for dates of given years."""
    ends = [rule.last_day for rule in rules if rule.state is not State.CLOSED]
    return None if None in ends else max(filter(None, ends), default=None)


def _any(matches: Iterable[bool | None]) -> bool | None:
    found = set(matches)
    return True if True in found else None if None in found else False
