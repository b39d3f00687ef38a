"""The odds that a user's next conversion is a place that they have viewed, clicked or saved.

It is a logistic regression, fitted on held-out conversions. The odds are against a place that is new to the user,
which puts them on the scale of the blend's scores.
"""

import numpy as np

from sightgraph.core.arrays import Arrays, Flags, Floats, Indices
from sightgraph.core.events import CLICK, KINDS, SAVE, VIEW
from sightgraph.core.requests.training import FEWEST_USERS
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import IS_CONVERSION, Visits
from sightgraph.recommend.network import Network, stacked
from sightgraph.recommend.network_fitting import Objective, fit_network
from sightgraph.recommend.ranker.config import PENDING
from sightgraph.recommend.ranker.likes import Features
from sightgraph.recommend.ranker.signals.factors import fit_factors, taste_vectors
from sightgraph.recommend.validation import next_conversions

_MOST_PENDING, _MOST_COMPARED = 200, 200
"""Of a user's pending places, and of their conversions: the latest so many."""
_MOST_USERS, _FEWEST_HITS = 20_000, 10
_PRIOR_LOOKERS = 5
_BATCH, _STEPS, _PENALTY = 512, 1_000, 5


def pending_entries(histories: Visits) -> Indices:
    """The positions of those that get a score, in order."""
    is_recent = histories.recency_ranks(histories.pending) < _MOST_PENDING
    return np.flatnonzero(histories.pending & is_recent)


class PendingFeatures:
    def __init__(self, graph: Graph, arrays: Arrays) -> None:
        visits, self._vectors = graph.visits, taste_vectors(arrays)
        has_converted = IS_CONVERSION.take(visits.kinds)
        conversions, pending, followed_up = (
            np.bincount(visits.attractions, each, graph.attraction_count)
            for each in (has_converted, visits.pending, has_converted & (visits.looks > 0))
        )
        self._usual_rate = (followed_up.sum() + 1) / (followed_up.sum() + pending.sum() + 2)
        rates = (followed_up + _PRIOR_LOOKERS * self._usual_rate) / (followed_up + pending + _PRIOR_LOOKERS)
        self._of_places = {
            "place/conversions": np.log1p(conversions),
            "place/pending": np.log(pending.clip(1)),
            "place/rate": np.log(rates),
        }

    def __call__(self, histories: Visits, entries: Indices) -> Features:
        """Each feature is (entries,)."""
        rows, kinds = histories.rows[entries], histories.kinds[entries]
        has_converted = IS_CONVERSION.take(histories.kinds) & histories.liked
        conversions = histories.total(has_converted)[rows]
        followed_up = histories.total(has_converted & (histories.looks > 0))[rows]
        latest = np.full(len(histories), np.nan)
        np.fmax.at(latest, histories.rows, histories.seconds)
        groups = histories.rows * len(KINDS) + histories.kinds
        is_dated = ~np.isnan(histories.seconds[entries])
        features = {f"event/{KINDS[kind]}": kinds == kind for kind in (VIEW, CLICK, SAVE)} | {
            "event/looks": np.log(histories.looks[entries].clip(1)),
            "event/hours ago": np.log1p(np.nan_to_num(latest[rows] - histories.seconds[entries]) / 3600),
            "event/later ones": np.log1p(histories.recency_ranks(histories.kinds)[entries] * is_dated),
            "user/of its kind": np.log(np.bincount(groups)[groups[entries]]),
            "user/pending": np.log(histories.total(histories.pending)[rows]),
            "user/conversions": np.log1p(conversions),
            "user/followed up": np.log1p(followed_up),
            "user/rate": (followed_up + self._usual_rate) / (conversions + 1),
        }
        of_places = {name: each[histories.attractions[entries]] for name, each in self._of_places.items()}
        return features | of_places | self._likeness(histories, entries, has_converted)

    def _likeness(self, histories: Visits, entries: Indices, has_converted: Flags) -> Features:
        """The cosines of a place with the user's conversions, and with their other pending places."""
        is_recent = histories.recency_ranks(has_converted) < _MOST_COMPARED
        compared = histories.keep(has_converted & is_recent)
        rows, table = histories.rows[entries], np.zeros((3, len(entries)))
        bounds = np.searchsorted(rows, np.arange(len(histories) + 1))
        for row in np.unique(rows).tolist():
            own = slice(bounds[row], bounds[row + 1])
            vectors = self._vectors[histories.attractions[entries[own]]]
            table[0, own] = np.einsum("ij,ij->i", vectors, vectors.sum(axis=0) - vectors) / len(vectors)
            if len(converted := compared.attractions[compared.span(row)]):
                cosines = vectors @ self._vectors[converted].T
                table[1:, own] = cosines.mean(axis=1), cosines.max(axis=1)
        return dict(zip(("likeness/pending", "likeness/mean", "likeness/most"), table, strict=True))


def fit_pending(graph: Graph, seed: int) -> Arrays:
    """Nothing if too few pending places were ever converted. `rates` is NaN for a kind that too few users have."""
    rng = np.random.default_rng(seed)
    split = next_conversions(graph, _MOST_USERS, rng)
    histories, wanted = split.histories, split.wanted
    entries = pending_entries(histories)
    rows, kinds = histories.rows[entries], histories.kinds[entries]
    hits = np.isin(rows << 32 | histories.attractions[entries], wanted.rows << 32 | wanted.attractions)
    if hits.sum() < _FEWEST_HITS:
        return {}
    features = PendingFeatures(split.graph, fit_factors(split.graph, rng))(histories, entries)
    table = stacked(dict.fromkeys(features, 0), features, hits.shape)
    start = Network.start(list(features), table.mean(axis=0), table.std(axis=0).clip(0.1), {})
    start.offset[:] = np.log(hits.sum() / (len(hits) - hits.sum() + 1))

    def loss_gradient(examples: Indices, values: Floats) -> Floats:
        return np.asarray(1 / (1 + np.exp(-values.clip(-60))) - hits[examples])

    objective = Objective(start.inputs(features, hits.shape), loss_gradient, _BATCH, _STEPS)
    network = fit_network(start, objective, np.arange(len(hits)), (_PENALTY, 0), seed)
    rates = [
        hits[kinds == kind].mean() if len(np.unique(rows[kinds == kind])) >= FEWEST_USERS else np.nan
        for kind in range(len(KINDS))
    ]
    return network.arrays(PENDING) | {f"{PENDING}.rates": np.array(rates)}
