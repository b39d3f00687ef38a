"""Text in OSM syntax into rules; see https://wiki.openstreetmap.org/wiki/Key:opening_hours/specification."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from sightgraph.core.hours.clock import DAY_MINUTES, MONTHS, WEEKDAYS
from sightgraph.core.hours.rules import LAST_YEAR, Dates, Holiday, NthWeekday, Rule, State, Steps, Time, Times, YearDay

T = TypeVar("T")

_WEEKDAY, _MONTH, _EVENT = "|".join(WEEKDAYS), "|".join(MONTHS), "dawn|sunrise|sunset|dusk"
_YEAR = r"(?:19|[2-8][0-9])[0-9]{2}(?![0-9])"
_CLOCK = r"([0-9]{1,2}):([0-5][0-9])"
# A number that begins no time. In "Dec 25:10:00" the first colon ends the date.
_NUMBER = r"[0-9]{1,2}(?![0-9]|:[0-9]{2}(?!:))"
_DATE_AHEAD = rf"(?:{_YEAR} ?)?(?:{_MONTH}|easter)"
# A year belongs to the date after it, but not to bare months: "2027 Jan,Jul" is both months of 2027.
_YEARS_AHEAD = rf"{_YEAR}(?! ?(?:easter|(?:{_MONTH}) ?(?:{_NUMBER}|[-,] ?(?:(?:{_MONTH}),? ?)?{_YEAR})))"
_TIME_AHEAD = rf"[0-9]{{1,2}}:|\(|{_EVENT}"
_STATES = {"open": State.OPEN, "unknown": State.UNKNOWN, "closed": State.CLOSED, "off": State.CLOSED}
_ALL_DAY = Times(Time(0), Time(DAY_MINUTES))
_LONGEST_OFFSET_DAYS, _LONGEST_SUN_OFFSET_MINUTES = 300, 600


class _InvalidError(Exception):
    """The text is not in the syntax."""


def is_osm(hours: str) -> bool:
    return hours.isprintable() and rules_of(hours) is not None


@lru_cache(maxsize=8192)
def rules_of(hours: str) -> tuple[Rule, ...] | None:
    """None if the text is not in the syntax."""
    try:
        return _Reader(hours.strip()).rules()
    except _InvalidError:
        return None


@lru_cache(maxsize=128)
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(f" *(?:{source})")


class _Reader:
    """Recursive descent, with a method for each part of a rule."""

    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    def rules(self) -> tuple[Rule, ...]:
        rules = [self._rule(";")]
        while self._at < len(self._text):
            rules.append(self._rule(self._need(r"(;|,|\|\|)")[1]))
        return tuple(rules)

    def _sees(self, pattern: str) -> bool:
        return bool(_pattern(pattern).match(self._text, self._at))

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := _pattern(pattern).match(self._text, self._at):
            self._at = found.end()
        return found

    def _need(self, pattern: str) -> re.Match[str]:
        if not (found := self._take(pattern)):
            raise _InvalidError
        return found

    def _list(self, ahead: str, read: Callable[[], T]) -> tuple[T, ...]:
        """A comma before anything else begins an additional rule."""
        items = [read()] if self._sees(ahead) else []
        while items and self._take(f", *(?={ahead})"):
            items.append(read())
        return tuple(items)

    def _rule(self, separator: str) -> Rule:
        start = self._at
        # A period in words, as in '"in summer":Mo 10:00-12:00', may hold any day.
        period = self._take(r'"([^"]+)" ?:')
        rule = Rule(separator, times=(_ALL_DAY,)) if self._take("24/7") else self._selectors(separator)
        state, comment = self._take(f"({'|'.join(_STATES)})"), self._take(r'"([^"]+)"') or period
        if self._at == start:
            raise _InvalidError
        stated = _STATES[state[1]] if state and not period else State.UNKNOWN if comment else State.OPEN
        return replace(rule, state=stated, comment=comment[1] if comment else "")

    def _selectors(self, separator: str) -> Rule:
        years = self._list(_YEAR, lambda: self._steps(_YEAR, LAST_YEAR)) if self._sees(_YEARS_AHEAD) else ()
        dates = self._list(_DATE_AHEAD, self._dates)
        weeks = self._list(_NUMBER, lambda: self._steps(_NUMBER, 53)) if self._take(f"week(?= ?{_NUMBER})") else ()
        if years or dates or weeks:
            self._take(":")
        first, second = (self._list(f"{_WEEKDAY}|[PS]H", self._days) for _ in range(2))
        kinds = [{isinstance(day, Holiday) for days in each for day in days} for each in (first, second)]
        if second and not (kinds == [{True}, {False}] or (kinds == [{False}, {True}] and len(second) == 1)):
            raise _InvalidError
        days = [day for each in first + second for day in each]
        if days:
            self._take(":")
        return Rule(
            separator,
            years,
            dates,
            weeks,
            weekdays=frozenset(day for day in days if isinstance(day, int)),
            nth_weekdays=tuple(day for day in days if isinstance(day, NthWeekday)),
            holidays=tuple(day for day in days if isinstance(day, Holiday)),
            only_holidays=bool(second) or kinds[0] == {True},
            times=self._list(_TIME_AHEAD, self._times),
        )

    def _steps(self, number: str, most: int) -> Steps:
        found = self._need(rf"({number})(?: ?- ?({number})(?:/([1-9][0-9]?))?|(\+))?")
        steps = Steps(int(found[1]), most if found[4] else int(found[2] or found[1]), int(found[3] or 1))
        may_wrap = number == _NUMBER and not found[3]
        if not 0 < min(steps[:2]) <= max(steps[:2]) <= most or (steps.last < steps.first and not may_wrap):
            raise _InvalidError
        return steps

    def _dates(self) -> Dates:
        first = self._year_day(ends_days=False)
        if (first.day or not first.month) and self._take(r"\+"):
            return Dates(first, YearDay(first.year and LAST_YEAR, 12, 31))
        if first.day and first.weekday is None and (day := self._take(f"- ?({_NUMBER})(?! ?day)")):
            last = first._replace(day=int(day[1]))
            if not first.day <= last.day <= 31:
                raise _InvalidError
        else:
            last = (
                self._year_day(ends_days=bool(first.day or not first.month))
                if self._take(f"- ?(?={_DATE_AHEAD})")
                else first
            )
        if last.year and last.year < (first.year or LAST_YEAR):
            raise _InvalidError
        dates = Dates(first._replace(day=first.day or 1) if first.month else first, last)
        if dates.days() < 1:
            raise _InvalidError
        return dates

    def _year_day(self, *, ends_days: bool) -> YearDay:
        """`ends_days`: it ends a range that began with a day, and not with a month."""
        found = self._need(rf"({_YEAR})? ?(?:({_MONTH})|easter)")
        year = int(found[1] or 0)
        if not found[2]:
            return YearDay(year, 0, 0, offset=self._offset())
        month = MONTHS.index(found[2]) + 1
        # Alone, "May Su[1]" is a month and a weekday, which is the same.
        ahead = "" if ends_days else rf"(?=(?: ?[+-][0-9]+ days?)? ?- ?{_DATE_AHEAD})"
        if nth := self._take(rf"({_WEEKDAY})\[(-?[1-5])\]{ahead}"):
            return YearDay(year, month, int(nth[2]), WEEKDAYS.index(nth[1]), self._offset())
        if not (day := self._take(f"({_NUMBER})")):
            return YearDay(year, month, 0)
        if not 1 <= int(day[1]) <= 31:
            raise _InvalidError
        return YearDay(year, month, int(day[1]), offset=self._offset())

    def _offset(self) -> int:
        found = self._take(r"([+-]) ?([0-9]{1,3}) ?days?")
        if found and int(found[2]) > _LONGEST_OFFSET_DAYS:
            raise _InvalidError
        return int(found[1] + found[2]) if found else 0

    def _days(self) -> list[int | NthWeekday | Holiday]:
        if holiday := self._take("([PS])H"):
            return [Holiday(holiday[1] == "P", self._offset())]
        found = self._need(rf"({_WEEKDAY})(?: ?- ?({_WEEKDAY}))?")
        first, last = WEEKDAYS.index(found[1]), WEEKDAYS.index(found[2] or found[1])
        if found[2] or not self._take(r"\["):
            return [(first + step) % 7 for step in range((last - first) % 7 + 1)]
        numbers = [number for numbers in self._list("-?[1-5]", self._nths) for number in numbers]
        self._need(r"\]")
        offset = self._offset()
        # It is not settled what follows a fifth Monday in a month that has four.
        if not numbers or (offset and 5 in numbers):
            raise _InvalidError
        return [NthWeekday(first, number, offset) for number in numbers]

    def _nths(self) -> range:
        found = self._need("([1-5])-([1-5])|(-?[1-5])")
        return range(int(found[1] or found[3]), int(found[2] or found[3]) + 1)

    def _times(self) -> Times:
        start = self._time(DAY_MINUTES)
        if self._take(r"\+"):
            return Times(start, None, open_end=True)
        self._need("-")
        end = self._time(2 * DAY_MINUTES)
        return Times(start, end, bool(self._take(r"\+")), bool(self._take(r"/ ?[0-9]{1,2}(?::[0-9]{2})?")))

    def _time(self, latest: int) -> Time:
        if event := self._take(rf"({_EVENT})|\( ?({_EVENT}) ?([+-]) ?{_CLOCK} ?\)"):
            minutes = 0 if event[1] else 60 * int(event[4]) + int(event[5])
            if minutes >= _LONGEST_SUN_OFFSET_MINUTES:
                raise _InvalidError
            return Time(-minutes if event[3] == "-" else minutes, event[1] or event[2])
        clock = self._need(_CLOCK)
        if (minutes := 60 * int(clock[1]) + int(clock[2])) > latest:
            raise _InvalidError
        return Time(minutes)
