"""GeoJSON features as rows: their properties, and one point for each shape."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from sightgraph.core.arrays import Floats

GEOMETRY = "geometry"
"""The heading of the column that holds a feature's point."""

# Beyond any projection's metres. NaN fails the comparison too.
_FARTHEST = 1e9
# How many lists lie between each type's coordinates and its lines of points.
_DEPTHS = {"Point": -1, "MultiPoint": 0, "LineString": 0, "MultiLineString": 1, "Polygon": 1, "MultiPolygon": 2}


def feature_row(feature: Mapping[str, Any]) -> dict[str, Any]:
    properties = feature.get("properties")
    row = dict(properties) if isinstance(properties, Mapping) else {}
    # Often just a row number, so it yields to an id among the properties.
    if feature.get("id") not in (None, row.get("id"), row.get("@id")):
        row["feature id"] = feature["id"]
    return row | {GEOMETRY: feature[GEOMETRY]}


def is_geometry(value: Mapping[str, Any]) -> bool:
    kind = str(value.get("type"))
    return (kind in _DEPTHS and "coordinates" in value) or kind == "GeometryCollection"


def point_text(geometry: Mapping[str, Any]) -> str:
    """The point, or the shape's centroid, as well-known text. A malformed shape is given as it is."""
    try:
        parts = list(_parts(geometry))
        if not parts:
            return ""
        # Areas outweigh lines, and lines points.
        top = max(dimension for dimension, _, _ in parts)
        weights, centres = zip(*((size, centre) for dimension, size, centre in parts if dimension == top), strict=True)
        x, y = centres[0] if len(centres) == 1 else np.average(centres, axis=0, weights=weights)
    except (TypeError, ValueError, LookupError, ZeroDivisionError):
        return str(geometry)
    if top:
        x, y = round(x, 7), round(y, 7)
    return f"POINT ({np.format_float_positional(x, trim='0')} {np.format_float_positional(y, trim='0')})"


def _parts(geometry: Mapping[str, Any]) -> Iterator[tuple[int, float, Floats]]:
    """(dimension, size, centre) of each point, line and ring. A hole's size is below 0."""
    kind = geometry["type"]
    if kind == "GeometryCollection":
        for each in geometry["geometries"]:
            yield from _parts(each)
        return
    if not (shapes := geometry["coordinates"]):
        return
    for _ in range(2 - _DEPTHS[kind]):
        shapes = [shapes]
    for shape in shapes:
        for at, line in enumerate(shape):
            points = np.array([(float(point[0]), float(point[1])) for point in line])
            if not (np.abs(points) < _FARTHEST).all():
                raise ValueError(kind)
            if kind.endswith("Point"):
                yield from ((0, 1.0, point) for point in points)
                continue
            # A shape across the date line has no middle in plain degrees.
            if 180 < np.ptp(points[:, 0]) <= 360 and np.abs(points).max() <= 180:
                raise ValueError(kind)
            if kind.endswith("Polygon") and (ring := _ring(points)):
                yield 2, -ring[0] if at else ring[0], ring[1]
            elif (lengths := np.hypot(*np.diff(points, axis=0).T)).any():
                yield 1, lengths.sum(), np.average((points[1:] + points[:-1]) / 2, axis=0, weights=lengths)
            else:
                yield 0, 1.0, points[0]


def _ring(points: Floats) -> tuple[float, Floats] | None:
    """Area and centroid by the shoelace formula, measured from the first corner so that small rings keep digits."""
    here = points - points[0]
    following = np.roll(here, -1, axis=0)
    crosses = here[:, 0] * following[:, 1] - following[:, 0] * here[:, 1]
    if not (twice_area := float(crosses.sum())):
        return None
    return abs(twice_area) / 2, points[0] + crosses @ (here + following) / (3 * twice_area)
