"""Paths through the graph: the traits that a candidate shares with the likes, and with the dislikes."""

import numpy as np
from scipy.sparse import csr_array, hstack

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.visits import Sparse, Visits
from sightgraph.recommend.ranker._kernels import Rows, trait_sums
from sightgraph.recommend.ranker.likes import Features, Likes, as_columns, times
from sightgraph.recommend.ranker.traits import CELLS_KM, averaging, with_values

# A bad visit says nothing against the rest of its town.
_BLAMED = "category", "period", "other"


class SharedTraits:
    def __init__(self, groups: dict[str, Sparse], shares: Floats) -> None:
        nothing = csr_array((len(shares), 1), dtype=np.float32)
        self.names = list(groups)
        self.averaged = csr_array(hstack([*map(averaging, groups.values()), nothing], "csr"))
        self.group_of = np.repeat(np.arange(len(groups) + 1), [*(each.shape[1] for each in groups.values()), 1])
        self._rows, self._usual = (
            Rows.of(self.averaged),
            shares @ with_values(self.averaged, np.ones(self.averaged.nnz)),
        )
        self._blamed = [at for at, name in enumerate(self.names) if name in _BLAMED]
        blamed = with_values(self.averaged, np.isin(self.group_of, self._blamed)[self.averaged.indices] * 1.0).copy()
        blamed.eliminate_zeros()
        self._blamed_rows = Rows.of(blamed)
        # Distance itself is a signal, so the cells of the map need no more than their lift.
        self._features = [
            (f"{name}/{kind}", group, channel)
            for group, name in enumerate(self.names)
            for channel, kind in enumerate(["lift"] if name in CELLS_KM else ["lift", "share", "sum"])
        ]

    def lifts(self, likes: Likes) -> Rows:
        """Users by traits: how much more often the user liked the trait than chance would have it, as a log."""
        counts = likes.profiles(self._rows, len(self.group_of))
        return counts.holding(_lifts(counts.values, self._usual.take(counts.columns)))

    def __call__(self, likes: Likes, candidates: Indices) -> Features:
        counts = likes.profiles(self._rows, len(self.group_of))
        shares, usual = counts.values / (likes.counts + 1).take(counts.entry_rows()), self._usual.take(counts.columns)
        sums = self._sums(
            counts, [_lifts(counts.values, usual), shares, np.log1p(shares / (usual + 0.002))], candidates
        )
        sums[:, 1], sums[:, 2] = np.log(sums[:, 1] + 0.03), np.log1p(sums[:, 2])
        return {name: sums[group, channel] for name, group, channel in self._features}

    def aversion(self, histories: Visits, candidates: Indices) -> Floats:
        """From 0 to 1: how far the user's visits to places like the candidate went badly."""
        if histories.liked.all():
            return np.zeros(candidates.shape, np.float32)
        # Three stars is where a like begins, so two stars is half a dislike.
        blame, visits = ((3 - histories.strengths) / 2).clip(0, 1), Rows.of_visits(histories)
        bad, both = (
            times(visits.holding(each), self._blamed_rows, len(self.group_of))
            for each in (blame, blame + histories.liked)
        )
        rates = bad.values / (both.values + 1)
        return np.asarray(self._sums(bad, [rates], candidates)[self._blamed, 0].max(axis=0, initial=0))

    def _sums(self, profiles: Rows, weights: list[Floats], candidates: Indices) -> Floats:
        sums = np.zeros((len(self.names) + 1, len(weights), *candidates.shape), np.float32)
        slots = np.zeros(len(self.group_of), np.int32)
        trait_sums(profiles, as_columns(weights), self._rows, self.group_of, candidates, slots, sums)
        return sums


def _lifts(counts: Floats, usual: Floats) -> Floats:
    return np.asarray(np.log1p(counts / (3 * usual + 0.003)))
