"""Distances, and the offset coordinate systems of Chinese maps."""

import math
from typing import Literal

import numpy as np

from sightgraph.core.arrays import Floats

Crs = Literal["wgs84", "gcj02", "bd09"]

EARTH_RADIUS_KM = 6371.0088
# GCJ-02 is defined on the Krasovsky ellipsoid.
_AXIS_M = 6378245.0
_ECCENTRICITY_SQUARED = 0.006693421622965943
# Longitude,latitude around mainland China, Hong Kong and Macau: a sketch, which may be some tens of km out.
_OUTLINE = """
73.4,39.4 73.9,40.1 74.8,40.6 76.3,40.6 76.8,41.1 78.3,41.5 80.1,42.2 80.6,43.2 80.3,44.2 79.8,45 82.3,45.4 82.9,47.3
85.4,47.2 85.7,48.5 86.8,49.2 87.9,49.3 88.2,48.6 90.2,47.9 91.1,46.6 91,45.3 93.6,45.1 95.5,44.3 96.5,42.9 100.9,42.8
105,41.8 107.5,42.6 110.3,42.9 111.8,43.7 111.3,44.4 111.9,45.2 113.6,44.9 115.7,45.6 116.7,46.5 119.6,46.8 118.4,47.8
115.5,47.6 115.4,48.2 116.6,49.95 117.9,49.65 119.1,50.2 120.5,52 119.9,52.7 120.9,53.4 123.5,53.7 125.8,53.2
126.9,51.4 127.3,50.35 127.62,50.22 127.7,49.8 129.5,49.5 130.8,48.9 131.1,47.8 132.5,47.85 134.3,48.5 134.8,48.4
134.8,47.6 134,46.2 133.1,45 131.9,45.1 131.3,44.7 131.35,43.4 131.1,42.8 130.65,42.35 129.95,42.85 129.7,42.35
128.2,41.3 126.9,41.7 126.2,41.05 124.45,40.08 124.2,39.7 123.5,37 123.5,30 120.8,26 118.2,23.2 112,17.5 108.3,17.8
108,21.5 106.7,21.95 106.6,22.8 105.3,23.2 103.95,22.47 102.4,22.6 101.8,22.3 101.85,21.1 101.1,21.4 100.1,21.4
99.9,22 99.1,22.1 99.3,22.9 98.8,23.2 98.6,24 97.5,23.8 97.5,24.8 98.5,26 98.1,27.7 97.4,28.2 96,29 92,27.7 89.6,28.1
89,27.2 88.7,28 86,27.85 85.2,28.3 84,29.1 81.1,30 78.7,31.2 78.3,32.6 79,33.1 77.8,35.4 76,35.8 74.4,37 74.7,38.4
73.7,38.6
"""
_CORNERS = np.array([corner.split(",") for corner in _OUTLINE.split()], float)
_EDGES = np.hstack([_CORNERS, np.roll(_CORNERS, 1, axis=0)]).tolist()


def haversine_km(origin: tuple[float, float], coords: Floats) -> Floats:
    """Great-circle distance from (latitude, longitude) to each row of (n, 2); NaN where unknown."""
    start, ends = np.radians(origin), np.radians(coords)
    half = np.sin((ends - start) / 2) ** 2
    chord = half[:, 0] + np.cos(start[0]) * np.cos(ends[:, 0]) * half[:, 1]
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(chord, 1))))


def in_space(coords: Floats) -> Floats:
    """(n, 3) points in km, whose straight distances are those on the ground, up to the size of a country."""
    north, east = np.radians(coords.T)
    flat = np.cos(north)
    return np.asarray(EARTH_RADIUS_KM * np.column_stack([flat * np.cos(east), flat * np.sin(east), np.sin(north)]))


def to_wgs84(latitude: float, longitude: float, crs: Crs) -> tuple[float, float]:
    """Undo a Chinese map's offset, to within a metre. Such maps leave places abroad unshifted."""
    if crs == "wgs84" or not _is_shifted(latitude, longitude):
        return latitude, longitude
    if crs == "bd09":
        latitude, longitude = _bd09_to_gcj02(latitude, longitude)
    # The offset changes slowly with position, so a few fixed-point steps invert it.
    point = latitude, longitude
    for _ in range(4):
        north, east = _gcj02_offset(*point)
        point = latitude - north, longitude - east
    return round(point[0], 7), round(point[1], 7)


def _is_shifted(latitude: float, longitude: float) -> bool:
    """Inside the outline, a line going east crosses it an odd number of times."""
    crossings = (x + (latitude - y) * (u - x) / (v - y) for x, y, u, v in _EDGES if (y > latitude) != (v > latitude))
    return sum(longitude < crossing for crossing in crossings) % 2 == 1


def _bd09_to_gcj02(latitude: float, longitude: float) -> tuple[float, float]:
    x, y, turn = longitude - 0.0065, latitude - 0.006, math.pi * 3000 / 180
    radius = math.hypot(x, y) - 2e-5 * math.sin(y * turn)
    angle = math.atan2(y, x) - 3e-6 * math.cos(x * turn)
    return radius * math.sin(angle), radius * math.cos(angle)


def _gcj02_offset(latitude: float, longitude: float) -> tuple[float, float]:
    """Degrees north and east that GCJ-02 adds: a polynomial and some waves, in metres on the ellipsoid."""

    def waves(value: float, *terms: tuple[float, float]) -> float:
        return sum(height * math.sin(math.pi * value * rate) for height, rate in terms) * 2 / 3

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
