"""Records into the graph that the ontology describes."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.core.names import fold
from sightgraph.core.records import ANONYMOUS, COMMENT, Attraction, Fact, Review, Triple
from sightgraph.core.zones import time_zone
from sightgraph.graph import ontology
from sightgraph.graph.comment_facts import with_claims
from sightgraph.graph.graph import Graph
from sightgraph.graph.log import ReviewLog
from sightgraph.graph.ontology import ASPECTS, ATTRACTION, ATTRIBUTES, LOCATIONS, NEAR, OTHER, PRAISED_FOR, USER
from sightgraph.ingest.graph_build.attributes import attribute_facts, column_facts, hierarchy_facts, wider_period_facts
from sightgraph.ingest.graph_build.entities import Edge, Entities
from sightgraph.ingest.graph_build.extracted import filled
from sightgraph.ingest.resolve.ids import ids_by_name
from sightgraph.ingest.resolve.merge import informed
from sightgraph.text.words import terms


def build_graph(
    attractions: Sequence[Attraction],
    reviews: Sequence[Review],
    triples: Sequence[Triple],
    extracted: Sequence[Fact] | None = None,
) -> Graph:
    """Attractions come sorted by id, triples sorted, and reviews merged and in the order of import.

    `extracted` is None unless the project's texts have been read.
    """
    attractions = list(filled(informed(attractions, reviews), extracted or ()))
    entities, indices = Entities(attractions), {each.id: index for index, each in enumerate(attractions)}
    facts = [*attribute_facts(attractions, entities), *column_facts(attractions, entities)]
    own = _OwnTriples(attractions, entities)
    for triple in triples:
        own.add(triple)
    facts += [*own.facts, *wider_period_facts(attractions, entities), *hierarchy_facts(entities)]
    said = [] if extracted is None else _said(extracted, entities, indices)
    facts += [edge for fact, edge in said if fact.origin != COMMENT]
    names = {relation for _, relation, _ in facts}.union(() if extracted is None else (NEAR, PRAISED_FOR))
    relations = {name: index for index, name in enumerate(sorted(names))}
    kinds = {name: index for index, name in enumerate(sorted(set(entities.kinds)))}
    numbered = np.array([(head, relations[relation], tail) for head, relation, tail in facts], np.int32).reshape(-1, 3)
    users, log, logged = _log([*own.visits, *(each for each in reviews if each.user != ANONYMOUS)], indices)
    claims = _claims([each for each in said if each[0].origin == COMMENT], logged, relations)
    known, claimed = with_claims(numbered, claims)
    texts = [[*each.names, each.description or ""] for each in attractions]
    for review in reviews:
        if review.user == ANONYMOUS and review.comment:
            texts[indices[review.attraction]].append(review.comment)
    numbers = np.array(
        [
            (each.latitude, each.longitude, each.price, each.rating, each.review_count, each.fame)
            for each in attractions
        ],
        float,
    ).reshape(-1, 6)
    return Graph(
        entities=entities.spellings,
        labels=entities.labels,
        kinds=list(kinds),
        entity_kinds=np.array([kinds[kind] for kind in entities.kinds], np.int32),
        relations=list(relations),
        facts=known,
        claimed=claimed,
        claims=claims,
        coords=numbers[:, :2],
        prices=numbers[:, 2],
        currencies=[each.currency for each in attractions],
        hours=[each.opening_hours for each in attractions],
        zones=[each.timezone or time_zone(each) if each.opening_hours else None for each in attractions],
        closed=np.array([bool(each.closed) for each in attractions], bool),
        ratings=numbers[:, 3],
        review_counts=numbers[:, 4],
        fames=numbers[:, 5],
        terms=_terms(map(" | ".join, texts)),
        aliases={other: index for index, each in enumerate(attractions) for other in each.other_ids},
        users=users,
        log=log,
        stored_reviews=len(reviews),
    )


class _OwnTriples:
    """Imported triples, tied to the entities that the graph has already."""

    def __init__(self, attractions: Sequence[Attraction], entities: Entities) -> None:
        self.facts: list[Edge] = []
        self.visits: list[Review] = []
        self._entities = entities
        self._kinds = {fold(kind): kind for kind in (*entities.kinds, *ATTRIBUTES, USER) if kind != ATTRACTION}
        mains = {other: each.id for each in attractions for other in each.other_ids}
        self._ids = {name: mains.get(known, known) for name, known in ids_by_name(attractions).items()} | mains

    def add(self, triple: Triple) -> None:
        key = fold(triple.relation)
        relation = key if key in ontology.BUILT_IN else self._kinds.get(key, triple.relation)
        user = triple.head.removeprefix(f"{USER}:")
        if relation == ontology.VISITED and user != triple.head and self._attraction(triple.tail) is not None:
            self.visits.append(Review(user, self._entities.spellings[self._entity(triple.tail)]))
        elif relation == ontology.ALSO_CALLED:
            self._entities.add_label(self._entity(triple.head, *LOCATIONS, *ATTRIBUTES), triple.tail)
        elif relation == ontology.PART_OF:
            self.facts.append((self._entity(triple.head, *LOCATIONS), relation, self._entity(triple.tail, *LOCATIONS)))
        elif relation == ontology.SUBCATEGORY_OF:
            ends = [self._entity(end, new_kind="category") for end in (triple.head, triple.tail)]
            self.facts.append((ends[0], relation, ends[1]))
        else:
            kind = OTHER if key == USER else self._kinds.get(key, OTHER)
            self.facts.append((self._entity(triple.head), relation, self._entity(triple.tail, new_kind=kind)))

    def _attraction(self, text: str) -> int | None:
        index = self._entities.get(ATTRACTION, text)
        return self._entities.get(ATTRACTION, self._ids[text]) if index is None and text in self._ids else index

    def _entity(self, text: str, *known_kinds: str, new_kind: str = OTHER) -> int:
        """An attraction, else what `kind:Label` spells, else an existing entity of `known_kinds`, else a new one."""
        if (index := self._attraction(text)) is not None:
            return index
        prefix, _, label = text.partition(":")
        if label and fold(prefix) in self._kinds:
            return self._entities.add(self._kinds[fold(prefix)], label)
        for kind in known_kinds:
            if (index := self._entities.get(kind, text)) is not None:
                return index
        return self._entities.add(new_kind, text)


def _said(extracted: Sequence[Fact], entities: Entities, indices: dict[str, int]) -> list[tuple[Fact, Edge]]:
    """Every aspect is an entity, used or not, so that no comment changes the indices of the others."""
    for aspect, chinese in ASPECTS.items():
        entities.add_label(entities.add(PRAISED_FOR, aspect), chinese)
    tails: dict[str, Callable[[str], int | None]] = {NEAR: indices.get, PRAISED_FOR: partial(entities.get, PRAISED_FOR)}
    return [
        (fact, (indices[fact.attraction], fact.relation, tail))
        for fact in extracted
        if fact.relation in tails and (tail := tails[fact.relation](fact.value)) is not None
    ]


def _claims(said: Sequence[tuple[Fact, Edge]], logged: Sequence[Review], relations: dict[str, int]) -> Indices:
    rows = {
        (each.attraction, each.user, each.time): row for row, each in enumerate(logged if said else ()) if each.comment
    }
    claims = [
        (
            rows.setdefault((fact.attraction, fact.user or "", fact.time), -1 - len(rows)),
            head,
            relations[relation],
            tail,
        )
        for fact, (head, relation, tail) in said
    ]
    return np.unique(np.array(claims, np.int32).reshape(-1, 4), axis=0)


def _log(reviews: Sequence[Review], attraction_indices: dict[str, int]) -> tuple[list[str], ReviewLog, list[Review]]:
    """The users, the log, and the reviews in its order."""
    users = sorted({review.user for review in reviews})
    user_indices = {user: index for index, user in enumerate(users)}
    who = np.array([user_indices[review.user] for review in reviews], np.int32)
    where = np.array([attraction_indices[review.attraction] for review in reviews], np.int32)
    ratings = np.array([review.rating for review in reviews], float)
    seconds = np.array([review.seconds for review in reviews], float)
    order = np.lexsort((where, np.nan_to_num(seconds, nan=-np.inf), who))
    logged = [reviews[row] for row in order.tolist()]
    words = _terms(review.comment for review in logged)
    return users, ReviewLog(who[order], where[order], ratings[order], seconds[order], words), logged


def _terms(texts: Iterable[str | None]) -> Indices:
    pairs = ((row, term) for row, text in enumerate(texts) if text for term in terms(text))
    return np.fromiter(chain.from_iterable(pairs), np.int32).reshape(-1, 2)
