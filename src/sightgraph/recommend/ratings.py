"""Predicting ratings: by eq. 11 where the model has it, and otherwise by user and attraction biases."""

from collections.abc import Sequence

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.errors import SightgraphError
from sightgraph.core.records import HIGHEST_RATING, LOWEST_RATING
from sightgraph.graph.graph import Graph
from sightgraph.recommend.methods.neighbours import NeighbourScorer
from sightgraph.recommend.recommender import stored_histories
from sightgraph.recommend.results import Prediction
from sightgraph.recommend.scorer import Scorer

# How many ratings it takes to move a bias half-way from its prior.
_USER_DAMPING, _ATTRACTION_DAMPING = 5, 5
_ROUNDS = 10


def predict_ratings(graph: Graph, scorer: Scorer | None, pairs: Sequence[tuple[str, int]]) -> list[Prediction]:
    """A rating for each (user, attraction), in the same order."""
    positions: dict[str, list[int]] = {}
    for position, (user, _) in enumerate(pairs):
        positions.setdefault(user, []).append(position)
    histories = stored_histories(graph, list(positions))
    attractions = np.array([attraction for _, attraction in pairs], int)
    user_biases, expected = _biases(graph)
    ratings = expected[attractions]
    for row, wanted in enumerate(positions.values()):
        if (user_index := histories.users[row]) >= 0:
            ratings[wanted] += user_biases[user_index]
            if isinstance(scorer, NeighbourScorer):
                predicted = scorer.predict(histories.select(np.array([row])), attractions[wanted])
                ratings[wanted] = np.where(np.isnan(predicted), ratings[wanted], predicted)
    values = ratings.clip(LOWEST_RATING, HIGHEST_RATING).round(3).tolist()
    return [Prediction(user, graph.entities[each], value) for (user, each), value in zip(pairs, values, strict=True)]


def _biases(graph: Graph) -> tuple[Floats, Floats]:
    """Each user's bias, and each attraction's expected rating, which starts from the catalogue's score."""
    rated = graph.visits.keep(~np.isnan(graph.visits.ratings))
    scored = ~np.isnan(graph.ratings)
    if not len(rated.ratings) and not scored.any():
        raise SightgraphError("Neither the reviews nor the catalogue have ratings, so there is none to predict from.")
    typical = graph.ratings[scored].mean() if scored.any() else 0
    prior = np.where(scored, graph.ratings, typical)
    if len(rated.ratings):
        prior += (rated.ratings - prior[rated.attractions]).mean()

    def damped_mean(groups: Indices, residuals: Floats, count: int, damping: int) -> Floats:
        return np.bincount(groups, residuals, count) / (np.bincount(groups, minlength=count) + damping)

    users: Floats = np.zeros(len(rated))
    for _ in range(_ROUNDS):
        residuals = rated.ratings - prior[rated.attractions] - users[rated.rows]
        expected = prior + damped_mean(rated.attractions, residuals, len(prior), _ATTRACTION_DAMPING)
        users = damped_mean(rated.rows, rated.ratings - expected[rated.attractions], len(rated), _USER_DAMPING)
    return users, expected
