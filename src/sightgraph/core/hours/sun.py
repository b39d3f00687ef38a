"""The local times of dawn, sunrise, sunset and dusk."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from math import acos, asin, cos, degrees, radians, sin
from typing import NamedTuple
from zoneinfo import ZoneInfo

_J2000 = datetime(2000, 1, 1, 12, tzinfo=UTC)
_AXIAL_TILT = radians(23.4397)
# The altitude of the sun's centre, in degrees.
_HORIZON, _CIVIL_TWILIGHT = -0.833, -6.0


class Daylight(NamedTuple):
    """Minutes from local midnight."""

    dawn: int
    sunrise: int
    sunset: int
    dusk: int


# Where the position is unknown, a day is taken to lie between a temperate winter's and summer's.
_SHORT_DAY, _LONG_DAY = Daylight(450, 480, 960, 990), Daylight(240, 270, 1290, 1320)


@lru_cache(maxsize=4096)
def daylights(day: date, zone: str | None, position: tuple[float, float] | None) -> tuple[Daylight, ...]:
    """The day's times, or their extremes if the place is unknown. None at all in a polar day or night.

    By the sunrise equation with the low-precision solar position of Meeus, Astronomical Algorithms, ch. 25.
    """
    if not (zone and position):
        return _SHORT_DAY, _LONG_DAY
    clock_noon = datetime.combine(day, time(12), ZoneInfo(zone))
    latitude, east = radians(position[0]), position[1] / 360
    clock_days = (clock_noon - _J2000) / timedelta(days=1)
    mean_noon = round(clock_days + east) - east
    anomaly = radians(357.5291 + 0.98560028 * mean_noon)
    centre = 1.9148 * sin(anomaly) + 0.02 * sin(2 * anomaly)
    ecliptic_longitude = anomaly + radians(centre + 282.9372 + 0.0000471 * mean_noon)
    transit = mean_noon + 0.0053 * sin(anomaly) - 0.0069 * sin(2 * ecliptic_longitude)
    noon = 720 + 1440 * (transit - clock_days)
    declination = asin(sin(ecliptic_longitude) * sin(_AXIAL_TILT))
    cosines = [
        (sin(radians(altitude)) - sin(latitude) * sin(declination)) / (cos(latitude) * cos(declination))
        for altitude in (_HORIZON, _CIVIL_TWILIGHT)
    ]
    if max(map(abs, cosines)) > 1:
        return ()
    sunlit, light = (4 * degrees(acos(cosine)) for cosine in cosines)
    return (Daylight(*(round(noon + minutes) for minutes in (-light, -sunlit, sunlit, light))),)
