"""Records into the graph that the ontology describes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from sightgraph.assemble.attractions import default_id
from sightgraph.assemble.entities import Entities
from sightgraph.assemble.rows import is_blank
from sightgraph.core.arrays import Indices
from sightgraph.core.names import fold, split_values
from sightgraph.core.records import Attraction, Review, Triple
from sightgraph.graph import ontology
from sightgraph.graph.graph import Graph
from sightgraph.graph.log import ReviewLog
from sightgraph.graph.ontology import ATTRACTION, ATTRIBUTES, LOCATIONS, OTHER, USER
from sightgraph.text.words import terms

Fact = tuple[int, str, int]

_LONGEST_LABEL = 80
_MOST_NUMERIC_LEVELS = 12
_NUMERIC = re.compile(r"[\d.,:/T +-]+")
_NOT_A_LABEL = re.compile(r"https?://|\{")


def build_graph(attractions: Sequence[Attraction], reviews: Sequence[Review], triples: Sequence[Triple]) -> Graph:
    """Attractions come sorted by id, triples sorted, and reviews merged and in the order of import."""
    entities = Entities(attractions)
    facts = [*_attribute_facts(attractions, entities), *_column_facts(attractions, entities)]
    own = _OwnTriples(attractions, entities)
    for triple in triples:
        own.add(triple)
    facts += own.facts
    relations = {name: index for index, name in enumerate(sorted({relation for _, relation, _ in facts}))}
    kinds = {name: index for index, name in enumerate(sorted(set(entities.kinds)))}
    numbered = sorted({(head, relations[relation], tail) for head, relation, tail in facts})
    users, log = _log([*own.visits, *reviews], {each.id: index for index, each in enumerate(attractions)})
    numbers = np.array(
        [(each.latitude, each.longitude, each.price, each.rating, each.review_count) for each in attractions],
        float,
    ).reshape(-1, 5)
    return Graph(
        entities=entities.spellings,
        labels=entities.labels,
        kinds=list(kinds),
        entity_kinds=np.array([kinds[kind] for kind in entities.kinds], np.int32),
        relations=list(relations),
        facts=np.array(numbered, np.int32).reshape(-1, 3),
        coords=numbers[:, :2],
        prices=numbers[:, 2],
        currencies=[each.currency for each in attractions],
        ratings=numbers[:, 3],
        review_counts=numbers[:, 4],
        terms=_terms(" | ".join([*each.names, each.description or ""]) for each in attractions),
        users=users,
        log=log,
        stored_reviews=len(reviews),
    )


def _attribute_facts(attractions: Sequence[Attraction], entities: Entities) -> Iterator[Fact]:
    values = [{name: each.values(attraction) for name, each in ATTRIBUTES.items()} for attraction in attractions]
    qualifiers = _qualifiers(values)
    for index, known in enumerate(values):
        parent = None
        for name, labels in known.items():
            for position, label in enumerate(labels):
                wider = qualifiers.get((name, fold(label)))
                entity = entities.add(name, label, known[wider][0] if wider and known[wider] else None)
                yield index, name, entity
                if name in LOCATIONS and position == 0:
                    if parent is not None:
                        yield entity, ontology.PART_OF, parent
                    parent = entity


def _qualifiers(values: list[dict[str, Sequence[str]]]) -> dict[tuple[str, str], str]:
    """For each city or district whose label several places share, the wider kind that tells them apart."""
    parents = defaultdict(set)
    for known in values:
        for kind, wider_kinds in (
            ("city", ("country", "province")),
            ("district", ("country", "province", "city")),
        ):
            for label in known[kind]:
                for wider in wider_kinds:
                    if known[wider]:
                        parents[LOCATIONS.index(wider), kind, fold(label)].add(fold(known[wider][0]))
    # Sorted, so that the narrowest kind that differs comes last and wins.
    return {(kind, label): LOCATIONS[at] for (at, kind, label), seen in sorted(parents.items()) if len(seen) > 1}


def _column_facts(attractions: Sequence[Attraction], entities: Entities) -> Iterator[Fact]:
    """A user's own column is a relation, for each value that several attractions share."""
    columns: dict[str, list[tuple[int, str]]] = defaultdict(list)
    names: dict[str, str] = {}
    for index, attraction in enumerate(attractions):
        for heading, cell in attraction.extra.items():
            if not is_blank(cell) and not _NOT_A_LABEL.match(cell):
                name = names.setdefault(fold(heading), heading)
                columns[name] += [(index, label) for label in split_values(cell) if len(label) <= _LONGEST_LABEL]
    for heading, cells in sorted(columns.items()):
        counts = Counter(fold(label) for _, label in cells)
        # Two places of the same size in square metres, or last edited on one day, have nothing in common.
        if len(counts) > _MOST_NUMERIC_LEVELS and all(map(_NUMERIC.fullmatch, counts)):
            continue
        relation = f"{heading}_" if fold(heading) in {*ontology.BUILT_IN, ATTRACTION, USER, OTHER} else heading
        for index, label in cells:
            if counts[fold(label)] > 1:
                yield index, relation, entities.add(relation, label)


class _OwnTriples:
    """Imported triples, tied to the entities that the graph has already."""

    def __init__(self, attractions: Sequence[Attraction], entities: Entities) -> None:
        self.facts: list[Fact] = []
        self.visits: list[Review] = []
        self._entities = entities
        self._kinds = {fold(kind): kind for kind in (*entities.kinds, *ATTRIBUTES, USER) if kind != ATTRACTION}
        # A catalogue without ids leaves its users only names to write in their triples.
        unnumbered = [(each.name, index) for index, each in enumerate(attractions) if each.id == default_id(each)]
        counts = Counter(name for name, _ in unnumbered)
        self._by_name = {name: index for name, index in unnumbered if counts[name] == 1}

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
        return self._by_name.get(text) if index is None else index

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


def _log(reviews: Sequence[Review], attraction_indices: dict[str, int]) -> tuple[list[str], ReviewLog]:
    users = sorted({review.user for review in reviews})
    user_indices = {user: index for index, user in enumerate(users)}
    who = np.array([user_indices[review.user] for review in reviews], np.int32)
    where = np.array([attraction_indices[review.attraction] for review in reviews], np.int32)
    ratings = np.array([review.rating for review in reviews], float)
    seconds = np.array([review.seconds for review in reviews], float)
    order = np.lexsort((where, np.nan_to_num(seconds, nan=-np.inf), who))
    words = _terms(reviews[row].comment for row in order.tolist())
    return users, ReviewLog(who[order], where[order], ratings[order], seconds[order], words)


def _terms(texts: Iterable[str | None]) -> Indices:
    pairs = ((row, term) for row, text in enumerate(texts) if text for term in terms(text))
    return np.fromiter(chain.from_iterable(pairs), np.int32).reshape(-1, 2)
