"""The graph's own words: the names of attractions, areas, categories, periods, columns and their values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from sightgraph.ask.language import languages
from sightgraph.ask.values import Values
from sightgraph.core.areas import area_key
from sightgraph.core.categories import Category, find_category
from sightgraph.core.chinese import HAN, readings
from sightgraph.core.names import suggest
from sightgraph.core.periods import Period, find_period
from sightgraph.graph.filters.conditions import AREAS, Condition, Has, Named
from sightgraph.graph.filters.values import with_subcategories
from sightgraph.graph.graph import Graph, per_outline
from sightgraph.graph.name_forms import NameForms
from sightgraph.graph.ontology import ATTRACTION, BUILT_IN, NEAR, PRAISED_FOR, USER, identity
from sightgraph.graph.spelling import key_of

_LONGEST_VALUE = 40
_CITIES_OFFERED, _FAR_MORE = 3, 3


class Lexicon:
    """Every table is by `key_of`. `forms` has the names of attractions."""

    def __init__(self, values: Values) -> None:
        self.values, self.graph, self.forms = values, values.graph, NameForms(values.graph)
        grammars = [language.grammar for language in languages().values()]
        self.plurals = tuple(key_of(word) for grammar in grammars for word in grammar["plurals"])
        self.particles = {word for grammar in grammars for word in grammar["particles"]}
        self.links = {word for grammar in grammars for word in grammar["city_links"]} - {""}
        tables = _tables(self.graph)
        self._by_identity: dict[str, list[int]] = tables["identities"]
        self._areas: dict[str, list[list[int]]] = tables["areas"]
        self.own: dict[str, list[int]] = tables["own"]
        self.categories: dict[str, int] = tables["categories"]

    @cached_property
    def columns(self) -> dict[str, str]:
        """The user's own relations and columns. A column of unique values is no relation, so some rows are read."""
        names = [*(name for row in self.values.sampled for name in row.extra), *self.graph.relations]
        return {key_of(name): name for name in names if name not in (*BUILT_IN, NEAR) and len(key_of(name)) > 1}

    @cached_property
    def spelt(self) -> list[str]:
        """The keys that a mistyped word may have meant, besides the language's own."""
        areas = (key for key in self._areas if key.isascii() and self.area(key, "country", "province", "city"))
        return [*filter(str.isascii, self.categories), *areas]

    def area(self, key: str, *kinds: str) -> Has | None:
        """The areas of these kinds that go by the name, the one with most attractions first."""
        found = [each for each in self._areas.get(key, ()) if self.values.relation_to(each[1]) in kinds]
        if not found:
            return None
        best = min(found)[0]
        return self._has(entity for rank, entity in found if rank == best)

    def wide_area(self, key: str) -> Has | None:
        """A country, a province or a city. One source's city may be another's district, which then has more places."""
        wide, district = self.area(key, "country", "province", "city"), self.area(key, "district")
        if wide and wide.relation == "province" and not self.area(key, "city"):
            return Has("province", (*wide.entities, *self._cities_of(wide.entities[0])))
        if not wide or not district:
            return wide
        own, other = (len(self.values.members(each.entities[0])) for each in (wide, district))
        return Has("district", district.entities[:1] + wide.entities) if other > _FAR_MORE * own else wide

    def _cities_of(self, province: int) -> list[int]:
        """A source may give a place's city, and leave its province to be known."""
        heads, _, cities = self.graph.facts_of("city").T
        is_placed = self.values.known("province")[heads.clip(max=self.values.count - 1)]
        inside = np.isin(heads, self.values.members(province))
        own, placed = (np.bincount(cities[each], minlength=len(self.graph.entities)) for each in (inside, is_placed))
        return list(np.flatnonzero(2 * own > placed).tolist())

    def cities_like(self, name: str) -> list[int]:
        """The cities that are spelt most like the name, and then those with most attractions."""
        cities = np.flatnonzero(self.graph.of_kind(self.graph.city_kind)).tolist()
        cities.sort(key=lambda city: -len(self.values.members(city)))
        by_label = {label: city for city in reversed(cities) for label in self.graph.labels[city]}
        alike = [by_label[label] for label in suggest(name, by_label, _CITIES_OFFERED)]
        return list(dict.fromkeys([*alike, *cities]))[:_CITIES_OFFERED]

    def is_whole_area(self, key: str) -> bool:
        """Whether the name has its rank, as 西湖区 has."""
        return key in self._areas and all(rank == 0 for rank, _ in self._areas[key])

    def category(self, key: str, text: str) -> Condition | None:
        if key in self.categories:
            return self._with_subcategories([self.categories[key]])
        known = find_category(text)
        return self._of_hierarchy(known) if known else None

    def _of_hierarchy(self, category: Category) -> Condition:
        entities = self._by_identity.get(_identity("category", category.en))
        # Data that has only "Lake and river" keeps its lakes there.
        if not entities and category.parent and category.en.lower() in category.parent.lower().split(" and "):
            entities = self._by_identity.get(_identity("category", category.parent))
        return self._with_subcategories(entities) if entities else Named((category.en, category.zh))

    def _with_subcategories(self, entities: list[int]) -> Has:
        return Has("category", (entities[0], *sorted(with_subcategories(self.graph, set(entities)) - {entities[0]})))

    def period(self, period: Period) -> Has:
        entities = self._by_identity.get(_identity("dynasty", period.en), ())
        return Has("dynasty", tuple(entities[:1]), (period.en, period.zh))

    def own_value(self, key: str) -> Has | None:
        return self._has(self.own[key]) if key in self.own else None

    def aspect(self, name: str) -> Has | None:
        found = self.own_value(key_of(name))
        return found if found and found.relation == PRAISED_FOR else None

    def values_of(self, relation: str) -> Iterator[tuple[str, int]]:
        tails = np.unique(self.graph.facts_of(relation)[:, 2])
        for entity in tails[~self.graph.of_kind(USER)[tails]].tolist():
            yield key_of(self.graph.labels[entity][0]), entity

    def _has(self, entities: Iterable[int]) -> Has:
        ranked = sorted(set(entities), key=lambda entity: (-len(self.values.members(entity)), entity))
        return Has(self.values.relation_to(ranked[0]), tuple(ranked))


@per_outline
def _tables(graph: Graph) -> dict[str, dict[str, Any]]:
    return graph.indexes("lexicon", partial(_tables_of, graph))


def _tables_of(graph: Graph) -> dict[str, dict[str, Any]]:
    """An area comes with how far its key is from its name: 0 for the name, 1 without its rank and 2 for pinyin."""
    is_used = np.bincount(graph.facts[graph.facts[:, 0] < graph.attraction_count, 2], minlength=len(graph.entities)) > 0
    categories = dict[str, int]()
    identities, own = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    areas = defaultdict[str, list[list[int]]](list)
    for entity, labels in enumerate(graph.labels[graph.attraction_count :], graph.attraction_count):
        if (kind := graph.kinds[graph.entity_kinds[entity]]) in AREAS:
            for label in labels:
                areas[key_of(label)].append([0, entity])
                areas[short := key_of(area_key(label))].append([1, entity])
                if len(labels) == 1 and 2 <= len(short) <= 4 and all(map(HAN.match, short)):
                    for syllables in product(*(readings(character)[:2] for character in short)):
                        areas["".join(syllables)].append([2, entity])
        elif kind in ("category", "dynasty"):
            for label in labels:
                identities[_identity(kind, label)].append(entity)
                if kind == "category":
                    categories.setdefault(key_of(label), entity)
            if kind == "dynasty" and not find_period(labels[0]):
                own[key_of(labels[0])].append(entity)
        elif kind not in (*BUILT_IN, ATTRACTION, USER) and is_used[entity]:
            for key in {key_of(label) for label in labels}:
                if 2 <= len(key) <= _LONGEST_VALUE and not key.isdigit():
                    own[key].append(entity)
    return {"identities": dict(identities), "areas": dict(areas), "own": dict(own), "categories": categories}


def _identity(kind: str, label: str) -> str:
    return f"{kind} {identity(kind, label)}"
