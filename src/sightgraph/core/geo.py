"""Distances, and the offset coordinate systems of Chinese maps."""

import math
from collections.abc import Sequence

import numpy as np

from sightgraph.core.arrays import Floats
from sightgraph.core.requests.imports import Crs
from sightgraph.core.zones import country_at

EARTH_RADIUS_KM = 6371.0088
KM_PER_DEGREE = math.radians(EARTH_RADIUS_KM)
# GCJ-02 is defined on the Krasovsky ellipsoid.
_AXIS_M = 6378245.0
_ECCENTRICITY_SQUARED = 0.006693421622965943


def haversine_km(origin: tuple[float, float], coords: Floats) -> Floats:
    """Great-circle distance from (latitude, longitude) to each row of (n, 2); NaN where unknown."""
    start, ends = np.radians(origin), np.radians(coords)
    half = np.sin((ends - start) / 2) ** 2
    chord = half[:, 0] + np.cos(start[0]) * np.cos(ends[:, 0]) * half[:, 1]
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(chord, 1))))


def flat_km(one: Sequence[float], other: Sequence[float]) -> float:
    """Between two positions on a flat map: good within a region, and much quicker than the great circle."""
    across = math.remainder(one[1] - other[1], 360) * math.cos(math.radians(one[0] + other[0]) / 2)
    return KM_PER_DEGREE * math.hypot(one[0] - other[0], across)


def in_space(coords: Floats) -> Floats:
    """(n, 3) points in km, whose straight distances are those on the ground, up to the size of a country."""
    north, east = np.radians(coords.T)
    flat = np.cos(north)
    return np.asarray(EARTH_RADIUS_KM * np.column_stack([flat * np.cos(east), flat * np.sin(east), np.sin(north)]))


def to_wgs84(latitude: float, longitude: float, crs: Crs) -> tuple[float, float]:
    """Undo a Chinese map's offset, to within a metre. Such maps leave places abroad unshifted."""
    if crs == "wgs84":
        return latitude, longitude
    point = _unshifted(latitude, longitude, crs)
    # The offset may have carried a place at the border across it.
    return point if _is_shifted(*point) or _is_shifted(latitude, longitude) else (latitude, longitude)


def _unshifted(latitude: float, longitude: float, crs: Crs) -> tuple[float, float]:
    if crs == "bd09":
        latitude, longitude = _bd09_to_gcj02(latitude, longitude)
    # The offset changes slowly with position, so a few fixed-point steps invert it.
    point = latitude, longitude
    for _ in range(4):
        north, east = _gcj02_offset(*point)
        point = latitude - north, longitude - east
    return round(point[0], 7), round(point[1], 7)


def _is_shifted(latitude: float, longitude: float) -> bool:
    """Whether Chinese maps shift the position: in mainland China, Hong Kong, Macao and the seas off them."""
    if not (3 < latitude < 54 and 73 < longitude < 136):
        return False
    country = country_at(latitude, longitude)
    return country in ("CN", "HK", "MO") or (country is None and latitude > 15 and 107 < longitude < 124)


def _bd09_to_gcj02(latitude: float, longitude: float) -> tuple[float, float]:
    x, y, turn = longitude - 0.0065, latitude - 0.006, math.pi * 3000 / 180
    radius = math.hypot(x, y) - 2e-5 * math.sin(y * turn)
    angle = math.atan2(y, x) - 3e-6 * math.cos(x * turn)
    return radius * math.sin(angle), radius * math.cos(angle)


def _gcj02_offset(latitude: float, longitude: float) -> tuple[float, float]:
    """Degrees north and east that GCJ-02 adds: a polynomial and some waves, in metres on the ellipsoid."""

    def waves(value: float, *terms: tuple[float, float]) -> float:
        return sum([height * math.sin(math.pi * value * rate) for height, rate in terms]) * 2 / 3

    x, y = longitude - 105, latitude - 35
    shared = 0.1 * x * y + waves(x, (20, 6), (20, 2))
    north = -100 + 2 * x + 3 * y + 0.2 * y * y + 0.2 * math.sqrt(abs(x)) + shared
    north += waves(y, (20, 1), (40, 1 / 3), (160, 1 / 12), (320, 1 / 30))
    east = 300 + x + 2 * y + 0.1 * x * x + 0.1 * math.sqrt(abs(x)) + shared
    east += waves(x, (20, 1), (40, 1 / 3), (150, 1 / 12), (300, 1 / 30))
    squash = 1 - _ECCENTRICITY_SQUARED * math.sin(math.radians(latitude)) ** 2
    meridian_m = _AXIS_M * (1 - _ECCENTRICITY_SQUARED) / squash**1.5
    parallel_m = _AXIS_M / math.sqrt(squash) * math.cos(math.radians(latitude))
    return math.degrees(north / meridian_m), math.degrees(east / parallel_m)
