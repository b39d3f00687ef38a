"""Eq. 11 of the KG-CF paper, which kg-cf and both collaborative baselines share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.checks import check_whole
from sightgraph.graph.visits import Visits
from sightgraph.recommend.scorer import BLOCK_CELLS, Explanation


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
    `trust` says how far the similarity rests on facts and on visits, which orders the reasons.
    """

    similarity: Callable[[Indices, Indices], Floats]
    neighbours: int
    trust: tuple[float, float]
    weigh: Callable[[Visits], dict[str, Floats]] = equal_weights

    def score(self, histories: Visits, attractions: Indices) -> Floats:
        weights = self._weights(histories) * histories.strengths * histories.liked
        scores = np.empty((len(histories), len(attractions)), np.float32)
        for row, columns, similarities in self._nearest(histories, attractions):
            np.dot(weights[histories.span(row)], similarities, out=scores[row, columns])
        return scores

    def explain(self, history: Visits, attractions: Indices) -> Explanation:
        similarities = np.hstack([each for _, _, each in self._nearest(history, attractions)])
        terms = {
            name: (weights * history.strengths * history.liked)[:, None] * similarities
            for name, weights in self.weigh(history).items()
        }
        total = np.sum(list(terms.values()), axis=0)
        parts = {name: term.sum(axis=0) for name, term in terms.items()}
        return Explanation(parts, total * self.trust[0], total * self.trust[1])

    def predict(self, history: Visits, attractions: Indices) -> Floats:
        """One user's ratings of the attractions; NaN where none of the rated attractions is similar."""
        rated = history.keep(~np.isnan(history.ratings))
        similarities = np.hstack([each for _, _, each in self._nearest(rated, attractions)])
        terms = self._weights(rated)[:, None] * similarities
        totals = terms.sum(axis=0)
        return np.asarray(rated.ratings @ terms / np.where(totals > 0, totals, np.nan))

    def _weights(self, histories: Visits) -> Floats:
        return np.asarray(np.sum(list(self.weigh(histories).values()), axis=0), np.float32)

    def _nearest(self, histories: Visits, attractions: Indices) -> Iterator[tuple[int, slice, Floats]]:
        """For each history and slice of the attractions: (visits, slice) similarities, 0 beyond the k nearest."""
        visited, positions = np.unique(histories.attractions, return_inverse=True)
        width = max(1, BLOCK_CELLS // max(len(visited), 1))
        for start in range(0, len(attractions), width):
            columns = slice(start, start + width)
            block = self.similarity(visited, attractions[columns])
            for row in range(len(histories)):
                similarities = block[positions[histories.span(row)]]
                if len(similarities) > self.neighbours:
                    by_column = np.ascontiguousarray(similarities.T)
                    by_column.partition(-self.neighbours)
                    similarities *= similarities >= by_column[:, -self.neighbours].copy()
                yield row, columns, similarities
