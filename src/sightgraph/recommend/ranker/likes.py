"""What the signals see of some users: their likes, and the sums over them that several signals take.

None of this uses SciPy, whose checks would cost one user's list more than its arithmetic does.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.graph import Graph, per_graph
from sightgraph.graph.visits import Visits, undated_first
from sightgraph.recommend.ranker._kernels import (
    Rows,
    add_sums,
    closeness_sums,
    entry_distances,
    sparse_product,
    vector_products,
    weighted_least_squares,
)

Features = dict[str, Floats]

_scratch = threading.local()

_FADING = 0.6
_FADED = 60
"""A like's weight stops fading after this many later sessions."""
_FADES = _FADING ** np.arange(_FADED + 1) + 0.02


@dataclass(frozen=True)
class Likes:
    """`visits` holds likes alone, so that no signal can count a dislike in a place's favour.

    `points` have a vector for each attraction, and come from `as_points`.
    """

    visits: Visits

    @staticmethod
    def of(histories: Visits) -> "Likes":
        return Likes(histories if histories.liked.all() else histories.keep(histories.liked))

    @cached_property
    def counts(self) -> Floats:
        return self.visits.lengths.astype(np.float32)

    @cached_property
    def rows(self) -> Rows:
        return Rows.of_visits(self.visits)

    @cached_property
    def later_sessions(self) -> Indices:
        """For each like, how many of the user's sessions came after it."""
        visits, undated = self.visits, np.isnan(self.visits.seconds)
        later = np.zeros(len(undated), int)
        if not undated.all():
            seconds = undated_first(visits.seconds)
            order = np.lexsort((-seconds, visits.rows))
            seconds = seconds[order]
            steps = np.append(0, (seconds[1:] != seconds[:-1]).cumsum())
            later[order] = steps - steps[visits.offsets[visits.rows]]
        return later

    @cached_property
    def emphasis(self) -> Floats:
        """Each like's weight: more for a better rating, and less for each later session."""
        return self.visits.shares((self.visits.strengths - 2) ** 2 * _FADES.take(self.later_sessions, mode="clip"))

    def sum(self, points: Floats, weights: Floats | None = None) -> Floats:
        """(users, d): the sum of the likes' points, each times its weight."""
        out = np.zeros((len(self.visits), points.shape[1]), np.float32)
        add_sums(self.rows if weights is None else self.rows.holding(weights), points, out)
        return out

    def mean(self, points: Floats) -> Floats:
        return np.asarray(self.sum(points) / np.maximum(self.counts, 1)[:, None])

    def profiles(self, traits: Rows, width: int) -> Rows:
        """Users by traits: how many of the likes have the trait."""
        return times(self.rows, traits, width)

    def distances(self, users: Floats, points: Floats) -> Floats:
        """From each like's point to its user's vector."""
        out = np.empty(len(self.visits.attractions), np.float32)
        entry_distances(self.rows, users, points, out)
        return out

    def closeness(
        self, weights: list[Floats], points: Floats, scales: tuple[float, ...], candidates: Indices
    ) -> tuple[Floats, Floats]:
        """Σ weight / (1 + distance / scale) as (weights, scales, users, n), and the least distance or infinity."""
        sums = np.zeros((len(weights), len(scales), *candidates.shape), np.float32)
        nearest = np.full(candidates.shape, np.inf, np.float32)
        closeness_sums(self.rows, as_columns(weights), points, np.array(scales, np.float32), candidates, sums, nearest)
        return sums, nearest

    def least_squares(self, points: Floats, confidence: float, steps: int) -> Floats:
        return least_squares(self.rows, points, confidence, steps)


Signal = Callable[[Likes, Indices], Features]


@per_graph
def like_rows(graph: Graph) -> tuple[Rows, Rows]:
    """For each place the users who liked it, and for each user the places that they liked."""
    return Rows.of(graph.liked_by), Rows.of(graph.liked_by.T.tocsr())


def least_squares(rows: Rows, points: Floats, confidence: float, steps: int) -> Floats:
    out, scratch = (np.zeros((count, points.shape[1]), np.float32) for count in (len(rows.offsets) - 1, 3))
    weighted_least_squares(rows, points, np.float32(confidence), steps, scratch, out)
    return out


def slots_for(width: int) -> Indices:
    """This thread's zeros, which a kernel must leave as it found them. New ones would cost more than its work."""
    if len(slots := vars(_scratch).get("slots", ())) < width:
        slots = _scratch.slots = np.zeros(width, np.int32)
    return np.asarray(slots)


def times(left: Rows, traits: Rows, width: int) -> Rows:
    """The product with a matrix of `width` columns whose entries all count as 1. Entries of 0 are kept."""
    most = min(
        int((traits.offsets[1:].take(left.columns) - traits.offsets.take(left.columns)).sum()),
        len(left.offsets) * width,
    )
    out = Rows(np.zeros(len(left.offsets), np.uint64), np.empty(most, np.uint32), np.empty(most, np.float32))
    count = sparse_product(left, traits, slots_for(width), out)
    return Rows(out.offsets, out.columns[:count], out.values[:count])


def products(users: Floats, points: Floats, candidates: Indices) -> Floats:
    """Each user's vector times that of each of their candidates."""
    return np.asarray(part_products(users, points, np.array([0, points.shape[1]]), candidates)[0])


def part_products(users: Floats, points: Floats, bounds: Indices, candidates: Indices) -> Floats:
    """(parts, users, n): `products` for each run of the vectors' axes between two `bounds`."""
    out = np.empty((len(bounds) - 1, *candidates.shape), np.float32)
    vector_products(np.ascontiguousarray(users, np.float32), points, bounds, candidates, out)
    return out


class MeanProducts:
    """A signal: in each of several spaces, the mean product of a candidate's point with those of the likes."""

    def __init__(self, spaces: dict[str, Floats]) -> None:
        self._names, self._points = list(spaces), as_points(np.hstack(list(spaces.values())))
        self._bounds = np.cumsum([0, *(each.shape[1] for each in spaces.values())])

    def __call__(self, likes: Likes, candidates: Indices) -> Features:
        found = part_products(likes.mean(self._points), self._points, self._bounds, candidates)
        return dict(zip(self._names, found, strict=True))


class Constants:
    """A signal: values of the candidates that are the same for every user."""

    def __init__(self, values: Features) -> None:
        self._names, self._table = list(values), np.array(list(values.values()), np.float32)

    def __call__(self, likes: Likes, candidates: Indices) -> Features:
        return dict(zip(self._names, self._table.take(candidates, axis=1), strict=True))


def as_points(vectors: Floats) -> Floats:
    return np.array(vectors, np.float32, order="C")


def as_columns(values: list[Floats]) -> Floats:
    return as_points(np.array(values, np.float32).T)


def unit(vectors: Floats) -> Floats:
    return as_points(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
