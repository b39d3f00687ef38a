"""A slice of visits held out for choosing between methods, and NDCG@10 on it."""

from dataclasses import dataclass, replace

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.ranking import Ranker
from sightgraph.recommend.scorer import Scorer

K = 10
FEWEST_USERS = 30
_OUTING_SECONDS = 24 * 3600
_HELD_SHARE = 0.2


@dataclass(frozen=True)
class Split:
    """`graph` lacks the held-out visits. `wanted` has a row for each of `users`, with their held-out likes."""

    graph: Graph
    users: Indices
    wanted: Visits

    def ndcg(self, scorer: Scorer) -> Floats:
        """NDCG@10 of each user's list."""
        gains = 1 / np.log2(np.arange(K) + 2)
        rankings = Ranker(self.graph).rank(scorer, self.graph.visits.select(self.users), K)
        values = np.zeros(len(self.users))
        for row, ranking in enumerate(rankings):
            wanted = set(self.wanted.attractions[self.wanted.span(row)].tolist())
            hits = [rank for rank, each in enumerate(ranking.attractions.tolist()) if each in wanted]
            values[row] = gains[hits].sum() / gains[: len(wanted)].sum()
        return values


def hold_out(graph: Graph, seed: int, most_users: int) -> Split | None:
    """Hide what some users did last, or None if too few have both a history and a like to hide.

    Where a user's visits span several days, the slice is the places new in their last day; otherwise it
    is a random fifth. The second kind is used only if there are too few of the first.
    """
    visits, generator = graph.visits, np.random.default_rng(seed)
    for hidden in _last_outings(visits), _random_fifth(visits, generator):
        users = np.flatnonzero((visits.total(hidden & visits.liked) > 0) & (visits.total(~hidden) > 0))
        if len(users) >= FEWEST_USERS:
            # Half at most, so that the graph stays close to the one that the final model sees.
            count = min(most_users, max(FEWEST_USERS, len(users) // 2))
            users = np.sort(generator.choice(users, count, replace=False))
            hidden = hidden & np.isin(visits.rows, users)
            wanted = visits.keep(hidden & visits.liked).select(users)
            return Split(replace(graph, visits=visits.keep(~hidden)), users, wanted)
    return None


def _last_outings(visits: Visits) -> Flags:
    latest = np.full(len(visits), -np.inf)
    np.fmax.at(latest, visits.rows, visits.seconds)
    return np.asarray(visits.seconds > latest[visits.rows] - _OUTING_SECONDS)


def _random_fifth(visits: Visits, generator: np.random.Generator) -> Flags:
    order = np.lexsort((generator.random(len(visits.rows)), visits.rows))
    places = np.empty(len(order), int)
    places[order] = np.arange(len(order)) - visits.offsets[visits.rows]
    return np.asarray(places < np.maximum(1, np.round(_HELD_SHARE * np.diff(visits.offsets)))[visits.rows])
