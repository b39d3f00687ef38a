"""Paths through the graph: the traits that a candidate shares with the likes, and with the dislikes."""

import numpy as np
from scipy.sparse import csr_array, hstack

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.visits import Sparse, Visits
from sightgraph.recommend.ranker._kernels import Rows, trait_sums
from sightgraph.recommend.ranker.likes import Features, Likes, as_columns, slots_for, times
from sightgraph.recommend.ranker.traits import CELLS_KM, averaging, with_values

# The groups in which a dislike counts. It says nothing against the rest of its town.
_DISLIKE_GROUPS = "category", "period", "other"


class SharedTraits:
    """`averaged` is (attractions, traits) for all groups side by side, and `group_of` gives each trait's group."""

    def __init__(self, groups: dict[str, Sparse], shares: Floats) -> None:
        self.names = list(groups)
        # An empty last group keeps the matrix valid when there is no other.
        empty = csr_array((len(shares), 1), dtype=np.float32)
        self.averaged = csr_array(hstack([*map(averaging, groups.values()), empty], "csr"))
        group_sizes = [*(group.shape[1] for group in groups.values()), 1]
        self.group_of = np.repeat(np.arange(len(group_sizes)), group_sizes)
        self._rows = Rows.of(self.averaged)
        has_trait = with_values(self.averaged, np.ones(self.averaged.nnz))
        self._base_rates = shares @ has_trait  # (traits,): the share of all likes that have the trait

        self._dislike_groups = [at for at, name in enumerate(self.names) if name in _DISLIKE_GROUPS]
        counts_for_dislikes = np.isin(self.group_of, self._dislike_groups)
        dislike_traits = with_values(self.averaged, counts_for_dislikes[self.averaged.indices] * 1.0).copy()
        dislike_traits.eliminate_zeros()
        self._dislike_rows = Rows.of(dislike_traits)
        # Distance itself is a signal, so the cells of the map need no more than their lift.
        self._features = [
            (f"{name}/{kind}", group, channel)
            for group, name in enumerate(self.names)
            for channel, kind in enumerate(["lift"] if name in CELLS_KM else ["lift", "share", "sum"])
        ]

    def lifts(self, likes: Likes) -> Rows:
        """Users by traits: how much more often the user liked the trait than chance would have it, as a log."""
        counts = likes.profiles(self._rows, len(self.group_of))
        return counts.holding(_lifts(counts.values, self._base_rates.take(counts.columns)))

    def __call__(self, likes: Likes, candidates: Indices) -> Features:
        counts = likes.profiles(self._rows, len(self.group_of))
        base_rates = self._base_rates.take(counts.columns)
        # A value for each trait of each user, in three channels.
        lifts = _lifts(counts.values, base_rates)
        shares = counts.values / (likes.counts + 1).take(counts.entry_rows())
        relative_shares = np.log1p(shares / (base_rates + 0.002))
        sums = self._sums(counts, [lifts, shares, relative_shares], candidates)
        sums[:, 1] = np.log(sums[:, 1] + 0.03)
        sums[:, 2] = np.log1p(sums[:, 2])
        return {name: sums[group, channel] for name, group, channel in self._features}

    def aversion(self, histories: Visits, candidates: Indices) -> Floats:
        """From 0 to 1: how far the user's visits to places like the candidate went badly."""
        if histories.liked.all():
            return np.zeros(candidates.shape, np.float32)
        # Three stars is where a like begins, so two stars is half a dislike.
        dislikes = ((3 - histories.strengths) / 2).clip(0, 1)
        visits, width = Rows.of_visits(histories), len(self.group_of)
        disliked = times(visits.holding(dislikes), self._dislike_rows, width)
        judged = times(visits.holding(dislikes + histories.liked), self._dislike_rows, width)
        rates = disliked.values / (judged.values + 1)
        by_group = self._sums(disliked, [rates], candidates)[self._dislike_groups, 0]
        return np.asarray(by_group.max(axis=0, initial=0))

    def _sums(self, profiles: Rows, weights: list[Floats], candidates: Indices) -> Floats:
        """(groups + 1, channels, users, n): the mean of the user's weights over the candidate's traits in a group."""
        sums = np.zeros((len(self.names) + 1, len(weights), *candidates.shape), np.float32)
        slots = slots_for(len(self.group_of))
        trait_sums(profiles, as_columns(weights), self._rows, self.group_of, candidates, slots, sums)
        return sums


def _lifts(counts: Floats, base_rates: Floats) -> Floats:
    return np.asarray(np.log1p(counts / (3 * base_rates + 0.003)))
