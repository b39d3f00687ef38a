"""EASE: ridge regression of each much-liked attraction on the others, in closed form (Steck 2019, eq. 8)."""

from dataclasses import dataclass

import numpy as np

from sightgraph.core.arrays import Arrays, Floats, Indices
from sightgraph.core.checks import check_number
from sightgraph.core.progress import Progress
from sightgraph.core.threads import serial_blas
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorer import Method
from sightgraph.recommend.scorers.baseline import BaselineConfig

MOST_ATTRACTIONS = 4000
"""EASE inverts a dense square of this side: 64 MB."""


@dataclass(frozen=True)
class EaseConfig(BaselineConfig):
    """`penalty` is the λ of the ridge regression."""

    penalty: float = 150

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("penalty", self.penalty, 0.1, 1_000_000)


def _fit(graph: Graph, config: EaseConfig, seed: int, progress: Progress) -> Arrays:
    """`weights` is (m, m) for the m most liked. `attraction_row` gives each one's row there, and NaN for the rest."""
    from scipy.linalg import inv

    graph = config.counted_graph(graph)
    kept = np.argsort(-graph.like_counts, kind="stable")[:MOST_ATTRACTIONS]
    gram = (graph.liked_by[kept] @ graph.liked_by[kept].T).toarray()
    gram[np.diag_indices(len(kept))] += config.penalty
    with serial_blas():
        weights = np.ascontiguousarray(inv(gram, overwrite_a=True))
    weights /= -weights.diagonal()
    np.fill_diagonal(weights, 0)
    rows = np.full(graph.attraction_count, np.nan)
    rows[kept] = np.arange(len(kept))
    return {"weights": weights, "attraction_row": rows}


class EaseScorer:
    def __init__(self, graph: Graph, config: EaseConfig, arrays: Arrays) -> None:
        self._config, self._count = config, graph.attraction_count
        rows, weights = arrays["attraction_row"], arrays["weights"]
        # NaN sorts last.
        self._kept = np.argsort(rows)[: np.count_nonzero(~np.isnan(rows))]
        # Some attractions may have left the catalogue since training.
        remaining = rows[self._kept].astype(int)
        self._weights = weights if len(remaining) == len(weights) else weights[np.ix_(remaining, remaining)]

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        likes = self._config.like_matrix(histories, self._count)
        scores = np.zeros(likes.shape, np.float32)
        scores[:, self._kept] = np.maximum(likes[:, self._kept] @ self._weights, 0)
        return scores.take(attractions, axis=1)


METHOD = Method(EaseConfig, EaseScorer, _fit)
