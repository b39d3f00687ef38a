"""Slices of reviews held out as real use would hide them, and NDCG@10 on them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.records import LOWEST_RATING
from sightgraph.core.requests.training import FEWEST_USERS
from sightgraph.graph.graph import Graph, per_outline
from sightgraph.graph.log import ReviewLog
from sightgraph.graph.visits import Visits, undated_first
from sightgraph.recommend.ranking import Ranker
from sightgraph.recommend.scorer import Scorer

K = 10
NOTHING = -1
_AMPLE_USERS = 1000
SESSION_GAP_SECONDS = 8 * 3600
_HELD_SHARE = 0.2


@dataclass(frozen=True)
class Split:
    """`graph` lacks the held-out reviews. `wanted` has a row for each user to test, with their held-out likes.

    `among` marks the attractions to rank, where that is not all of them. `destinations` has a code of `city_codes`
    for each user, where each is given a list for one city. `stated` has the users' histories where `graph`
    does not.
    """

    graph: Graph
    wanted: Visits
    among: Flags | None = None
    destinations: Indices | None = None
    stated: Visits | None = None

    @classmethod
    def of(cls, graph: Graph, hidden: Flags, targets: Flags, among: Flags | None = None) -> "Split":
        """Hide some rows of the log. The users to test have a like among `targets`, and one that is not hidden."""
        rest, wanted = graph.without(hidden), graph.log.keep(targets).visits(len(graph.users))
        wanted = wanted.keep(wanted.liked)
        users = np.flatnonzero((np.diff(wanted.offsets) > 0) & (rest.visits.like_counts > 0))
        return cls(rest, wanted.select(users), among)

    def sample(self, most_users: int, rng: np.random.Generator) -> "Split":
        rows = np.sort(rng.permutation(len(self.wanted))[:most_users])
        destinations = None if self.destinations is None else self.destinations[rows]
        stated = None if self.stated is None else self.stated.select(rows)
        return replace(self, wanted=self.wanted.select(rows), destinations=destinations, stated=stated)

    def without_reviews(self) -> "Split":
        """The same test of the catalogue alone. Each user is a newcomer, who names likes and dislikes but no dates."""
        known = self.histories
        ratings, seconds = np.where(known.liked, np.nan, LOWEST_RATING), np.full(len(known.seconds), np.nan)
        stated = replace(known, users=np.full(len(known), -1), ratings=ratings, seconds=seconds)
        return replace(self, graph=self.graph.without(np.ones(len(self.graph.log), bool)), stated=stated)

    @property
    def histories(self) -> Visits:
        return self.graph.visits.select(self.wanted.users) if self.stated is None else self.stated

    def lists(self, scorer: Scorer, k: int) -> Indices:
        """(users, k): the lists of places that are new to the users, with NOTHING where one is short."""
        lists, histories = np.full((len(self.wanted), k), NOTHING), self.histories
        for rows, among in self._groups():
            for row, ranking in zip(
                rows, Ranker(self.graph, among, only_new=True).rank(scorer, histories.select(rows), k), strict=True
            ):
                lists[row, : len(ranking.attractions)] = ranking.attractions
        return lists

    def _groups(self) -> Iterator[tuple[Indices, Flags | None]]:
        """Rows of users, and the attractions to rank for them."""
        if self.destinations is None:
            yield np.arange(len(self.wanted)), self.among
            return
        for city in np.unique(self.destinations):
            yield np.flatnonzero(self.destinations == city), city_codes(self.graph) == city

    def ndcg(self, scorer: Scorer, k: int = K) -> float:
        return float(ndcg(hits_in(self.lists(scorer, k), self.wanted), np.diff(self.wanted.offsets)).mean())


def hits_in(lists: Indices, wanted: Visits) -> Flags:
    return np.isin(np.arange(len(lists))[:, None] << 32 | lists, wanted.rows << 32 | wanted.attractions)


def ndcg(hits: Flags, wanted: Indices) -> Floats:
    """(users, k) hits by rank, and how many places each user wanted, to each user's NDCG@k."""
    gains = 1 / np.log2(np.arange(hits.shape[1]) + 2)
    return np.asarray(hits @ gains / gains.cumsum()[np.minimum(wanted, len(gains)) - 1])


def next_visits(graph: Graph, parts: int, rounds: int, rng: np.random.Generator) -> Iterator[Split]:
    """In each round, a split for each part of the users, so that most of the graph stays as it is.

    If a good share of users went somewhere new after their first session, a round hides the last such session with all
    that follows, and the next round steps further back. Otherwise it hides a random fifth of a user's places.
    Only the places of `outcomes` are wanted.
    """
    log, users = graph.log, graph.log.users
    is_outcome = outcomes(log)
    sessions, later = _sessions(log), later_discoveries(log) & is_outcome
    several = (np.diff(graph.visits.offsets) > 1).sum()
    by_time = len(np.unique(users[later])) >= np.clip(several / 4, FEWEST_USERS, _AMPLE_USERS)
    for _ in range(rounds):
        if by_time:
            cuts = np.full(len(graph.users), -1)
            np.maximum.at(cuts, users[later], sessions[later])
            hidden = (cuts[users] >= 0) & (sessions >= cuts[users])
            targets, later = later & hidden, later & ~hidden
        else:
            hidden = random_places(log, _HELD_SHARE, rng)
            targets = hidden & is_outcome
        part = (rng.permutation(len(graph.users)) % parts)[users]
        for each in range(parts):
            if (targets & (part == each)).any():
                yield Split.of(graph, hidden & (part == each), targets & (part == each))


def outcomes(log: ReviewLog) -> Flags:
    """The rows of the places that lists aim at: those that the user converted at, unless too few users have any."""
    if not log.kinds.any() or len(np.unique(log.users[log.conversions])) < FEWEST_USERS:
        return np.ones(len(log), bool)
    return np.isin(log.pairs(), log.pairs()[log.conversions])


def last_of_each_user(log: ReviewLog, among: Flags, rng: np.random.Generator) -> Indices:
    """One of the marked rows for each user, in random order: their latest, with ties settled by lot."""
    rows = rng.permutation(np.flatnonzero(among))
    rows = rows[np.argsort(-undated_first(log.seconds[rows]), kind="stable")]
    return rng.permutation(rows[np.unique(log.users[rows], return_index=True)[1]])


def next_conversions(graph: Graph, most_users: int, rng: np.random.Generator) -> Split:
    """Up to half of the users lose one conversion, and keep the views and saves that led up to it.

    A dated one is their last, and takes its session and all that follows with it. An undated one is drawn at random.
    """
    log = graph.log
    chosen = last_of_each_user(log, log.conversions, rng)[: min(most_users, (len(graph.users) + 1) // 2)]
    dated, sessions = chosen[~np.isnan(log.seconds[chosen])], _sessions(log)
    cuts = np.full(len(graph.users), np.inf)
    cuts[log.users[dated]] = sessions[dated]
    is_later = (sessions >= cuts[log.users]) & ~np.isnan(log.seconds)
    hidden = is_later | (log.conversions & np.isin(log.pairs(), log.pairs()[chosen]))
    return Split.of(graph, hidden, hidden & log.conversions)


def new_places(graph: Graph, places: Indices, parts: int, rng: np.random.Generator) -> Iterator[Split]:
    """A split for each part of these places: all their reviews are hidden, and only they are ranked."""
    for part in np.array_split(rng.permutation(places), parts):
        among = np.isin(np.arange(graph.attraction_count), part)
        hidden = among[graph.log.attractions]
        yield Split.of(graph, hidden, hidden, among)


def new_cities(graph: Graph, parts: int, rng: np.random.Generator) -> Iterator[Split]:
    """A split for each part of the users who liked places in several cities: all their reviews in one are hidden.

    That is never the city with most of their likes. Of the others, one with more likes is more often drawn.
    """
    cities, visits, log = city_codes(graph), graph.visits, graph.log
    likes = visits.keep(visits.liked & (cities[visits.attractions] >= 0))
    pairs, counts = np.unique(likes.rows << 32 | cities[likes.attractions], return_counts=True)
    by_likes = np.lexsort((rng.random(len(pairs)), -counts, pairs >> 32))
    trips = by_likes[np.diff(pairs[by_likes] >> 32, prepend=-1) == 0]
    # The least of exponential draws falls to each in proportion to its rate.
    drawn = pairs[trips[np.argsort(rng.exponential(1 / counts[trips]))]]
    users, first = np.unique(drawn >> 32, return_index=True)
    destinations = np.full(len(graph.users), -1)
    destinations[users] = drawn[first] & 0xFFFFFFFF
    for part in np.array_split(rng.permutation(users), parts):
        if len(part):
            hidden = np.isin(log.users, part) & (cities[log.attractions] == destinations[log.users])
            split = Split.of(graph, hidden, hidden)
            yield replace(split, destinations=destinations[split.wanted.users])


@per_outline
def city_codes(graph: Graph) -> Indices:
    """A number from 0 up for each attraction's city, or -1. Provinces stand in if the catalogue names no city."""
    facts = graph.facts_of("city" if "city" in graph.relations else "province")
    attractions, _, cities = facts[facts[:, 0] < graph.attraction_count].T
    codes = np.full(graph.attraction_count, -1)
    codes[attractions] = np.unique(cities, return_inverse=True)[1]
    return codes


def random_places(log: ReviewLog, share: float, rng: np.random.Generator) -> Flags:
    """All reviews of a share of each user's places: at least one place, and never the only one."""
    pairs, reviews = np.unique(log.pairs(), return_inverse=True)
    users = pairs >> 32
    places = np.empty(len(pairs), int)
    places[np.lexsort((rng.random(len(pairs)), users))] = np.arange(len(pairs)) - np.searchsorted(users, users)
    counts = np.bincount(users)[users]
    return np.asarray(((counts > 1) & (places < np.maximum(1, np.round(share * counts))))[reviews])


def later_discoveries(log: ReviewLog) -> Flags:
    """The reviews that are a user's first of a place, and come after their first session."""
    is_first = np.zeros(len(log), bool)
    is_first[np.unique(log.pairs(), return_index=True)[1]] = True
    sessions = _sessions(log)
    return np.asarray(is_first & (sessions > sessions[np.searchsorted(log.users, log.users)]))


def _sessions(log: ReviewLog) -> Indices:
    """A number for each review that rises with each new user and each long pause."""
    pauses = np.diff(log.seconds, prepend=np.nan) > SESSION_GAP_SECONDS
    return np.cumsum(pauses | (np.diff(log.users, prepend=-1) != 0))
