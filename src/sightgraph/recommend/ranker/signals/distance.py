"""How near a candidate is to the likes, and to the latest of them, from next door to across town."""

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.geo import in_space
from sightgraph.recommend.ranker.likes import Features, Likes, as_points

_SCALES_KM = 0.01, 0.1, 1.0
_KM = np.array(_SCALES_KM, np.float32)[:, None, None]
_NAMES = [f"distance/{name} {km} km" for name in ("all", "latest") for km in _SCALES_KM]
# What stands in where a position is unknown.
_TYPICAL_KM = 5.0


class Distance:
    def __init__(self, coords: Floats) -> None:
        self._points, self._known = as_points(in_space(coords)), ~np.isnan(coords[:, 0])

    def __call__(self, likes: Likes, candidates: Indices) -> Features:
        known = self._known[likes.visits.attractions].astype(np.float32)
        weights = [likes.visits.shares(known), likes.visits.shares(known * likes.emphasis)]
        sums, nearest = likes.closeness(weights, self._points, _SCALES_KM, candidates)
        measured = np.isfinite(nearest)
        values = np.log(np.where(measured, sums, _KM / _TYPICAL_KM) / _KM + 0.02)
        features = dict(zip(_NAMES, values.reshape(len(_NAMES), *candidates.shape), strict=True))
        features["distance/nearest"] = np.log(np.where(measured, nearest, _TYPICAL_KM).clip(0.02, 200))
        return features | {"distance/known": measured.astype(np.float32)}
