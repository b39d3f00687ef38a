"""A short random walk from a user's likes, through other users and through the facts of the graph.

It needs no training, so new attractions and new reviews count at once.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.checks import check_number
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Sparse, Visits
from sightgraph.recommend.scorer import Explanation, Method
from sightgraph.recommend.scorers.popularity import fame


@dataclass(frozen=True)
class PathsConfig:
    """`smoothing` is how many visitors the facts are worth, and `restart` the weight of popularity."""

    smoothing: float = 3.0
    restart: float = 0.5

    def __post_init__(self) -> None:
        check_number("smoothing", self.smoothing, 0.001, 1_000_000)
        check_number("restart", self.restart, 0, 1)


class Steps(NamedTuple):
    """The chance of each step of the walk, by the rows that it starts from."""

    to_users: Sparse
    from_users: Sparse
    to_links: Sparse
    from_links: Sparse
    restarts: Floats
    popularity: Floats

    @classmethod
    def of(cls, graph: Graph, config: PathsConfig) -> "Steps":
        # The catalogue's fame is worth half a visitor for each attraction.
        renown = fame(graph)
        pull = graph.like_counts + renown / renown.mean() / 2
        popularity = (pull / pull.sum()).astype(np.float32)
        others = graph.visits.like_counts - 1
        visitors = graph.liked_by @ (others > 0)
        share = (1 - config.restart) / (visitors + config.smoothing)
        members = (graph.links.members > 0).astype(np.float32)
        return cls(
            _scaled(share, graph.liked_by),
            _scaled(np.where(others > 0, 1 / np.maximum(others, 1), 0), graph.liked_by.T.tocsr()),
            _scaled(config.smoothing * share, _normalised(members * graph.link_weights)),
            _normalised(members.T * popularity),
            config.restart * (visitors + config.smoothing / 10) / (visitors + config.smoothing),
            popularity,
        )


class PathsScorer:
    """From a like j the walk reaches i with chance (n·V(i|j) + μ·F(i|j)) / (n + μ).

    V steps to one of the n users who liked j and something else, and on to another of their likes.
    F steps to something that j shares with other attractions, and on to one of them, by popularity.
    So facts lead where visits are few, and give way to visits and popularity as n grows. μ is `smoothing`.
    """

    def __init__(self, graph: Graph, config: PathsConfig) -> None:
        self._steps = Steps.of(graph, config)

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        likes = histories.matrix(self._starts(histories), len(self._steps.popularity))
        scores, through_facts = self._walk(likes, attractions)
        scores += through_facts
        scores += np.outer(likes @ self._steps.restarts, self._steps.popularity[attractions])
        return scores

    def explain(self, history: Visits, attractions: Indices) -> Explanation:
        each_like = (self._starts(history), history.attractions, np.arange(len(history.attractions) + 1))
        shape = len(history.attractions), len(self._steps.popularity)
        by_visits, by_facts = self._walk(csr_array(each_like, shape), attractions)
        parts = {
            "visits": by_visits.sum(axis=0),
            "facts": by_facts.sum(axis=0),
            "popularity": each_like[0]
            @ self._steps.restarts[history.attractions]
            * self._steps.popularity[attractions],
        }
        return Explanation.additive(parts, by_facts, by_visits)

    def _starts(self, histories: Visits) -> Floats:
        return histories.shares(histories.strengths * histories.liked)

    def _walk(self, starts: Sparse, attractions: Indices) -> tuple[Floats, Floats]:
        """The chance of ending at each attraction through visits, and through facts."""
        liked = np.unique(starts.indices)
        onward = self._steps.to_users[liked] @ self._steps.from_users
        at_links = starts @ self._steps.to_links
        used = np.unique(at_links.indices)
        return (
            _product(starts[:, liked], onward, attractions),
            _product(at_links[:, used].toarray(), self._steps.from_links[used], attractions),
        )


def _product(left: Sparse | Floats, right: Sparse, columns: Indices) -> Floats:
    """Some columns of left @ right. For one row, it is quicker to work them all out than to pick them first."""
    product = left @ (right if left.shape[0] == 1 else right[:, columns])
    dense = product if isinstance(product, np.ndarray) else product.toarray()
    return np.asarray(dense.take(columns, axis=1) if left.shape[0] == 1 else dense)


def _scaled(factors: Floats, matrix: Sparse) -> Sparse:
    return csr_array(diags_array(factors.astype(np.float32)).tocsr() @ matrix)


def _normalised(weights: Sparse) -> Sparse:
    """Each row scaled to sum to 1."""
    return _scaled(1 / np.maximum(weights.sum(axis=1), 1e-30), weights.tocsr())


METHOD = Method(PathsConfig, lambda graph, config, arrays: PathsScorer(graph, config))
