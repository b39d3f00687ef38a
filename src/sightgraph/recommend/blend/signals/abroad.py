"""Taste in a city where the user has never been.

At home, co-visits say most of what categories would, so a fitted ranker gives categories little weight. Where
co-visits do not reach, these features restore it. Slices seldom hold such a trip, so their weights are set.
"""

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.graph.graph import Graph
from sightgraph.recommend.blend.likes import Features, Likes
from sightgraph.recommend.blend.weights import ABROAD

_FAR_KM = 50


class Abroad:
    def __init__(self, graph: Graph) -> None:
        heads, _, cities = graph.facts_of("city").T
        self._cities = np.full(len(graph.entities), -1)
        self._cities[heads] = cities

    def __call__(self, likes: Likes, candidates: Indices, features: Features) -> Features:
        rows, cities = np.arange(len(candidates))[:, None], self._cities[candidates]
        known = likes.visits.rows << 32 | self._cities[likes.visits.attractions] + 1
        far = (cities >= 0) & ~np.isin(rows << 32 | cities + 1, known)
        if "distance/nearest" in features:
            far |= features["distance/nearest"] > np.log(_FAR_KM)
        unreached = far * np.exp(-features["visits/count"])
        lifts = {name: name.replace("abroad", "lift") for name in ABROAD}
        return {name: unreached * features[lift] for name, lift in lifts.items() if lift in features}
