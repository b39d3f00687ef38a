"""What the signals see of some users: their likes, and the sums over them that several signals take."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.visits import Sparse, Visits
from sightgraph.recommend.blend._kernels import Rows, closeness_sums, vector_products

Features = dict[str, Floats]

_FADING = 0.6


@dataclass(frozen=True)
class Likes:
    """`visits` holds likes alone, so that no signal can count a dislike in a place's favour."""

    visits: Visits
    attraction_count: int

    @classmethod
    def of(cls, histories: Visits, attraction_count: int) -> "Likes":
        return cls(histories.keep(histories.liked), attraction_count)

    @cached_property
    def counts(self) -> Floats:
        return np.diff(self.visits.offsets).astype(np.float32)

    @cached_property
    def matrix(self) -> Sparse:
        return self.weighted(np.ones(len(self.visits.attractions), np.float32))

    @cached_property
    def rows(self) -> Rows:
        return Rows.of(self.matrix)

    @cached_property
    def emphasis(self) -> Floats:
        """Each like's weight: more for a better rating, and less for each later time that the user went out."""
        visits, seconds = self.visits, np.nan_to_num(self.visits.seconds, nan=-1e18)
        order = np.lexsort((-seconds, visits.rows))
        steps = np.cumsum(np.diff(seconds[order], prepend=np.inf) != 0)
        later = np.empty(len(order))
        later[order] = steps - steps[visits.offsets[visits.rows]]
        return visits.shares((visits.strengths - 2) ** 2 * (_FADING**later + 0.02))

    def weighted(self, weights: Floats) -> Sparse:
        return self.visits.matrix(weights.astype(np.float32), self.attraction_count)

    def mean(self, values: Floats) -> Floats:
        """Each user's mean of a value or a vector of their attractions."""
        return np.asarray(self.weighted(1 / self.counts[self.visits.rows]) @ values)

    def closeness(
        self, weights: list[Floats], points: Floats, scales: tuple[float, ...], candidates: Indices
    ) -> tuple[Floats, Floats]:
        """Σ weight / (1 + distance / scale) as (weights, scales, users, n), and the least distance or infinity."""
        sums = np.zeros((len(weights), len(scales), *candidates.shape), np.float32)
        nearest = np.full(candidates.shape, np.inf, np.float32)
        columns, reach = np.column_stack(weights).astype(np.float32), np.array(scales, np.float32)
        closeness_sums(self.rows, columns, points, reach, candidates, sums, nearest)
        return sums, nearest


def products(users: Floats, points: Floats, candidates: Indices) -> Floats:
    """Each user's vector times that of each of their candidates. `points` come from `as_points`."""
    out = np.empty(candidates.shape, np.float32)
    vector_products(as_points(users), points, candidates, out)
    return out


def as_points(vectors: Floats) -> Floats:
    return np.array(vectors, np.float32, order="C")


def unit(vectors: Floats) -> Floats:
    return as_points(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
