"""The state of a place through one date.

Whatever is in doubt, such as a school holiday or the time of sunset, is read each possible way. The state is known
where all the readings agree.
"""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise, product
from typing import NamedTuple

from sightgraph.core.hours.clock import DAY_MINUTES
from sightgraph.core.hours.public_holidays import is_weekend_workday
from sightgraph.core.hours.rules import Rule, State, Time, Times, last_open_day
from sightgraph.core.hours.sun import Daylight

_MOST_DOUBTS = 6
_SUN_ERROR_MINUTES = 3
_WORKDAYS, _WEEKEND, _WEDNESDAY = frozenset(range(5)), frozenset({5, 6}), 2
_ONE_DAY = timedelta(days=1)


class Stretch(NamedTuple):
    """In minutes from midnight."""

    start: int
    end: int
    state: State
    comment: str = ""


class _Layer(NamedTuple):
    """`is_disputed`: some would let this fallback prevail over earlier rules."""

    stretch: Stretch
    is_fallback: bool
    is_disputed: bool


UNKNOWN_DAY = [Stretch(0, DAY_MINUTES, State.UNKNOWN)]


def stretches_on(
    rules: Sequence[Rule], day: date, area: str | None, daylights: Sequence[Daylight | None]
) -> list[Stretch]:
    """They cover the day, in order. `daylights` are the possible times of the sun, if the rules need them."""
    readings = []
    for daylight, weekday in product(daylights, _weekdays(rules, day, area)):
        parts = [_parts(rule, daylight) for rule in rules]
        if any(part.start < 0 or part.end > 2 * DAY_MINUTES for each in parts for part in each):
            return UNKNOWN_DAY
        eve = day - _ONE_DAY
        today = [rule.matches(day, weekday, area) for rule in rules]
        last_night = [
            any(part.end > DAY_MINUTES for part in each) and rule.matches(eve, eve.weekday(), area)
            for rule, each in zip(rules, parts, strict=True)
        ]
        if (today + last_night).count(None) > _MOST_DOUBTS:
            return UNKNOWN_DAY
        is_stated = _is_stated(rules, day, today)
        for matches in product(*((False, True) if each is None else (each,) for each in today + last_night)):
            readings.append(_applied(rules, parts, matches[: len(rules)], matches[len(rules) :], is_stated))
    return _agreed(readings) if readings else UNKNOWN_DAY


def _weekdays(rules: Sequence[Rule], day: date, area: str | None) -> list[int]:
    """A place that tells workdays from weekends may keep a workday's hours on a weekend day that is worked."""
    follows_work = area and any(rule.weekdays in (_WORKDAYS, _WEEKEND) for rule in rules)
    return [day.weekday(), _WEDNESDAY] if follows_work and is_weekend_workday(day, area) else [day.weekday()]


def _is_stated(rules: Sequence[Rule], day: date, matches: Sequence[bool | None]) -> bool:
    """Whether the day is in a period for which hours are given, or after the last. If so, other times are closed."""
    if (last := last_open_day(rules)) and last < day:
        return True
    for rule, matched in zip(rules, matches, strict=True):
        if rule.state is State.CLOSED:
            continue
        # Weekdays beside a few dates are those of the year in which they were written down.
        is_brief = rule.dates and all(dates.days() < 7 for dates in rule.dates)
        is_exception = is_brief or (rule.only_holidays and len(rules) > 1)
        if matched or (not is_exception and rule.in_period(day)):
            return True
    return False


def _parts(rule: Rule, daylight: Daylight | None) -> list[Stretch]:
    """What the rule says of a day that it selects, and of the night after."""
    if not rule.times:
        return [Stretch(0, DAY_MINUTES, rule.state, rule.comment)]
    return [part for times in rule.times for part in _timed_parts(times, rule, daylight)]


def _timed_parts(times: Times, rule: Rule, daylight: Daylight | None) -> Iterator[Stretch]:
    def minutes(time: Time) -> int:
        return time.minutes + (int(getattr(daylight, time.event)) if time.event else 0)

    start = end = minutes(times.start)
    if times.end:
        end = minutes(times.end)
        state = State.UNKNOWN if times.intermittent else rule.state
        # "17:00-sunset" in winter is no time at all to its writer, and nearly a whole day to the reference.
        is_void = bool(times.start.event or times.end.event) and -_SUN_ERROR_MINUTES <= start - end < DAY_MINUTES // 4
        end += DAY_MINUTES * (is_void or end <= start)
        state = State.UNKNOWN if is_void else state
        yield Stretch(start, end, state, rule.comment)
    if times.open_end:
        state = State.CLOSED if rule.state is State.CLOSED else State.UNKNOWN
        yield Stretch(end, min(_guessed_end(end), 2 * DAY_MINUTES), state, rule.comment)


def _guessed_end(start: int) -> int:
    """How long an open end may last, as the reference documents it."""
    return DAY_MINUTES if start < 17 * 60 else start + (10 if start < 22 * 60 else 8) * 60


def _applied(
    rules: Sequence[Rule], parts: list[list[Stretch]], today: Sequence[bool], last_night: Sequence[bool], stated: bool
) -> list[Stretch]:
    """One reading of the day."""
    layers: list[_Layer] = []
    is_fallback = False
    for at, rule in enumerate(rules):
        is_fallback = rule.separator == "||" or (is_fallback and rule.separator == ",")
        # The syntax and its reference part ways over a fallback's additional rules, its open ends and its nights.
        is_disputed = is_fallback and (rule.separator == "," or any(times.open_end for times in rule.times))
        if today[at]:
            if _replaces(rule, rules[at - 1] if at else None):
                layers = []
            layers += [_Layer(part, is_fallback, is_disputed) for part in parts[at]]
        if last_night[at]:
            night = (part._replace(start=part.start - DAY_MINUTES, end=part.end - DAY_MINUTES) for part in parts[at])
            layers += [_Layer(part, is_fallback, is_fallback) for part in night]
    unsaid = Stretch(0, DAY_MINUTES, State.CLOSED if stated else State.UNKNOWN)
    return [
        Stretch(start, end, *(_top(layers, start) or unsaid)[2:])
        for start, end in _pieces([layer.stretch for layer in layers])
    ]


def _top(layers: list[_Layer], minute: int) -> Stretch | None:
    """The last that holds the minute. A fallback counts only where the place would else be closed."""
    top = None
    for stretch, is_fallback, is_disputed in layers:
        if stretch.start <= minute < stretch.end:
            if not is_fallback or top is None or top.state is State.CLOSED:
                top = stretch
            elif is_disputed and stretch.state is not top.state:
                top = top._replace(state=State.UNKNOWN)
    return top


def _replaces(rule: Rule, previous: Rule | None) -> bool:
    """Whether a rule cancels what earlier ones say of its days. A closure takes away only its own times."""
    if rule.separator != ";" or rule.state is State.CLOSED:
        return False
    return rule.selects_days or (rule.state is State.OPEN and previous is not None and not previous.selects_days)


def _pieces(stretches: list[Stretch]) -> Iterator[tuple[int, int]]:
    """The day, cut wherever one of the stretches begins or ends."""
    edges = {edge for stretch in stretches for edge in stretch[:2] if 0 < edge < DAY_MINUTES}
    return pairwise([0, *sorted(edges), DAY_MINUTES])


def _agreed(readings: list[list[Stretch]]) -> list[Stretch]:
    if len(readings) == 1:
        return readings[0]
    stretches = [stretch for reading in readings for stretch in reading]
    agreed = []
    for start, end in _pieces(stretches):
        here = [stretch for stretch in stretches if stretch.start <= start < stretch.end]
        state = here[0].state if all(each.state is here[0].state for each in here) else State.UNKNOWN
        agreed.append(
            Stretch(start, end, state, ", ".join(dict.fromkeys(filter(None, (each.comment for each in here)))))
        )
    return agreed
