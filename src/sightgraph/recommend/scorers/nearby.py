"""The sum over the likes of 1 / (1 + (km / half_km)²), and 0 for an attraction without a position."""

from dataclasses import dataclass

import numpy as np

from sightgraph.core.arrays import Arrays, Floats, Indices
from sightgraph.core.checks import check_number
from sightgraph.core.geo import in_space
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorer import BLOCK_CELLS, Method
from sightgraph.recommend.scorers.baseline import BaselineConfig


@dataclass(frozen=True)
class NearbyConfig(BaselineConfig):
    """At `half_km` from a like, an attraction gets half as much from it."""

    half_km: float = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("half_km", self.half_km, 0.001, 20_000)


class NearbyScorer:
    def __init__(self, graph: Graph, config: NearbyConfig, arrays: Arrays) -> None:
        self._config = config
        points = in_space(graph.coords) / config.half_km
        # An unknown position is infinitely far from all others, and from another unknown one.
        self._origins = np.where(np.isnan(points), np.inf, points)
        self._destinations = np.where(np.isnan(points), -np.inf, points)

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        from scipy.spatial.distance import cdist

        likes = self._config.like_matrix(histories, len(self._origins))
        liked, destinations = np.unique(likes.indices), self._destinations[attractions]
        scores = np.zeros((len(histories), len(attractions)), np.float32)
        for block in np.array_split(liked, len(liked) * len(attractions) // BLOCK_CELLS + 1):
            squares = cdist(self._origins[block], destinations, "sqeuclidean")
            squares += 1
            scores += likes[:, block] @ np.reciprocal(squares, out=squares)
        return scores


METHOD = Method(NearbyConfig, NearbyScorer)
