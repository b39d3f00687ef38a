"""The knowledge graph: a catalogue and its interactions, as read-only arrays with integer indices."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial, wraps
from threading import RLock
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.events import REVIEW
from sightgraph.core.records import Triple
from sightgraph.graph.catalogue import Catalogue
from sightgraph.graph.columns import Coded, Texts, equal, take
from sightgraph.graph.comment_facts import with_claims, without_reviews
from sightgraph.graph.indexes import Indexes, built_afresh
from sightgraph.graph.interactions import Interactions
from sightgraph.graph.links import Links
from sightgraph.graph.log import ReviewLog
from sightgraph.graph.ontology import (
    ALSO_CALLED,
    BANDS,
    CITY_KINDS,
    GRADE,
    PART_OF,
    USER,
    USER_RELATIONS,
    identity,
    spell,
    weight_of,
)
from sightgraph.graph.places import Places
from sightgraph.graph.visits import Sparse
from sightgraph.graph.wholes import Wholes

Keys = ParamSpec("Keys")
Derived = TypeVar("Derived")

_FIGURES = "prices", "ratings", "review_counts", "fames", "visit_minutes"
_UNUSED_IN_OUTLINE = "currencies", "coverage", "findings", "inferred_cities", "claims"
_NO_LOG = ReviewLog.of([])[0]


@dataclass(frozen=True)
class Graph(Catalogue, Interactions):
    """Here `facts` also has those that rest on comments alone, which `claimed` marks.

    Nothing depends on the order of imported rows, or on the changes that led to the data.

    `text_vectors` is (attractions, d): unit vectors of the meaning of names and descriptions, or zeros for unknown.
    Only training and evaluation get any, so elsewhere d is 0.
    """

    claimed: Flags
    stored_reviews: int
    text_vectors: Floats

    @classmethod
    def of(cls, catalogue: Catalogue, interactions: Interactions, stored_reviews: int) -> "Graph":
        values = {each.name: getattr(part, each.name) for part in (catalogue, interactions) for each in fields(part)}
        values["facts"], claimed = with_claims(catalogue.facts, interactions.claims)
        no_vectors = np.zeros((catalogue.attraction_count, 0), np.float32)
        return cls(**values, claimed=claimed, stored_reviews=stored_reviews, text_vectors=no_vectors)

    def __getstate__(self) -> dict[str, Any]:
        """What is sent to a cluster's workers. The cached values are large, and quicker to work out again."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def indexes(self) -> Indexes:
        return built_afresh

    def use_indexes(self, indexes: Indexes) -> None:
        """A copy of the graph with other values does not get them."""
        vars(self)["indexes"] = indexes

    def inherit(self, earlier: "Graph") -> None:
        """Take over those of an earlier graph's indexes that are made from what has not changed."""
        ours, theirs = self.outline, earlier.outline
        if all(equal(getattr(ours, each.name), getattr(theirs, each.name)) for each in fields(Graph)):
            vars(self)["outline"] = theirs
        elif theirs.name_indexes and all(map(equal, _naming(ours), _naming(theirs))):
            vars(ours)["name_indexes"] = theirs.name_indexes
        for name, sources in _SOURCES.items():
            if name in vars(earlier) and all(map(equal, sources(self), sources(earlier))):
                vars(self).setdefault(name, vars(earlier)[name])

    @cached_property
    def outline(self) -> "Graph":
        """The graph without what events and most edits change: users, figures, their bands, currencies and findings.

        A later graph inherits it, and with it all that `per_outline` keeps.
        """
        values = {each.name: getattr(self, each.name) for each in fields(Graph)}
        count, no_rows = self.attraction_count, np.empty(0, int)
        values |= dict.fromkeys(_FIGURES, np.full(count, np.nan))
        values |= {name: take(values[name], no_rows) for name in _UNUSED_IN_OUTLINE}
        is_kept = np.array([name not in BANDS for name in self.relations], bool).take(self.facts[:, 1])
        values.update(facts=self.facts.compress(is_kept, axis=0), claimed=self.claimed[is_kept], stored_reviews=0)
        values.update(prominence=np.ones(count), users=(), log=_NO_LOG, text_vectors=np.zeros((count, 0), np.float32))
        outline = Graph(**values)
        outline.use_indexes(self.indexes)
        return outline

    def without(self, reviews: Flags) -> "Graph":
        """The graph as it would be had these rows of `log` never been written. Entities keep their indices."""
        claims = without_reviews(self.claims, reviews)
        facts, claimed = with_claims(self.facts[~self.claimed] if self.claimed.any() else self.facts, claims)
        graph = replace(self, log=self.log.keep(~reviews), facts=facts, claimed=claimed, claims=claims)
        if not len(self.claims):
            vars(graph)["outline"] = self.outline
        return graph

    @property
    def city_kind(self) -> str:
        """The kind of area that stands for a city: a catalogue that names no city may have provinces or districts."""
        return next((kind for kind in CITY_KINDS if kind in self.relations), "city")

    @cached_property
    def places(self) -> Places:
        names = self.labels.take(np.arange(self.attraction_count))
        return Places(
            *(self.attraction_ids, names, self.cities, self.other_id_indices, self.renown, self.aliases, self.wholes),
            indexes=partial(_name_index, self.outline),
        )

    @cached_property
    def cities(self) -> Coded:
        """The label of each attraction's city."""
        count, (heads, _, tails) = self.attraction_count, self.facts_of(self.city_kind).T
        attractions, first = np.unique(heads[heads < count], return_index=True)
        cities, codes = np.unique(tails[first], return_inverse=True)
        city_codes = np.full(count, -1, np.int32)
        city_codes[attractions] = codes
        return Coded(city_codes, Texts.of(self.labels[city][0] for city in cities.tolist()))

    @cached_property
    def renown(self) -> Floats:
        """An attraction's prominence and its likes in the project, together."""
        return np.asarray(self.prominence + self.like_counts)

    @cached_property
    def wholes(self) -> Wholes:
        return Wholes.of(self.facts_of(PART_OF), self.attraction_count)

    @cached_property
    def derived(self) -> dict[Hashable, Any]:
        """What `per_graph` keeps."""
        return {}

    @cached_property
    def name_indexes(self) -> dict[Hashable, Any]:
        """What `per_naming` keeps, in an outline."""
        return {}

    @cached_property
    def links(self) -> Links:
        hidden = self.of_kind(USER) | self.of_kind(GRADE)
        return self.indexes("links", lambda: Links.find(self.facts, self.attraction_count, hidden))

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
    def liked_by(self) -> Sparse:
        """Attractions by users: 1 where the user liked the attraction."""
        likes = self.visits.keep(self.visits.liked)
        return likes.matrix(np.ones(len(likes.attractions), np.float32), self.attraction_count).T.tocsr()

    @cached_property
    def like_counts(self) -> Indices:
        return np.bincount(self.visits.attractions[self.visits.liked], minlength=self.attraction_count)

    @cached_property
    def like_total(self) -> int:
        return int(self.like_counts.sum())

    def called(self, kind: str, label: str) -> list[int]:
        """The entities of a kind that go by this name, in any spelling."""
        return list(_by_identity(self, kind).get(identity(kind, label), ()))

    def city_called(self, label: str) -> tuple[str, list[int]]:
        """The cities of this name, or else the provinces or the districts, with their kind."""
        return next(((kind, found) for kind in CITY_KINDS if (found := self.called(kind, label))), ("city", []))

    def facts_of(self, relation: str) -> Indices:
        """Read-only, since callers share it."""
        return _facts_of(self, self.relations.index(relation) if relation in self.relations else -1)

    def visit(self, user: int, attraction: int, kind: int = REVIEW) -> Triple:
        return Triple(spell(USER, self.users[user]), USER_RELATIONS[kind], self.entities[attraction])

    def triples(self) -> Iterator[Triple]:
        """Every fact, the other names of entities that are not attractions, and what each user did."""
        entities, users = list(self.entities), [spell(USER, user) for user in self.users]
        for head, relation, tail in self.facts.tolist():
            yield Triple(entities[head], self.relations[relation], entities[tail])
        for entity, labels in enumerate(self.labels[self.attraction_count :], self.attraction_count):
            yield from (Triple(entities[entity], ALSO_CALLED, label) for label in labels[1:])
        visits = self.visits
        for user, attraction, kind in np.column_stack([visits.rows, visits.attractions, visits.kinds]).tolist():
            yield Triple(users[user], USER_RELATIONS[kind], entities[attraction])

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
        other_names = int((np.diff(self.labels.offsets[self.attraction_count :]) - 1).sum())
        named = np.flatnonzero(self.of_kind(USER)).tolist()
        users_in_facts = sum(self.labels[each][0] in self.user_indices for each in named)
        return {
            "attractions": self.attraction_count,
            "reviews": self.stored_reviews,
            "users": len(self.users),
            "entities": len(self.entities) + len(self.users) - users_in_facts,
            "triples": len(self.facts) + other_names + len(self.visits.attractions),
        }


_SOURCES: dict[str, Callable[[Graph], tuple[object, ...]]] = {
    "attraction_ids": lambda graph: (graph.entities, graph.attraction_count),
    "visits": lambda graph: (graph.log, graph.users),
    "user_indices": lambda graph: (graph.users,),
    "liked_by": lambda graph: (graph.log, graph.users, graph.attraction_count),
    "wholes": lambda graph: (graph.facts_of(PART_OF), graph.attraction_count),
    "cities": lambda graph: (graph.facts_of(graph.city_kind), graph.labels, graph.attraction_count),
    "links": lambda graph: (graph.facts, graph.attraction_count, graph.of_kind(USER)),
    "places": lambda graph: (
        graph.entities,
        graph.labels,
        graph.other_ids,
        graph.aliases,
        graph.facts_of(graph.city_kind),
        graph.facts_of(PART_OF),
        graph.renown,
    ),
}
"""For each cached property that is slow to make, all that it is made from."""


def per_graph(build: Callable[Concatenate[Graph, Keys], Derived]) -> Callable[Concatenate[Graph, Keys], Derived]:
    """Keep a function's results for as long as the graph lives. Its other arguments must have few values.

    A result should not refer to the graph, or a replaced graph would have to wait for the cycle collector.
    """

    @wraps(build)
    def kept(graph: Graph, /, *keys: Keys.args, **named: Keys.kwargs) -> Derived:
        key = build, keys, *named.items()
        held = graph.derived
        found: Derived = held[key] if key in held else _once(held, key, build, graph, *keys, **named)
        return found

    return kept


def per_outline(build: Callable[Concatenate[Graph, Keys], Derived]) -> Callable[Concatenate[Graph, Keys], Derived]:
    """The same for a function that needs only the graph's `outline`, and gets just that."""
    kept = per_graph(build)

    @wraps(build)
    def of_outline(graph: Graph, /, *keys: Keys.args, **named: Keys.kwargs) -> Derived:
        return kept(graph if graph.log is _NO_LOG else graph.outline, *keys, **named)

    return of_outline


def per_naming(build: Callable[[Graph], Derived]) -> Callable[[Graph], Derived]:
    """The same for a function of the names of attractions, their cities and their countries, which few edits change.

    Its result must not hold the index of any entity but an attraction.
    """

    @wraps(build)
    def kept(graph: Graph) -> Derived:
        outline = graph if graph.log is _NO_LOG else graph.outline
        found: Derived = _once(outline.name_indexes, build, build, outline)
        return found

    return kept


def _naming(graph: Graph) -> Iterator[object]:
    """All that `per_naming` may read."""
    yield from (graph.labels.take(np.arange(graph.attraction_count)), graph.aliases)
    for kind in graph.city_kind, "city", "country":
        heads, _, areas = graph.facts_of(kind).T
        distinct, rows = np.unique(areas, return_inverse=True)
        yield from (heads.clip(max=graph.attraction_count), rows, graph.labels.take(distinct))


def _once(held: dict[Hashable, Any], key: Hashable, build: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    """Requests that need it at the same moment wait for one of them to build it."""
    with held.setdefault((RLock, key), RLock()):
        if key not in held:
            held[key] = build(*arguments, **named)
    return held[key]


def _name_index(outline: Graph, name: str, build: Callable[[], Derived]) -> Derived:
    found: Derived = _once(outline.name_indexes, name, outline.indexes, name, build)
    return found


@per_outline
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
