"""Taste in a city where the user has never been.

At home, co-visits say most of what categories would, so a fitted ranker gives categories little weight. Where
co-visits do not reach, these features restore it. Slices seldom hold such a trip, so their weights are set.
"""

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.graph.graph import Graph
from sightgraph.recommend.ranker.likes import Features, Likes
from sightgraph.recommend.ranker.weights import NEW_CITY_WEIGHTS

_FAR_KM = 50
_LIFTS = {name: name.replace("abroad", "lift") for name in NEW_CITY_WEIGHTS}


class NewCity:
    def __init__(self, graph: Graph) -> None:
        heads, _, cities = graph.facts_of("city").T
        self._cities = np.zeros(len(graph.entities), int)
        self._cities[heads] = cities + 1

    def __call__(self, likes: Likes, candidates: Indices, features: Features) -> Features:
        rows, cities = np.arange(len(candidates))[:, None], self._cities.take(candidates)
        known = np.concatenate([[-1], likes.visits.rows << 32 | self._cities.take(likes.visits.attractions)])
        known.sort()
        wanted = rows << 32 | cities
        far = (cities > 0) & (known.take(known.searchsorted(wanted), mode="clip") != wanted)
        if "distance/nearest" in features:
            far |= features["distance/nearest"] > np.log(_FAR_KM)
        unreached = far * np.exp(-features["visits/count"])
        return {name: unreached * features[lift] for name, lift in _LIFTS.items() if lift in features}
