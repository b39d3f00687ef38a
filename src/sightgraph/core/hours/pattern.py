"""The coarse shape of opening hours, which attractions can have in common."""

import re
from datetime import date, timedelta
from functools import lru_cache

from sightgraph.core.hours.clock import WEEKDAYS
from sightgraph.core.hours.rules import State
from sightgraph.core.hours.schedule import Schedule

# Ordinary weeks, fixed so that the graph does not depend on the day it is built. A place that is shut in May is
# judged by the first of the others in which it opens.
_WEEKS = [date(2025, month, 12) for month in (5, 8, 1, 10, 3, 7, 6, 9, 4, 11, 12, 2)]
_DAYTIME, _EVENING = range(6, 16), range(20, 24)
_NAMES_WEEKDAY = re.compile("|".join(WEEKDAYS))


@lru_cache(maxsize=4096)
def opening_pattern(hours: str) -> str | None:
    """Always, daytime, evening, or day and evening."""
    for week in _WEEKS:
        if open_hours := _open_hours(Schedule(hours, None, None, None), week):
            break
    if len(open_hours) == 7 * 24:
        return "always"
    by_day = any(hour in _DAYTIME for hour in open_hours)
    by_night = any(hour in _EVENING for hour in open_hours)
    if by_day:
        return "day and evening" if by_night else "daytime"
    return "evening" if by_night else None


def _open_hours(schedule: Schedule, week: date) -> list[int]:
    """Each day's hours in which the place is certainly open at a quarter past."""
    # Most hours name no weekday, so that one day stands for all.
    step = 1 if _NAMES_WEEKDAY.search(schedule.hours) else 7
    return step * [
        hour
        for ahead in range(0, 7, step)
        for start, end, state, _ in schedule.stretches_on(week + timedelta(ahead))
        if state is State.OPEN
        for hour in range((start + 44) // 60, (end + 44) // 60)
    ]
