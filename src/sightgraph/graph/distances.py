"""The distance from a point to every attraction."""

import numpy as np

from sightgraph.core.arrays import Floats
from sightgraph.core.geo import EARTH_RADIUS_KM, in_space
from sightgraph.graph.graph import Graph, per_outline


def distances_km(graph: Graph, origin: tuple[float, float]) -> Floats:
    """On the great circle; NaN where unknown. From the chords, which need no sine for each attraction."""
    offsets = _points(graph) - in_space(np.array([origin], float)).T
    chords = np.sqrt(np.einsum("ij,ij->j", offsets, offsets))
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chords / (2 * EARTH_RADIUS_KM), 1)))


@per_outline
def _points(graph: Graph) -> Floats:
    return np.ascontiguousarray(in_space(graph.coords).T)
