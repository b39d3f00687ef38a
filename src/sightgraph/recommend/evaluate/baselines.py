"""The classics that a model has to beat, each with the settings to try."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.linalg import inv
from scipy.sparse import csr_array, diags_array
from scipy.spatial.distance import cdist

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.geo import in_space
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Sparse, Visits
from sightgraph.recommend.evaluate.metrics import attribute_vectors
from sightgraph.recommend.scorer import BLOCK_CELLS, Scorer

EASE_PLACES = 4000
"""EASE inverts a dense square of this side: 64 MB."""

Spread = Callable[[Sparse, Indices], Floats]
"""From likes, (histories, all attractions), and the attractions wanted, to their scores."""


def item_knn(graph: Graph, neighbours: int, shrink: float) -> Spread:
    """The cosine of two places' fans, shrunk where they are few (Deshpande and Karypis 2004)."""
    roots = np.sqrt(graph.fan_counts)
    return _nearest(graph, graph.fans, neighbours, lambda place, others: roots[place] * roots[others] + shrink)


def rp3beta(graph: Graph, neighbours: int, alpha: float, beta: float) -> Spread:
    """A walk from a like through a fan, each step's chance to the power alpha, over popularity^beta (Paudel 2016)."""
    by_user = diags_array(graph.fans.sum(axis=0).clip(1) ** -alpha)
    starts, ends = graph.fan_counts**alpha, graph.fan_counts**beta
    return _nearest(graph, csr_array(graph.fans @ by_user), neighbours, lambda at, others: starts[at] * ends[others])


def _nearest(graph: Graph, fans: Sparse, neighbours: int, divisor: Callable[[int, Indices], Floats]) -> Spread:
    """Each place keeps only its strongest neighbours, found once a tested user is seen to like it."""
    count, likes = graph.attraction_count, graph.fans.T.tocsr().astype(fans.dtype)
    most = np.minimum(graph.fans @ np.diff(likes.indptr), count)
    found: dict[int, tuple[Indices, Floats]] = {}

    def find(places: Indices) -> None:
        shared = csr_array(fans[places] @ likes)
        for row, place in enumerate(places.tolist()):
            span = slice(*shared.indptr[row : row + 2])
            others = shared.indices[span]
            weights = shared.data[span] / divisor(place, others) * (others != place)
            best = np.argpartition(-weights, neighbours)[:neighbours] if len(others) > neighbours else slice(None)
            found[place] = others[best].copy(), weights[best].astype(np.float32)

    def spread(liked: Sparse, attractions: Indices) -> Floats:
        if not len(places := np.unique(liked.indices)):
            return np.zeros((liked.shape[0], len(attractions)), np.float32)
        new = places[[place not in found for place in places.tolist()]]
        # Every product costs a pass over the catalogue, so runs are cut by the neighbours that places can have.
        for run in np.split(new, np.flatnonzero(np.diff(most[new].cumsum() // BLOCK_CELLS)) + 1):
            find(run)
        columns, values = zip(*(found[place] for place in places.tolist()), strict=True)
        offsets = np.cumsum([0, *map(len, columns)])
        table = csr_array((np.concatenate(values), np.concatenate(columns), offsets), (len(places), count))
        return np.asarray((liked[:, places] @ table).toarray().take(attractions, axis=1))

    return spread


def ease(graph: Graph, penalty: float) -> Spread:
    """Ridge regression of each much-liked place on the others, in closed form (Steck 2019, eq. 8)."""
    kept = np.argsort(-graph.fan_counts, kind="stable")[:EASE_PLACES]
    gram = (graph.fans[kept] @ graph.fans[kept].T).toarray()
    gram[np.diag_indices(len(kept))] += penalty
    weights = np.ascontiguousarray(inv(gram, overwrite_a=True))
    weights /= -weights.diagonal()
    np.fill_diagonal(weights, 0)

    def spread(liked: Sparse, attractions: Indices) -> Floats:
        scores = np.zeros(liked.shape, np.float32)
        scores[:, kept] = np.maximum(liked[:, kept] @ weights, 0)
        return scores.take(attractions, axis=1)

    return spread


def shared_attributes(graph: Graph, rarity: float) -> Spread:
    """The summed cosine between a place's attributes and those of each like."""
    vectors = attribute_vectors(graph, rarity)
    return lambda liked, attractions: (liked @ vectors @ vectors[attractions].T).toarray()


def nearby(graph: Graph, half_km: float) -> Spread:
    """The sum over the likes of 1 / (1 + (km / half_km)²); nothing for a place without a position."""
    points = in_space(graph.coords) / half_km
    # An unknown position is infinitely far from all others, and from another unknown one.
    origins, goals = (np.where(np.isnan(points), far, points) for far in (np.inf, -np.inf))

    def spread(liked: Sparse, attractions: Indices) -> Floats:
        scores, places = np.zeros((liked.shape[0], len(attractions)), np.float32), np.unique(liked.indices)
        wanted = goals[attractions]
        for run in np.array_split(places, len(places) * len(attractions) // BLOCK_CELLS + 1):
            squares = cdist(origins[run], wanted, "sqeuclidean")
            squares += 1
            scores += liked[:, run] @ np.reciprocal(squares, out=squares)
        return scores

    return spread


@dataclass(frozen=True)
class _SpreadScorer:
    spread: Spread
    count: int
    dislikes: bool

    def score(self, histories: Visits, attractions: Indices, depth: int) -> Floats:
        used = histories if self.dislikes else histories.keep(histories.liked)
        return self.spread(used.matrix(np.ones(len(used.attractions), np.float32), self.count), attractions)


@dataclass(frozen=True)
class Baseline:
    """`grid` has the values to try for each setting. The first of each serves where nothing can be validated."""

    build: Callable[..., Spread]
    grid: dict[str, tuple[float, ...]]

    def choices(self, graph: Graph) -> list[dict[str, float]]:
        grid = self.grid if graph.visits.liked.all() else self.grid | {"dislikes": (False, True)}
        return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]

    def scorer(self, graph: Graph, dislikes: float = False, **settings: float) -> Scorer:
        """With `dislikes`, every visit counts as a like: even a bad review shows where someone tends to go."""
        if dislikes:
            graph = replace(graph, log=replace(graph.log, ratings=np.full(len(graph.log), np.nan)))
        return _SpreadScorer(self.build(graph, **settings), graph.attraction_count, bool(dislikes))


def baselines_for(graph: Graph, new_places: bool) -> dict[str, Baseline]:
    """Those that have something to go on. Co-visits say nothing of a place that nobody has visited."""
    if not new_places:
        return {
            "item-knn": Baseline(item_knn, {"neighbours": (100, 20, 500), "shrink": (10, 0, 200)}),
            "rp3beta": Baseline(rp3beta, {"neighbours": (100, 500), "alpha": (1, 0.5), "beta": (0.3, 0, 0.6)}),
            "ease": Baseline(ease, {"penalty": (150, 15, 50, 400, 1500)}),
        }
    found = {}
    if attribute_vectors(graph, 0).nnz:
        found["shared-attributes"] = Baseline(shared_attributes, {"rarity": (1, 0, 2)})
    if not np.isnan(graph.coords).all():
        found["nearby"] = Baseline(nearby, {"half_km": (1, 0.03, 0.1, 0.3, 3, 10)})
    return found
