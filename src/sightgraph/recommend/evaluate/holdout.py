"""Which reviews a test hides: all after a date, a fifth of each user's places, whole places, trips, or all."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import numpy as np

from sightgraph.core.arrays import Flags
from sightgraph.core.errors import SightgraphError
from sightgraph.core.names import counted
from sightgraph.core.requests.training import FEWEST_USERS
from sightgraph.graph.graph import Graph
from sightgraph.graph.twins import StandIns
from sightgraph.graph.visits import Visits
from sightgraph.recommend.validation import Split, new_cities, new_places, outcomes, random_places

_PARTS, _TRIP_PARTS = 5, 3
_FEWEST_DATED = 0.9


class TooFewReviewsError(SightgraphError):
    """The reviews cannot be split in this way. The message is a clause, for the caller to build on."""


@dataclass(frozen=True)
class Holdout:
    """`ratings` has a row for each user with held-out ratings, likes or not. `method` tells people what was done.

    `testable` counts the users who could be tested, of whom `split` may hold a sample.
    """

    kind: str
    method: str
    split: Split
    ratings: Visits
    testable: int


def hold_out(graph: Graph, kind: str, max_users: int, seed: int) -> Holdout:
    """`kind` is time, random, places or city; auto is time where that can be done, and otherwise random."""
    rng, graph = np.random.default_rng(seed), _with_twins_as_one(graph)
    if kind == "places":
        return _by_place(graph, max_users, rng)
    if kind == "city":
        return _by_city(graph, max_users, rng)
    why = "as asked"
    if kind != "random":
        try:
            return _by_time(graph, max_users, rng)
        except TooFewReviewsError as error:
            if kind == "time":
                raise
            why = f"because {error}"
    hidden = random_places(graph.log, 1 / _PARTS, rng)
    method = f"A random fifth of each user's places, at least one, was held out, {why}."
    return _holdout("random", method, graph, hidden, hidden, max_users, rng)


def without_reviews(held: Holdout) -> Holdout:
    """The users of a test of ordinary lists, for models that have the catalogue alone."""
    method = "Models had only the catalogue, and the users of the test of lists named their likes as newcomers."
    return Holdout("catalogue", method, held.split.without_reviews(), _no_ratings(held.split), held.testable)


def _with_twins_as_one(graph: Graph) -> Graph:
    """A crawl repeats a place's reviews under each of its twins, and one of those would give the other away."""
    attractions = StandIns(graph, np.ones(graph.attraction_count, bool)).of(graph.log.attractions).astype(np.int32)
    if np.array_equal(attractions, graph.log.attractions):
        return graph
    return replace(graph, log=replace(graph.log, attractions=attractions))


def _by_time(graph: Graph, max_users: int, rng: np.random.Generator) -> Holdout:
    seconds, pairs = graph.log.seconds, graph.log.pairs()
    dated = seconds[~np.isnan(seconds)]
    if len(dated) < max(_FEWEST_DATED * len(seconds), 1):
        share = (
            f"a cut by date needs nine in ten, and only {len(dated):,} of {len(seconds):,} reviews have"
            if len(dated)
            else "no review has"
        )
        raise TooFewReviewsError(f"{share} a time")
    cut = float(np.quantile(dated, 1 - 1 / _PARTS, method="lower"))
    later = seconds > cut
    moment = (datetime(1970, 1, 1) + timedelta(seconds=cut)).isoformat(" ", "seconds").removesuffix(" 00:00:00")
    method = f"The reviews have times, so all after {moment} (UTC) were held out."
    if undated := len(seconds) - len(dated):
        method += f" Left out for lack of a time: {counted(undated, 'review')}."
    # An undated review may be later than the cut, so it cannot be trained on.
    return _holdout("time", method, graph, ~(seconds <= cut), later & ~np.isin(pairs, pairs[~later]), max_users, rng)


def _by_place(graph: Graph, max_users: int, rng: np.random.Generator) -> Holdout:
    split = next(new_places(graph, np.unique(graph.log.attractions), _PARTS, rng))
    _check_size(split, "hiding a fifth of the places")
    hidden = counted(int(np.asarray(split.among).sum()), "place")
    method = f"Every review of {hidden} was held out, and only those places were ranked."
    return Holdout("places", method, split.sample(max_users, rng), _no_ratings(split), len(split.wanted))


def _by_city(graph: Graph, max_users: int, rng: np.random.Generator) -> Holdout:
    if (split := next(new_cities(graph, _TRIP_PARTS, rng), None)) is None:
        raise TooFewReviewsError("no user liked places in two cities")
    _check_size(split, "hiding a third of the travellers' trips")
    method = (
        "For a third of the users with likes in several cities, every review in one city other than their main one "
        "was held out, and only that city's places were ranked."
    )
    return Holdout("city", method, split.sample(max_users, rng), _no_ratings(split), len(split.wanted))


def _no_ratings(split: Split) -> Visits:
    return split.wanted.select(np.empty(0, int))


def _holdout(
    kind: str, method: str, graph: Graph, hidden: Flags, targets: Flags, max_users: int, rng: np.random.Generator
) -> Holdout:
    split = Split.of(graph, hidden, targets & outcomes(graph.log))
    _check_size(split, "a cut by date" if kind == "time" else "a random split")
    held = graph.log.keep(targets).visits(len(graph.users))
    rated = held.keep(~np.isnan(held.ratings))
    raters = np.sort(rng.permutation(np.unique(rated.rows))[:max_users])
    return Holdout(kind, method, split.sample(max_users, rng), rated.select(raters), len(split.wanted))


def _check_size(split: Split, action: str) -> None:
    if len(split.wanted) < FEWEST_USERS:
        users = counted(len(split.wanted), "user")
        raise TooFewReviewsError(f"{action} leaves {users} with a like on both sides, and a test needs {FEWEST_USERS}")
