"""The walk of the model `paths` from a single place, which is then a sum of a few rows."""

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Sparse, Visits
from sightgraph.recommend.ranker._kernels import Rows, add_product
from sightgraph.recommend.scorer import Explanation
from sightgraph.recommend.scorers.paths import PathsConfig, Steps


class Walk:
    """A scorer for one history of one like. Attractions are asked for in the order of their indices, if all are."""

    def __init__(self, graph: Graph) -> None:
        steps = Steps.of(graph, PathsConfig(restart=0))
        self._count = graph.attraction_count
        self._through_visits = steps.to_users, Rows.of(steps.from_users)
        self._through_facts = steps.to_links, Rows.of(steps.from_links)

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        scores = np.zeros((1, self._count), np.float32)
        for steps in self._through_facts, self._through_visits:
            _add(histories.attractions[0], *steps, scores)
        return scores if len(attractions) == self._count else scores.take(attractions, axis=1)

    def explain(self, history: Visits, attractions: Indices) -> Explanation:
        both = np.zeros((2, 1, self._count), np.float32)
        for steps, scores in zip((self._through_visits, self._through_facts), both, strict=True):
            _add(history.attractions[0], *steps, scores)
        by_visits, by_facts = both.take(attractions, axis=2)
        parts = {"visits": by_visits[0], "facts": by_facts[0], "popularity": np.zeros(len(attractions))}
        return Explanation.additive(parts, by_facts, by_visits)


def _add(start: int, first: Sparse, second: Rows, scores: Floats) -> None:
    span = slice(first.indptr[start], first.indptr[start + 1])
    columns = first.indices[span].astype(np.uint32)
    add_product(Rows(np.array([0, len(columns)], np.uint64), columns, first.data[span]), second, scores)
