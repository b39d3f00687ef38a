"""The graph for callers without the token: nothing in it rests on fewer than three users.

Its reviews have lost their writers, so no code that reads it can lead from one of a user's likes to another. What
several users liked together is known only through `co_like_counts`, which counts from three up.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache

import numpy as np

from sightgraph.core.arrays import Flags, Indices
from sightgraph.core.records import ANONYMOUS, COMMENT, Fact
from sightgraph.graph.graph import Graph, per_graph
from sightgraph.graph.log import ReviewLog
from sightgraph.graph.ontology import USER
from sightgraph.graph.visits import Sparse

FEWEST_SHARING = 3


@dataclass(frozen=True)
class PublicGraph(Graph):
    """Each visit has a nameless user of its own. `signed` has the same facts and words, and the real users' reviews."""

    signed: Graph

    def stats(self) -> dict[str, int]:
        return self.signed.stats()


def public_graph(graph: Graph) -> Graph:
    """A graph that knows no user is its own public graph."""
    if not (graph.users or graph.claimed.any() or graph.of_kind(USER).any()):
        return graph
    signed = _without_lone_words(graph)
    log = _unsigned(signed)
    values = {each.name: getattr(signed, each.name) for each in fields(Graph)}
    values.update(log=log, users=[""] * (int(log.users.max(initial=-1)) + 1), claims=signed.claims[:0])
    return PublicGraph(**values, signed=signed)


def public_facts(facts: Sequence[Fact]) -> list[Fact]:
    """Without those that only the comments of one or two users state."""
    speakers = defaultdict(set)
    for fact in facts:
        if fact.origin == COMMENT:
            speakers[fact[:3]].add(fact.time if fact.user == ANONYMOUS else (fact.user,))
    return [fact for fact in facts if fact.origin != COMMENT or len(speakers[fact[:3]]) >= FEWEST_SHARING]


def co_like_counts(graph: Graph, likes: Sequence[int]) -> Indices:
    """For each attraction, how many users liked it and all of these. In a public graph, one or two count as none."""
    signed, fewest = _source(graph)
    users = _users_who_liked(signed, likes[0])
    for like in likes[1:]:
        users = np.intersect1d(users, _users_who_liked(signed, like), assume_unique=True)
    counts = np.bincount(_likes_by_user(signed)[users].indices, minlength=graph.attraction_count)
    return np.where(counts >= fewest, counts, 0)


def co_like_counter(graph: Graph) -> Callable[[int, int], int]:
    """The same for single pairs, of which many have the same first attraction."""
    signed, fewest = _source(graph)

    @lru_cache(maxsize=32)
    def has_liked(attraction: int) -> Flags:
        marked = np.zeros(len(signed.users), bool)
        marked[_users_who_liked(signed, attraction)] = True
        return marked

    def count(start: int, end: int) -> int:
        shared = int(np.count_nonzero(has_liked(start).take(_users_who_liked(signed, end))))
        return shared if shared >= fewest else 0

    return count


def _source(graph: Graph) -> tuple[Graph, int]:
    """The graph that knows who liked what, and the least count that may be told."""
    return (graph.signed, FEWEST_SHARING) if isinstance(graph, PublicGraph) else (graph, 1)


def _users_who_liked(graph: Graph, attraction: int) -> Indices:
    liked_by = graph.liked_by
    return np.asarray(liked_by.indices[liked_by.indptr[attraction] : liked_by.indptr[attraction + 1]])


@per_graph
def _likes_by_user(graph: Graph) -> Sparse:
    by_user: Sparse = graph.liked_by.T.tocsr()
    return by_user


def _without_lone_words(graph: Graph) -> Graph:
    """Without the facts and the words that only the comments of one or two users give to a place."""
    log, claims = graph.log, graph.claims
    # A review without a user has a negative number of its own, and counts as one person.
    speakers = claims[:, 0].copy()
    speakers[speakers >= 0] = log.users[speakers[speakers >= 0]]
    claims = claims[_is_shared(_numbered(claims[:, 1:]), speakers)]
    numbers = _numbered(np.vstack([graph.facts[graph.claimed], claims[:, 1:]]))
    kept, count = ~graph.claimed, int(graph.claimed.sum())
    kept[graph.claimed] = np.isin(numbers[:count], numbers[count:])
    kept &= ~graph.of_kind(USER)[graph.facts[:, ::2]].any(axis=1)
    reviews, words = log.terms.T
    # One number for each place, verdict and word.
    verdicts = 2 * log.attractions[reviews].astype(np.int64) + log.liked[reviews]
    uses = verdicts << 32 | words.astype(np.uint32)
    terms = log.terms[_is_shared(uses, log.users[reviews])]
    if kept.all() and len(terms) == len(log.terms):
        return graph
    return replace(
        graph, facts=graph.facts[kept], claimed=graph.claimed[kept], claims=claims, log=replace(log, terms=terms)
    )


def _unsigned(graph: Graph) -> ReviewLog:
    """The likes of each place that has enough of them, and the same for dislikes, with a new user for each visit."""
    log, visits = graph.log, graph.visits
    verdicts = 2 * visits.attractions + visits.liked
    entries = np.searchsorted(visits.rows << 32 | visits.attractions, log.pairs())
    kept = (np.bincount(verdicts)[verdicts] >= FEWEST_SHARING)[entries]
    users = np.unique(entries[kept], return_inverse=True)[1].astype(np.int32)
    log, order = log.keep(kept), np.argsort(users, kind="stable")
    terms = np.column_stack([np.argsort(order)[log.terms[:, 0]], log.terms[:, 1]])
    return replace(log, users=users).taken(order, terms)


def _is_shared(keys: Indices, people: Indices) -> Flags:
    """For each row, whether enough different people have its key."""
    order = np.lexsort((people, keys))
    new_key, new_person = np.ones((2, len(keys)), bool)
    new_key[1:], new_person[1:] = np.diff(keys[order]) != 0, np.diff(people[order]) != 0
    groups, shared = new_key.cumsum() - 1, np.empty(len(keys), bool)
    shared[order] = np.bincount(groups, new_key | new_person)[groups] >= FEWEST_SHARING
    return shared


def _numbered(rows: Indices) -> Indices:
    return np.asarray(np.unique(rows, axis=0, return_inverse=True)[1]).ravel()
