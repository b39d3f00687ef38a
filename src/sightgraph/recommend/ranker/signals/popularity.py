"""How popular an attraction is, whoever is asking: overall, lately, among kinds of user, and by the catalogue."""

from typing import Any

import numpy as np

from sightgraph.core.arrays import Floats
from sightgraph.graph.graph import Graph
from sightgraph.graph.public import PublicGraph
from sightgraph.recommend.ranker.likes import Constants, Features
from sightgraph.recommend.scorers.popularity import fame
from sightgraph.recommend.validation import city_codes, later_discoveries

PROMINENCE = "popularity/prominence"
_DAY = 86_400


def demand(graph: Graph, like_counts: Floats) -> Floats:
    """Each attraction's share of the next likes. The catalogue's fame leads until there are some dozens of likes."""
    prior, total_likes = fame(graph), graph.like_total
    prior_likes_per_attraction = 0.3 + 5 / (1 + total_likes / 50)
    smoothed_counts = like_counts + prior_likes_per_attraction * prior / prior.mean()
    smoothed_total = total_likes + prior_likes_per_attraction * len(like_counts)
    return np.asarray(smoothed_counts / smoothed_total, np.float32)


def catalogue_features(graph: Graph) -> Features:
    values = {"score": graph.ratings, "reviews": np.log1p(graph.review_counts), "price": np.log1p(graph.prices)}
    return {
        f"popularity/{name}": np.nan_to_num(each - np.nanmean(each))
        for name, each in values.items()
        if not np.isnan(each).all()
    }


class Popularity(Constants):
    """Every array here is (attractions,). The names of features are stored in model files."""

    def __init__(self, graph: Graph) -> None:
        # Lists are for users who come back, and those often like other places than the one-time reviewers.
        user_weights = (graph.visits.like_counts > 1) + 0.3
        self.shares = _shares(graph, graph.liked_by @ user_weights)
        values = {}
        if not np.isnan(graph.log.seconds).all():
            values["repeats"] = _log_repeat_rate(graph)
            values["days"] = _log_days_per_like(graph)
        if not np.isnan(graph.visits.ratings).all():
            values["rating"] = _rating_bias(graph)
        values["demand"] = np.log(self.shares)
        for name, counts in _weighted_like_counts(graph).items():
            values[name] = np.log(_shares(graph, counts) / self.shares)
        super().__init__({f"popularity/{name}": each for name, each in values.items()} | catalogue_features(graph))


def visitor_features(graph: Graph) -> Features:
    """How far a place's likes come from users who are at home elsewhere, and from those who saw little of its city."""
    cities, likes = city_codes(graph), graph.visits.keep(graph.visits.liked)
    # A public graph does not know where else a user went.
    if isinstance(graph, PublicGraph) or cities.max(initial=0) < 1:
        return {}
    _, stays, sizes = np.unique(
        likes.rows << 32 | cities[likes.attractions] + 1, return_inverse=True, return_counts=True
    )
    likes_in_city, likes_at_home = sizes[stays], np.zeros(len(likes), int)
    np.maximum.at(likes_at_home, likes.rows, likes_in_city)
    weights = {"visitors": likes_in_city < likes_at_home[likes.rows], "short stays": 1 / likes_in_city}
    features = {}
    for name, weight in weights.items():
        mean = (weight.sum() + 1) / (len(weight) + 1)
        totals = np.bincount(likes.attractions, weight, graph.attraction_count)
        features[f"popularity/{name}"] = np.log((totals / mean + 1) / (graph.like_counts + 1))
    return features


def prominence_feature(graph: Graph) -> Features:
    """In standard deviations, so that it counts as much where a catalogue barely tells its places apart."""
    logs = np.log(graph.prominence)
    return {PROMINENCE: (logs - logs.mean()) / np.sqrt(logs.var() + 0.01)}


def _shares(graph: Graph, weighted_counts: Floats) -> Floats:
    """`demand` for counts on any scale."""
    return demand(graph, weighted_counts * graph.like_total / max(weighted_counts.sum(), 1e-9))


def _weighted_like_counts(graph: Graph) -> dict[str, Any]:
    """The likes: all alike, by how active their user is, by how recent they are, and those of returning users."""
    log, count = graph.log, graph.attraction_count
    counts: dict[str, Any] = {"fans": graph.like_counts}
    # A public graph does not know who came back, and a feature that is left out counts as typical.
    knows_users = not isinstance(graph, PublicGraph)
    if knows_users:
        counts["regulars"] = graph.liked_by @ graph.visits.like_counts
        counts["rare"] = graph.liked_by @ (1 / graph.visits.like_counts.clip(1))
    if graph.visits.pending.any():
        decided = graph.visits.decided
        counts["conversions"] = np.bincount(decided.attractions, decided.liked, count)
    is_dated = ~np.isnan(log.seconds)
    if is_dated.any():
        likes = graph.visits.keep(graph.visits.liked & ~np.isnan(graph.visits.seconds))
        # The age of a like is the share of reviews that are not older.
        ages = 1 - np.searchsorted(np.sort(log.seconds[is_dated]), likes.seconds) / is_dated.sum()
        counts["recent"] = np.bincount(likes.attractions, np.exp(-4 * ages), count)
        if knows_users:
            counts["returning"] = np.bincount(log.attractions, later_discoveries(log) & log.liked, count)
    return counts


def _log_repeat_rate(graph: Graph) -> Floats:
    """Good reviews for each user who liked the place."""
    good_reviews = np.bincount(graph.log.attractions, graph.log.liked, graph.attraction_count)
    return np.asarray(np.log((good_reviews + 2) / (graph.like_counts + 2)))


def _log_days_per_like(graph: Graph) -> Floats:
    """Few days for many likes mark an event rather than a lasting sight."""
    log = graph.log
    counted = ~np.isnan(log.seconds) & log.liked
    # A pair of an attraction and a day is packed into one number. The offset keeps days before 1970 positive.
    days = (log.seconds[counted] / _DAY + 2**19).astype(int)
    pairs = np.unique(log.attractions[counted] * 2.0**20 + days)
    day_counts = np.bincount((pairs / 2**20).astype(int), minlength=graph.attraction_count)
    return np.asarray(np.log((day_counts + 1) / (graph.like_counts + 1)))


def _rating_bias(graph: Graph) -> Floats:
    """How far the mean rating is above that of all places, counting five more average ratings."""
    is_rated = ~np.isnan(graph.visits.ratings)
    places, ratings = graph.visits.attractions[is_rated], graph.visits.ratings[is_rated]
    deviations = np.bincount(places, ratings - ratings.mean(), graph.attraction_count)
    return deviations / (np.bincount(places, minlength=graph.attraction_count) + 5)
