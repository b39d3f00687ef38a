"""Predicting ratings: biases of user and attraction, corrected by a network, or by eq. 11 for the papers' models."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from sightgraph.core.arrays import Arrays, Flags, Floats, Indices
from sightgraph.core.errors import SightgraphError
from sightgraph.core.records import HIGHEST_RATING, LOWEST_RATING
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.recommend.network import Network, stacked
from sightgraph.recommend.recommender import user_rows
from sightgraph.recommend.results import Prediction
from sightgraph.recommend.scorer import Scorer
from sightgraph.recommend.scorers.neighbours import NeighbourScorer

# How many ratings it takes to move a bias half-way from its prior: the usual number, then those for noisier data.
_DAMPINGS = 5, 25, 250
_ROUNDS = 10
_FOLDS = 10
_FEWEST_RATINGS = 1000
_REACH = 2.5
"""Inputs count up to so many standard deviations: past what it has seen, the network would only guess."""
_PREFIX = "ratings"
_ABSOLUTE = 0.08
"""The weight of the absolute error beside the squared one."""


def fit_ratings(graph: Graph, seed: int) -> Arrays:
    """Learn what the biases miss, from ratings that they have not seen. With too few ratings, nothing is fitted."""
    rated = _rated(graph)
    if len(rated.ratings) < _FEWEST_RATINGS:
        return {}
    from sightgraph.recommend.network_fitting import Objective, fit_network

    folds = np.random.default_rng(seed).permutation(len(rated.ratings)) % _FOLDS
    damping = min(_DAMPINGS, key=partial(_squared_error, graph, rated, folds < 3))
    tables, errors = [], []
    for held in (folds == fold for fold in range(_FOLDS)):
        features = _Biases(graph, rated.keep(~held), damping).features(rated.rows[held], rated.attractions[held])
        tables.append(stacked(features, features, (held.sum(),)))
        errors.append(rated.ratings[held] - features["estimate"])
    table, targets = np.concatenate(tables), np.concatenate(errors)
    start = Network.start(list(features), table.mean(axis=0), table.std(axis=0) + 0.01, {}, units=32)

    def loss_gradient(rows: Indices, values: Floats) -> Floats:
        return np.asarray(values - targets[rows] + _ABSOLUTE * np.sign(values - targets[rows]))

    objective = Objective(((table - start.centre) / start.scale).clip(-_REACH, _REACH), loss_gradient, 1024, 1200)
    # Where the biases are mostly noise, the residuals are too.
    penalties = 20 * damping, 4 * damping
    network = fit_network(start, objective, np.arange(len(table)), penalties, seed)
    return network.arrays(_PREFIX) | {f"{_PREFIX}.damping": np.array(damping)}


def predictions(graph: Graph, arrays: Arrays, scorer: Scorer, pairs: Sequence[tuple[str, int]]) -> list[Prediction]:
    """A rating for each user's id and attraction, in the same order."""
    users = user_rows(graph, [user for user, _ in pairs])
    ratings = predict_ratings(graph, arrays, scorer, users, np.array([each for _, each in pairs], int)).round(3)
    return [
        Prediction(user, graph.entities[each], value)
        for (user, each), value in zip(pairs, ratings.tolist(), strict=True)
    ]


def predict_ratings(graph: Graph, arrays: Arrays, scorer: Scorer, users: Indices, attractions: Indices) -> Floats:
    """A rating for each user and attraction, by a model's arrays and scorer. User -1 is a stranger."""
    features = _Biases(graph, _rated(graph), int(arrays.get(f"{_PREFIX}.damping", _DAMPINGS[0]))).features(
        users, attractions
    )
    ratings = features["estimate"]
    if f"{_PREFIX}.names" in arrays:
        network = Network.load(arrays, _PREFIX)
        ratings = ratings + network(network.inputs(features, users.shape).clip(-_REACH, _REACH))
    if isinstance(scorer, NeighbourScorer) and len(users):
        order = np.argsort(users, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(users[order])) + 1):
            predicted = scorer.predict(graph.visits.select(users[rows[:1]]), attractions[rows])
            ratings[rows] = np.where(np.isnan(predicted), ratings[rows], predicted)
    return ratings.clip(LOWEST_RATING, HIGHEST_RATING)


def _squared_error(graph: Graph, rated: Visits, held: Flags, damping: int) -> float:
    estimates = _Biases(graph, rated.keep(~held), damping).estimate(rated.rows[held], rated.attractions[held])
    return float(((estimates - rated.ratings[held]) ** 2).mean())


def _rated(graph: Graph) -> Visits:
    return graph.visits.keep(~np.isnan(graph.visits.ratings))


class _Biases:
    """Each user's bias, and each attraction's expected rating, which starts from the catalogue's score."""

    def __init__(self, graph: Graph, rated: Visits, damping: int) -> None:
        scored = ~np.isnan(graph.ratings)
        if not len(rated.ratings) and not scored.any():
            raise SightgraphError(
                "Neither the reviews nor the catalogue have ratings, so there is none to predict from."
            )
        self._graph, self._rated = graph, rated
        self._prior = np.where(scored, graph.ratings, graph.ratings[scored].mean() if scored.any() else 0)
        prior = self._prior + ((rated.ratings - self._prior[rated.attractions]).mean() if len(rated.ratings) else 0)
        self._users: Floats = np.zeros(len(rated) + 1)
        for _ in range(_ROUNDS):
            gaps = rated.ratings - prior[rated.attractions] - self._users[rated.rows]
            self._expected = prior + self._by_attraction(gaps, damping)
            self._users = self._by_user(rated.ratings - self._expected[rated.attractions], damping)
        self._residuals = rated.ratings - self._expected[rated.attractions] - self._users[rated.rows]

    def estimate(self, users: Indices, attractions: Indices) -> Floats:
        return np.asarray(self._expected[attractions] + self._users[users])

    def features(self, users: Indices, attractions: Indices) -> dict[str, Floats]:
        """The estimate, how far to trust each half of it, how both spread, and what the graph's links add."""
        rated, graph = self._rated, self._graph
        features = {
            "estimate": self.estimate(users, attractions),
            "user": self._users[users],
            "catalogue": self._prior[attractions],
            "catalogue reviews": np.log1p(np.nan_to_num(graph.review_counts))[attractions],
            "user ratings": np.log1p(np.append(np.diff(rated.offsets), 0))[users],
            "attraction ratings": np.log1p(np.bincount(rated.attractions, minlength=len(self._prior)))[attractions],
        }
        spreads: dict[str, Floats] = {
            "spread": np.abs(self._residuals),
            **{f"{stars} stars": (rated.ratings.round() == stars).astype(float) for stars in (1, 3, 4, 5)},
        }
        for name, values in spreads.items():
            centred = values - values.sum() / max(len(values), 1)
            features[f"user {name}"] = self._by_user(centred, 2)[users]
            features[f"attraction {name}"] = self._by_attraction(centred, 5)[attractions]
        return features | self._through_links(users, attractions)

    def _through_links(self, users: Indices, attractions: Indices) -> dict[str, Floats]:
        """How places that share a link with the attraction are rated: by everyone, and by this user."""
        rated, count = self._rated, len(self._prior)
        members = (self._graph.links.members > 0).astype(np.float32)
        known = np.bincount(rated.attractions, minlength=count) > 0
        gaps = (self._expected - self._expected.mean()) * known
        peers = members @ (gaps @ members / (known @ members + 5)) / (members.sum(axis=1) + 1)
        # A link that fewer places have says more about a taste.
        rare = csr_array(
            csr_array(members * np.log(count / self._graph.links.sizes))[attractions] * (users >= 0)[:, None]
        ).tocoo()

        def over_links(values: Floats) -> Floats:
            profiles = csr_array(rated.matrix(values, count) @ members)
            profiles.sort_indices()
            found = profiles[users[rare.row].clip(0), rare.col] if rare.nnz and len(rated) else 0
            return np.bincount(rare.row, rare.data * found, len(users)).astype(float)

        sums, counts = over_links(self._residuals), over_links(np.ones(len(self._residuals)))
        # With no link to go by, the user's other ratings are the best guess.
        usual = self._by_user(self._residuals, 1)[users]
        return {"peers": peers[attractions], "taste": (sums + 10 * usual) / (counts + 10)}

    def _by_user(self, values: Floats, damping: float) -> Floats:
        """With a last entry of 0, for a stranger."""
        return _damped_mean(self._rated.rows, values, len(self._rated) + 1, damping)

    def _by_attraction(self, values: Floats, damping: float) -> Floats:
        return _damped_mean(self._rated.attractions, values, len(self._prior), damping)


def _damped_mean(groups: Indices, values: Floats, count: int, damping: float) -> Floats:
    return np.bincount(groups, values, count) / (np.bincount(groups, minlength=count) + damping)
