"""Paths through the graph: the traits that a candidate shares with the likes, and with the dislikes."""

import numpy as np
from scipy.sparse import csr_array, hstack

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.visits import Sparse, Visits
from sightgraph.recommend.blend._kernels import Rows, trait_sums
from sightgraph.recommend.blend.likes import Features, Likes
from sightgraph.recommend.blend.traits import CELLS_KM, averaging, entry_rows, with_values

# A bad visit says nothing against the rest of its town.
_BLAMED = "category", "period", "other"


class SharedTraits:
    def __init__(self, groups: dict[str, Sparse], shares: Floats) -> None:
        nothing = csr_array((len(shares), 1), dtype=np.float32)
        self.names = list(groups)
        self.averaged = csr_array(hstack([*map(averaging, groups.values()), nothing], "csr"))
        self.group_of = np.repeat(np.arange(len(groups) + 1), [*(each.shape[1] for each in groups.values()), 1])
        self._members = with_values(self.averaged, np.ones(self.averaged.nnz))
        self._rows, self._usual = Rows.of(self.averaged), shares @ self._members

    def lifts(self, likes: Likes) -> Sparse:
        """Users by traits: how much more often the user liked the trait than chance would have it, as a log."""
        counts = csr_array(likes.matrix @ self._members)
        return with_values(counts, self._lifts(counts))

    def __call__(self, likes: Likes, candidates: Indices) -> Features:
        counts = csr_array(likes.matrix @ self._members)
        shares = counts.data / (likes.counts[entry_rows(counts)] + 1)
        surprise = np.log1p(shares / (self._usual[counts.indices] + 0.002))
        sums = self._sums(counts, [self._lifts(counts), shares, surprise], candidates)
        features: Features = {}
        for name, (lift, share, total) in zip(self.names, sums, strict=False):
            features[f"{name}/lift"] = lift
            # Distance itself is a signal, so the cells of the map need no more.
            if name not in CELLS_KM:
                features |= {f"{name}/share": np.log(share + 0.03), f"{name}/sum": np.log1p(total)}
        return features

    def aversion(self, histories: Visits, candidates: Indices) -> Floats:
        """From 0 to 1: how far the user's visits to places like the candidate went badly."""
        if histories.liked.all():
            return np.zeros(candidates.shape, np.float32)
        # Three stars is where a like begins, so two stars is half a dislike.
        blame = ((3 - histories.strengths) / 2).clip(0, 1)
        bad = csr_array(histories.matrix(blame, self._members.shape[0]) @ self._members)
        good = Likes.of(histories, self._members.shape[0]).matrix @ self._members
        both = csr_array(bad + good)
        rates = csr_array(bad * with_values(both, 1 / (both.data + 1)))
        blamed = [at for at, name in enumerate(self.names) if name in _BLAMED]
        return np.asarray(self._sums(rates, [rates.data], candidates)[blamed, 0].max(axis=0, initial=0))

    def _lifts(self, counts: Sparse) -> Floats:
        return np.asarray(np.log1p(counts.data / (3 * self._usual[counts.indices] + 0.003)))

    def _sums(self, profiles: Sparse, weights: list[Floats], candidates: Indices) -> Floats:
        sums = np.zeros((len(self.names) + 1, len(weights), *candidates.shape), np.float32)
        columns, slots = np.column_stack(weights).astype(np.float32), np.full(len(self.group_of), -1)
        trait_sums(Rows.of(profiles), columns, self._rows, self.group_of, candidates, slots, sums)
        return sums
