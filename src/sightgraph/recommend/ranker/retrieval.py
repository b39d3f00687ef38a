"""The candidates worth ranking: by shared traits times popularity, and by a short walk through other users."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from threading import Lock

import numpy as np
from scipy.sparse import csr_array

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Sparse, Visits
from sightgraph.recommend.ranker._kernels import Rows, add_product, add_walks
from sightgraph.recommend.ranker._pool_kernels import Neighbours, PoolSource, Scratch, best_of_pools, find_neighbours
from sightgraph.recommend.ranker.likes import Features, Likes, Signal, like_rows
from sightgraph.recommend.ranker.signals.new_city import AWAY, NewCity
from sightgraph.recommend.ranker.signals.shared_traits import SharedTraits
from sightgraph.recommend.ranker.traits import CELLS_KM, with_values
from sightgraph.recommend.ranker.weights import TRAITS
from sightgraph.recommend.scorer import BLOCK_CELLS

_BY_TRAITS, _NEIGHBOURS, _SAMPLE = 2_000, 128, 64
"""The places that a pool takes through all traits and through each like, and those that stand for the rest."""
_QUICKLY_SCORED = 1_000


class Retriever:
    """Scores every place of a segment roughly. `shares` is the popularity that it assumes; they sum to 1."""

    def __init__(self, graph: Graph, traits: SharedTraits, shares: Floats, *, walks: bool) -> None:
        self._graph, self._traits, self._shares, self._walks = graph, traits, shares, walks
        self._weights = 0.7 * np.array([*map(self._group_weight, traits.names), 0])[traits.group_of]
        self._damping = ((graph.visits.like_counts + 2) ** -0.7).astype(np.float32)

    def scores(self, histories: Visits, among: Indices) -> Floats:
        """(histories, among), with 0 for a visited place."""
        likes, scores = Likes.of(histories), np.zeros((len(histories), len(self._shares)), np.float32)
        add_product(self._traits.lifts(likes), self._by_trait, scores)
        np.exp(scores, out=scores)
        scores *= self._shares
        if self._walks:
            scores /= 2 * scores.sum(axis=1, keepdims=True)
            scratch = np.zeros(len(self._damping), np.float32), np.empty(len(self._damping), np.uint32)
            add_walks(self._starts(likes), *like_rows(self._graph), self._damping, scratch, scores)
        scores[histories.rows, histories.attractions] = 0
        return scores.take(among, axis=1)

    def best(self, histories: Visits, among: Indices, count: int) -> Indices:
        """(histories, count) positions in `among`, which has more places than that."""
        blocks = histories.blocks(max(1, BLOCK_CELLS // len(self._shares)))
        return np.vstack([np.argpartition(-self.scores(each, among), count - 1)[:, :count] for each in blocks])

    def _group_weight(self, name: str) -> float:
        return TRAITS[name]

    def _starts(self, likes: Likes) -> Rows:
        return likes.rows.holding((self._graph.like_counts[likes.visits.attractions] + 2) ** -0.7)

    def _weighted(self) -> Sparse:
        averaged = self._traits.averaged
        return with_values(averaged, averaged.data * self._weights[averaged.indices])

    @cached_property
    def _by_trait(self) -> Rows:
        return Rows.of(csr_array(self._weighted().T))


class CatalogueRetriever(Retriever):
    """For the unfitted ranker, whose lists stray far from popularity.

    Traits, popularity and the cities of the likes pick a pool, which the ranker's quick `signals` narrow.
    """

    def __init__(
        self,
        graph: Graph,
        traits: SharedTraits,
        shares: Floats,
        signals: Sequence[Signal],
        new_city: NewCity,
        weights: Mapping[str, float],
    ) -> None:
        self._signals, self._new_city, self._feature_weights = signals, new_city, weights
        super().__init__(graph, traits, shares, walks=False)
        self._log_shares = np.log(shares)

    def best(self, histories: Visits, among: Indices, count: int) -> Indices:
        blocks = histories.blocks(max(1, BLOCK_CELLS // len(self._shares)))
        return np.vstack([self._best(each, among, count) for each in blocks])

    def _best(self, histories: Visits, among: Indices, count: int) -> Indices:
        likes, weights = Likes.of(histories), self._feature_weights
        logs = np.tile(self._log_shares, (len(histories), 1))
        add_product(self._traits.lifts(likes), self._by_trait, logs)
        self._new_city.raise_others(likes, -weights[AWAY], logs)
        logs[histories.rows, histories.attractions] = -np.inf
        logs = logs.take(among, axis=1)
        if len(among) > (pool_size := max(_QUICKLY_SCORED, count)):
            pool = _highest(logs, pool_size)
            logs = np.take_along_axis(logs, pool, 1)
        else:
            pool = np.tile(np.arange(len(among)), (len(histories), 1))

        candidates = among.take(pool).astype(np.int32)
        features: Features = {}
        for signal in self._signals:
            features |= signal(likes, candidates)
        for name, values in (features | self._new_city.for_catalogue(likes, candidates, features)).items():
            if name in weights and name != AWAY:
                logs += weights[name] * values
        return np.take_along_axis(pool, _highest(logs, count), 1)

    def _group_weight(self, name: str) -> float:
        """Cells of the map stand in for distance, and the lift of a category for its sum."""
        weights = self._feature_weights
        if name in CELLS_KM:
            return weights["distance/nearby"] / len(CELLS_KM)
        return weights.get(f"{name}/lift", 0) + weights.get(f"{name}/sum", 0) / 2


class PoolRetriever(Retriever):
    """Finds the best among a pool of some thousand places for each user, with no pass over the rest."""

    def __init__(self, graph: Graph, traits: SharedTraits, shares: Floats, members: Indices, *, walks: bool) -> None:
        super().__init__(graph, traits, shares, walks=walks)
        order = members[np.argsort(-shares[members], kind="stable")].astype(np.uint32)
        weighted = self._weighted()
        ranked = Rows.of(csr_array(weighted[order].T))
        sample = np.searchsorted(shares.cumsum(dtype=float)[:-1], (np.arange(_SAMPLE) + 0.5) / _SAMPLE)
        by_trait = ranked._replace(columns=order[ranked.columns])
        self._source = PoolSource(shares, order, sample.astype(np.uint32), by_trait, Rows.of(weighted))
        # A row is filled when its place is first liked. Untouched pages take no memory.
        shape = len(shares) * walks, _NEIGHBOURS
        self._neighbours = Neighbours(np.zeros(shape, np.uint32), np.zeros(shape, np.float32), np.zeros_like(shares))
        self._finding = Lock()

    def best(self, histories: Visits, among: Indices, count: int) -> Indices:
        likes, size, source = Likes.of(histories), len(self._shares), self._source
        columns = np.full(size, -1, np.int32)
        columns[among] = np.arange(len(among))
        # The stronger a trait, the further down its members are read; and further still under a filter.
        lifts = self._traits.lifts(likes)
        rows, strengths = lifts.entry_rows(), (lifts.values * self._weights[lifts.columns]) ** 2
        reach = _BY_TRAITS * len(source.order) / len(among)
        depths = np.ceil(reach * strengths / np.bincount(rows, strengths + 1e-12)[rows]).astype(np.int64)
        popular = len(among) if len(among) <= _BY_TRAITS else 2 * count
        if len(among) < len(source.order):
            source = source._replace(order=source.order[columns[source.order] >= 0])
        (walked, rough), pool = np.zeros((2, size), np.float32), np.empty(size + 1, np.uint32)
        scratch = Scratch(walked, rough, np.zeros(size, bool), pool, np.zeros(len(self._weights), np.float32))
        starts = self._starts(likes if self._walks else Likes(histories.keep(np.zeros_like(histories.liked))))
        with self._finding:
            unknown = np.unique(starts.columns[self._neighbours.totals[starts.columns] == 0])
            find_neighbours(unknown, *like_rows(self._graph), self._damping, self._shares, scratch, self._neighbours)
        best, values = np.zeros((len(histories), count), np.int32), np.full((len(histories), count), -1, np.float32)
        visited = Rows.of_visits(histories)
        best_of_pools(visited, lifts, depths, starts, self._neighbours, source, columns, popular, scratch, best, values)
        return best


def _highest(scores: Floats, count: int) -> Indices:
    """(rows, count) columns, in no order."""
    return np.argpartition(scores, -count)[:, -count:]
