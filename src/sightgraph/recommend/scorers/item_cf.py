"""Item-based collaborative filtering, the paper's first baseline: no graph, only who liked what."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import diags_array

from sightgraph.core.arrays import Arrays, Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.recommend.scorer import Method
from sightgraph.recommend.scorers.neighbours import NeighbourConfig, NeighbourScorer


def _scorer(graph: Graph, config: NeighbourConfig, arrays: Arrays) -> NeighbourScorer:
    unit = diags_array(np.maximum(graph.fan_counts, 1).astype(np.float32) ** -0.5).tocsr() @ graph.fans
    by_user = unit.T.tocsr()

    def cosine(rows: Indices, columns: Indices) -> Floats:
        return np.asarray((unit[rows] @ unit[columns].T).toarray(), np.float32)

    def cosine_from(rows: Indices) -> Callable[[Indices], Floats]:
        # A product costs a pass over the users, so one serves all columns.
        product = (unit[rows] @ by_user).tocsc()
        return lambda columns: np.asarray(product[:, columns].toarray(order="C"), np.float32)

    return NeighbourScorer(cosine, config.neighbours, trust=(0, 1), similarity_from=cosine_from)


METHOD = Method(NeighbourConfig, _scorer)
