"""Linking the names in a text to the graph's attractions and areas."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from sightgraph.core.geo import haversine_km
from sightgraph.core.labels import label_key
from sightgraph.core.records import Attraction, FactRelation
from sightgraph.graph.graph import Graph
from sightgraph.graph.ontology import PART_OF, identity

RANKS: tuple[FactRelation, ...] = ("province", "city", "district")
_NEAR_KM = 5.0


class Atlas:
    """Areas are compared by their keys, which `identity` gives."""

    def __init__(self, graph: Graph, attractions: Sequence[Attraction]) -> None:
        self._graph, self._attractions = graph, attractions
        self._areas: dict[tuple[str, str], list[int]] = defaultdict(list)
        for rank in RANKS:
            for entity in np.flatnonzero(graph.of_kind(rank)).tolist():
                for key in {identity(rank, label) for label in graph.labels[entity]}:
                    self._areas[rank, key].append(entity)
        self._wider: dict[int, list[int]] = defaultdict(list)
        for head, _, tail in graph.facts_of(PART_OF).tolist():
            self._wider[head].append(tail)

    def spelling(self, rank: str, label: str, cities: Collection[str] = ()) -> str | None:
        """The graph's own label for the area, if it has one of that rank, and in one of the `cities` if given."""
        entities = [
            each
            for each in self._entities(rank, label)
            if not cities or not self._holders([each], "city").isdisjoint(cities)
        ]
        labels = [self._graph.labels[entity][0] for entity in entities]
        return label if label in labels else next(iter(labels), None)

    def around(self, rank: str, label: str, wider_rank: str) -> set[str]:
        """The keys of the areas of `wider_rank` that hold, or are, an area of this name."""
        keys = self._holders(self._entities(rank, label), wider_rank)
        return keys | {identity(rank, label)} if rank == wider_rank else keys

    def _holders(self, entities: list[int], wider_rank: str) -> set[str]:
        keys: set[str] = set()
        for _ in RANKS:
            for entity in entities:
                if self._graph.kinds[self._graph.entity_kinds[entity]] == wider_rank:
                    keys.update(identity(wider_rank, each) for each in self._graph.labels[entity])
            entities = [wider for entity in entities for wider in self._wider.get(entity, ())]
        return keys

    def home(self, attraction: Attraction, rank: str) -> set[str]:
        """The keys that the attraction's area of this rank may have, going by its narrower areas if need be."""
        for own_rank in RANKS[RANKS.index(rank) :]:
            if label := getattr(attraction, own_rank):
                return self.around(own_rank, label, rank)
        return set()

    def named(self, name: str) -> list[Attraction]:
        return self._by_name.get(_name_key(name), [])

    def neighbour(self, name: str, attraction: Attraction) -> tuple[Attraction, float] | None:
        """The attraction of that name that can be near this one, and how sure the link is."""
        namesakes = self.named(name)
        if any(each.id == attraction.id for each in namesakes):
            return None
        distances = [(_km(attraction, each), each) for each in namesakes]
        if close := [(km, each.id, each) for km, each in distances if km is not None and km <= _NEAR_KM]:
            return min(close, key=lambda row: row[:2])[2], 0.9
        unplaced = [each for km, each in distances if km is None]
        if local := self.in_cities(unplaced, self.home(attraction, "city")):
            return (local[0], 0.8) if len(local) == 1 else None
        if len(namesakes) == 1 and unplaced and not any(self._differ(attraction, unplaced[0], rank) for rank in RANKS):
            # Of a large catalogue's short names, too many are also those of places that it lacks.
            return unplaced[0], 0.5 if attraction.city and len(name) < 4 else 0.65
        return None

    def in_cities(self, attractions: Iterable[Attraction], cities: set[str]) -> list[Attraction]:
        return [each for each in attractions if each.city and identity("city", each.city) in cities]

    def _differ(self, one: Attraction, other: Attraction, rank: str) -> bool:
        here, there = self.home(one, rank), self.home(other, rank)
        return bool(here and there and here.isdisjoint(there))

    def _entities(self, rank: str, label: str) -> list[int]:
        return self._areas.get((rank, identity(rank, label)), [])

    @cached_property
    def _by_name(self) -> dict[str, list[Attraction]]:
        found = defaultdict(list)
        for each in self._attractions:
            for key in set(map(_name_key, each.names)):
                found[key].append(each)
        return found


def _name_key(name: str) -> str:
    return label_key(name).removeprefix("the ")


def _km(one: Attraction, other: Attraction) -> float | None:
    if one.latitude is None or one.longitude is None or other.latitude is None or other.longitude is None:
        return None
    return float(haversine_km((one.latitude, one.longitude), np.array([[other.latitude, other.longitude]]))[0])
