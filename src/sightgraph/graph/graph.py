"""The knowledge graph as an immutable snapshot of integer-indexed arrays."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.names import name_in
from sightgraph.core.records import Review, Triple
from sightgraph.graph.comment_facts import with_claims, without_reviews
from sightgraph.graph.links import Links
from sightgraph.graph.log import ReviewLog
from sightgraph.graph.ontology import ALSO_CALLED, USER, VISITED, identity, spell, weight_of
from sightgraph.graph.places import Places
from sightgraph.graph.visits import Sparse, Visits

Keys = ParamSpec("Keys")
Derived = TypeVar("Derived")


@dataclass(frozen=True)
class Graph:
    """Entities 0 to `attraction_count` - 1 are the attractions, ordered by id; users have their own index.

    `entities` spells each entity as exports do, `labels` lists its names for people, and `entity_kinds`
    indexes `kinds`. `facts` is (n, 3): head, relation, tail. The arrays from `coords` to `fames`
    have a row for each attraction, with NaN or None for unknown; `zones` are given only beside `hours`.
    `closed` marks those that a catalogue says have closed for good.
    `terms` is (n, 2): an attraction, and a word of its names or description.
    `aliases` leads from an attraction's other ids to its index.
    `claims` are what comments say, and `claimed` marks the facts that rest on those alone.
    Nothing depends on the order of imported rows.
    """

    entities: list[str]
    labels: list[list[str]]
    kinds: list[str]
    entity_kinds: Indices
    relations: list[str]
    facts: Indices
    claimed: Flags
    claims: Indices
    coords: Floats
    prices: Floats
    currencies: list[str | None]
    hours: list[str | None]
    zones: list[str | None]
    closed: Flags
    ratings: Floats
    review_counts: Floats
    fames: Floats
    terms: Indices
    aliases: dict[str, int]
    users: list[str]
    log: ReviewLog
    stored_reviews: int

    def __getstate__(self) -> dict[str, Any]:
        """What is sent to a cluster's workers. The cached values are large, and quicker to work out again."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def attraction_count(self) -> int:
        return len(self.prices)

    @cached_property
    def attraction_ids(self) -> list[str]:
        return self.entities[: self.attraction_count]

    def without(self, reviews: Flags) -> "Graph":
        """The graph as it would be had these rows of `log` never been written. Entities keep their indices."""
        claims = without_reviews(self.claims, reviews)
        facts, claimed = (
            with_claims(self.facts[~self.claimed], claims) if len(self.claims) else (self.facts, self.claimed)
        )
        return replace(self, log=self.log.keep(~reviews), facts=facts, claimed=claimed, claims=claims)

    @cached_property
    def visits(self) -> Visits:
        return self.log.visits(len(self.users))

    @cached_property
    def user_indices(self) -> dict[str, int]:
        return {user: index for index, user in enumerate(self.users)}

    def histories_of(self, users: Sequence[str], reviews: Sequence[Sequence[Review]]) -> Visits:
        """The histories that each user's reviews make, which may be newer than the graph."""
        histories = ReviewLog.of_users(reviews, self.places.by_id).visits(len(users))
        return replace(histories, users=np.array([self.user_indices.get(user, -1) for user in users], int))

    @cached_property
    def places(self) -> Places:
        cities: list[str | None] = [None] * self.attraction_count
        for head, _, tail in self.facts_of("city").tolist():
            if head < self.attraction_count:
                cities[head] = cities[head] or self.labels[tail][0]
        fame = self.renown.tolist()
        return Places(self.attraction_ids, self.labels[: self.attraction_count], cities, self.aliases, fame)

    @cached_property
    def renown(self) -> Floats:
        """How well each attraction is known: its reviews in the catalogue, its pages in Wikimedia, and its fans."""
        return np.asarray(np.nansum([self.review_counts, self.fames], axis=0) + self.fan_counts)

    @cached_property
    def derived(self) -> dict[Hashable, Any]:
        """What `per_graph` keeps."""
        return {}

    @cached_property
    def links(self) -> Links:
        return Links.find(self.facts, self.attraction_count, hidden=self.of_kind(USER))

    @cached_property
    def link_weights(self) -> Floats:
        return np.array([weight_of(relation) for relation in self.relations], np.float32)[self.links.relations]

    @cached_property
    def categories(self) -> Sparse:
        """Attractions by the categories that several share: 1 where the attraction is of it."""
        is_category = np.array([name == "category" for name in self.relations], bool)[self.links.relations]
        members: Sparse = (self.links.members[:, np.flatnonzero(is_category)] > 0).astype(np.float32)
        return members

    @cached_property
    def fans(self) -> Sparse:
        """Attractions by users: 1 where the user liked the attraction."""
        likes = self.visits.keep(self.visits.liked)
        return likes.matrix(np.ones(len(likes.attractions), np.float32), self.attraction_count).T.tocsr()

    @cached_property
    def fan_counts(self) -> Indices:
        return np.bincount(self.visits.attractions[self.visits.liked], minlength=self.attraction_count)

    def name(self, entity: int, language: str) -> str:
        return name_in(self.labels[entity], language)

    def of_kind(self, kind: str) -> Flags:
        return np.asarray(self.entity_kinds == (self.kinds.index(kind) if kind in self.kinds else -1))

    def value(self, entity: int) -> str:
        """The spelling without its kind, which `called` accepts, and which tells namesakes apart."""
        return self.entities[entity].removeprefix(f"{self.kinds[self.entity_kinds[entity]]}:")

    def called(self, kind: str, label: str) -> list[int]:
        """The entities of a kind that go by this name, in any spelling."""
        return list(_by_identity(self, kind).get(identity(kind, label), ()))

    def facts_of(self, relation: str) -> Indices:
        """Read-only, since callers share it."""
        return _facts_of(self, self.relations.index(relation) if relation in self.relations else -1)

    def triple(self, fact: int) -> Triple:
        head, relation, tail = self.facts[fact].tolist()
        return Triple(self.entities[head], self.relations[relation], self.entities[tail])

    def visit(self, user: int, attraction: int) -> Triple:
        return Triple(spell(USER, self.users[user]), VISITED, self.entities[attraction])

    def triples(self) -> Iterator[Triple]:
        """Every fact, the other names of entities that are not attractions, and every visit."""
        yield from map(self.triple, range(len(self.facts)))
        for entity in range(self.attraction_count, len(self.entities)):
            for label in self.labels[entity][1:]:
                yield Triple(self.entities[entity], ALSO_CALLED, label)
        yield from map(self.visit, self.visits.rows.tolist(), self.visits.attractions.tolist())

    def with_likes(self) -> tuple[Indices, Indices]:
        """The facts and the likes as triples, and each entity's kind. Users, their kind and `liked` come last."""
        likes = self.visits.keep(self.visits.liked)
        relation, users = np.full(len(likes.rows), len(self.relations)), len(self.entities) + np.arange(len(self.users))
        # A user whom imported triples name is an entity already.
        for entity in np.flatnonzero(self.of_kind(USER)).tolist():
            if (user := self.user_indices.get(self.labels[entity][0])) is not None:
                users[user] = entity
        triples = np.vstack([self.facts, np.column_stack([users[likes.rows], relation, likes.attractions])])
        return triples, np.concatenate([self.entity_kinds, np.full(len(self.users), len(self.kinds))])

    def stats(self) -> dict[str, int]:
        other_names = sum(len(labels) - 1 for labels in self.labels[self.attraction_count :])
        users_in_facts = sum(self.labels[each][0] in self.user_indices for each in np.flatnonzero(self.of_kind(USER)))
        return {
            "attractions": self.attraction_count,
            "reviews": self.stored_reviews,
            "users": len(self.users),
            "entities": len(self.entities) + len(self.users) - users_in_facts,
            "triples": len(self.facts) + other_names + len(self.visits.attractions),
        }


def per_graph(build: Callable[Concatenate[Graph, Keys], Derived]) -> Callable[Concatenate[Graph, Keys], Derived]:
    """Keep a function's results for as long as the graph lives. Its other arguments must have few values.

    A result should not refer to the graph, or a replaced graph would have to wait for the cycle collector.
    """

    @wraps(build)
    def kept(graph: Graph, /, *keys: Keys.args, **named: Keys.kwargs) -> Derived:
        if (key := (build, keys, *named.items())) not in graph.derived:
            graph.derived.setdefault(key, build(graph, *keys, **named))
        found: Derived = graph.derived[key]
        return found

    return kept


@per_graph
def _by_identity(graph: Graph, kind: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for entity in np.flatnonzero(graph.of_kind(kind)).tolist():
        for key in {identity(kind, label) for label in (*graph.labels[entity], graph.value(entity))}:
            found.setdefault(key, []).append(entity)
    return found


@per_graph
def _facts_of(graph: Graph, relation: int) -> Indices:
    facts = np.asarray(graph.facts[graph.facts[:, 1] == relation])
    facts.setflags(write=False)
    return facts
