"""What opening hours in OpenStreetMap syntax mean."""

from datetime import datetime, timedelta
from functools import lru_cache

from opening_hours import OpeningHours, State

# An ordinary week, fixed so that the graph does not depend on the day it is built.
_WEEK = datetime(2025, 5, 12)


@lru_cache(maxsize=4096)
def opening_pattern(hours: str) -> str | None:
    """The coarse shape of the hours: always, daytime, evening, or day and evening."""
    parsed = OpeningHours(hours)

    def states(hour: int) -> list[bool]:
        moments = (_WEEK + timedelta(days=day, hours=hour, minutes=15) for day in range(7))
        return [parsed.state(moment)[0] == State.OPEN for moment in moments]

    if all(all(states(hour)) for hour in range(24)):
        return "always"
    by_day = any(any(states(hour)) for hour in range(6, 16))
    by_night = any(any(states(hour)) for hour in range(20, 24))
    if by_day:
        return "day and evening" if by_night else "daytime"
    return "evening" if by_night else None
