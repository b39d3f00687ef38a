"""Eq. 11 of the KG-CF paper, which kg-cf and both collaborative baselines share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.checks import check_whole
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorer import Explanation

CACHED_CELLS = 400_000


@dataclass(frozen=True)
class NeighbourConfig:
    """`neighbours` is the k of eq. 11."""

    neighbours: int = 50

    def __post_init__(self) -> None:
        check_whole("neighbours", self.neighbours, 1, 100_000)


def equal_weights(histories: Visits) -> dict[str, Floats]:
    return {"ratings": np.ones(len(histories.attractions), np.float32)}


@dataclass(frozen=True)
class NeighbourScorer:
    """P(u, i) = Σ W·sim(i, j)·R(u, j) / Σ W·sim(i, j), over the k attractions j of u that are nearest to i.

    Ratings are predicted by the whole quotient. Lists are ranked by its numerator, in which a dislike
    counts as 0. Attractions that tie for the k-th place all count.

    `similarity` maps (m,) and (n,) attractions to (m, n). `weigh` gives named parts of W for each visit.
    `trust` says how far the similarity rests on facts and on visits, as two shares. `similarity_from` is `similarity`
    with its first attractions given in advance, where that makes a pass over the whole catalogue cheaper.
    """

    similarity: Callable[[Indices, Indices], Floats]
    neighbours: int
    trust: tuple[float, float]
    weigh: Callable[[Visits], dict[str, Floats]] = equal_weights
    similarity_from: Callable[[Indices], Callable[[Indices], Floats]] | None = None

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        weights = self._weights(histories) * histories.strengths * histories.liked
        scores = np.empty((len(histories), len(attractions)), np.float32)
        # Up to k visits, every one is among the nearest, so a single product serves all such users.
        is_long = np.diff(histories.offsets) > self.neighbours
        in_short = ~is_long[histories.rows]
        short = histories.keep(in_short)
        visited, positions = np.unique(short.attractions, return_inverse=True)
        by_user = csr_array((weights[in_short], positions, short.offsets), (len(short), len(visited)))
        for columns, similarities in self._slices(visited, attractions):
            scores[:, columns] = np.asarray(by_user @ similarities)
        for row in np.flatnonzero(is_long).tolist():
            span = histories.span(row)
            for columns, similarities in self._slices(histories.attractions[span], attractions):
                scores[row, columns] = weights[span] @ self._nearest(similarities)
        return scores

    def explain(self, history: Visits, attractions: Indices) -> Explanation:
        similarities = self._nearest(self.similarity(history.attractions, attractions))
        terms = {
            name: (weights * history.strengths * history.liked)[:, None] * similarities
            for name, weights in self.weigh(history).items()
        }
        total = np.sum(list(terms.values()), axis=0)
        parts = {name: term.sum(axis=0) for name, term in terms.items()}
        return Explanation.additive(parts, total * self.trust[0], total * self.trust[1])

    def predict(self, history: Visits, attractions: Indices) -> Floats:
        """One user's ratings of the attractions; NaN where none of the rated attractions is similar."""
        rated = history.keep(~np.isnan(history.ratings))
        similarities = self._nearest(self.similarity(rated.attractions, attractions))
        terms = self._weights(rated)[:, None] * similarities
        totals = terms.sum(axis=0)
        return np.asarray(rated.ratings @ terms / np.where(totals > 0, totals, np.nan))

    def _weights(self, histories: Visits) -> Floats:
        return np.asarray(np.sum(list(self.weigh(histories).values()), axis=0), np.float32)

    def _nearest(self, similarities: Floats) -> Floats:
        """One user's similarities, (visited, attractions), set to 0 beyond the k nearest."""
        if len(similarities) > self.neighbours:
            by_column = similarities.T.copy()
            by_column.partition(-self.neighbours)
            similarities *= similarities >= by_column[:, -self.neighbours].copy()
        return similarities

    def _slices(self, visited: Indices, attractions: Indices) -> Iterator[tuple[slice, Floats]]:
        """Runs of the attractions, with their similarities, which fit in the processor's cache."""
        similarity = self.similarity_from(visited) if self.similarity_from else partial(self.similarity, visited)
        width = max(1, CACHED_CELLS // max(len(visited), 1))
        for start in range(0, len(attractions), width):
            yield slice(start, start + width), similarity(attractions[start : start + width])
