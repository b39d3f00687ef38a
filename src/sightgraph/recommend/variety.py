"""Trading accuracy for a list of more kinds of place."""

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.graph import Graph

POOL = 10
"""A varied list is chosen from this many times as many places."""
MOST_VARIED = 200
_STRENGTH = 4


class Variety:
    """Places are of a kind if they share categories; in a catalogue that has none, if they share any link."""

    def __init__(self, graph: Graph, amount: float) -> None:
        telling = np.flatnonzero(graph.links.sizes < graph.attraction_count)
        others = (graph.links.members[:, telling] > 0).astype(np.float32)
        self._kinds, self._cost = graph.categories if graph.categories.nnz else others, _STRENGTH * amount

    def pick(self, attractions: Indices, scores: Floats, k: int) -> Indices:
        """Positions of k places, greedily: each pick lowers the log scores of the others of its kind."""
        kinds = self._kinds[attractions]
        kinds = kinds[:, np.unique(kinds.indices)].toarray()
        kinds /= np.linalg.norm(kinds, axis=1, keepdims=True).clip(1)
        values, picks = np.log(scores.clip(1e-30)), []
        for _ in range(min(k, len(attractions))):
            picks.append(best := int(values.argmax()))
            values -= self._cost * (kinds @ kinds[best])
            values[best] = -np.inf
        return np.array(picks, int)
