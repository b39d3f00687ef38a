"""What there is to choose from: a graph's cities and categories, as the filters take them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sightgraph.core.arrays import Indices
from sightgraph.core.checks import check_choice
from sightgraph.core.names import LANGUAGES
from sightgraph.graph.captions import caption, wider_area
from sightgraph.graph.filters.values import with_subcategories
from sightgraph.graph.graph import Graph, per_graph, per_outline
from sightgraph.graph.ontology import SUBCATEGORY_OF


@dataclass(frozen=True)
class City:
    """`centre` is the median latitude and longitude of its attractions, and `currency` that of most of their prices.

    `name` is for showing, and tells namesakes apart. `names` are its labels in the graph.
    """

    value: str
    name: str
    count: int
    centre: tuple[float, float] | None
    currency: str | None
    names: tuple[str, ...]


@dataclass(frozen=True)
class Category:
    """`parent` is the value of the wider category, and `count` takes in the subcategories."""

    value: str
    name: str
    parent: str | None
    count: int


@dataclass(frozen=True)
class Overview:
    """The most important cities come first, and the largest categories."""

    cities: tuple[City, ...]
    categories: tuple[Category, ...]
    _indices: Mapping[str, int] = field(repr=False, compare=False)
    _city_ranks: Indices = field(repr=False, compare=False)

    def city_of(self, attraction_id: str) -> City | None:
        index = self._indices.get(attraction_id)
        return None if index is None or self._city_ranks[index] < 0 else self.cities[self._city_ranks[index]]

    def to_dict(self) -> dict[str, Any]:
        return {
            "cities": [
                vars(each) | {"centre": each.centre and list(each.centre), "names": list(each.names)}
                for each in self.cities
            ],
            "categories": [vars(each).copy() for each in self.categories],
        }


def overview(graph: Graph, language: str) -> Overview:
    check_choice("language", language, *LANGUAGES)
    return _overview(graph, language)


@per_graph
def _overview(graph: Graph, language: str) -> Overview:
    members, weights = _city_members(graph), np.sqrt(1 + graph.renown)
    # Each attraction counts for a city, and a well-known one for more.
    order = sorted(members, key=lambda each: (-weights[members[each]].sum(), graph.entities[each]))
    ranks, names = np.full(graph.attraction_count, -1, np.int32), _city_names(graph, language)
    for rank, city in reversed(list(enumerate(order))):
        ranks[members[city]] = rank
    cities = tuple(_city(graph, city, names[city], members[city]) for city in order)
    return Overview(cities, _categories(graph, language), graph.places.by_id, ranks)


@per_outline
def _city_members(graph: Graph) -> dict[int, Indices]:
    """A province stands in for a city where none of its attractions has one."""
    members = _members(graph, graph.city_kind)
    is_placed = np.zeros(graph.attraction_count, bool)
    for each in members.values():
        is_placed[each] = True
    return members | {
        province: own
        for province, own in _members(graph, "province").items()
        if not is_placed[own].any() and not graph.called("city", graph.value(province))
    }


@per_outline
def _city_names(graph: Graph, language: str) -> dict[int, str]:
    names = {city: caption(graph, city, language) for city in _city_members(graph)}
    counts = Counter(names.values())
    for city, name in names.items():
        if counts[name] > 1 and (wider := wider_area(graph, city)) is not None:
            names[city] = f"{name} ({caption(graph, wider, language)})"
    return names


def _city(graph: Graph, city: int, name: str, members: Indices) -> City:
    codes = graph.currencies.codes.take(members)
    commonest = Counter(codes[codes >= 0].tolist()).most_common(1)
    currency = graph.currencies.distinct[commonest[0][0]] if commonest else None
    return City(graph.value(city), name, len(members), _centre(graph, city), currency, tuple(graph.labels[city]))


@per_outline
def _centre(graph: Graph, city: int) -> tuple[float, float] | None:
    coords = graph.coords[_city_members(graph)[city]]
    coords = coords[~np.isnan(coords[:, 0])]
    return tuple(np.median(coords, axis=0).round(5).tolist()) if len(coords) else None


@per_outline
def _categories(graph: Graph, language: str) -> tuple[Category, ...]:
    members, counts = _members(graph, "category"), {}
    for category in np.flatnonzero(graph.of_kind("category")).tolist():
        if within := [members[each] for each in with_subcategories(graph, {category}) if each in members]:
            counts[category] = len(np.unique(np.concatenate(within)))
    # A user's triples may give a category several parents, or a loop. A tree takes the first that makes none.
    parents: dict[int, int] = {}
    for child, _, parent in graph.facts_of(SUBCATEGORY_OF).tolist():
        top = parent
        while top in parents:
            top = parents[top]
        if parent in counts and top != child:
            parents.setdefault(child, parent)
    values = {category: graph.value(category) for category in counts}
    return tuple(
        Category(values[each], graph.name(each, language), values.get(parents.get(each, -1)), counts[each])
        for each in sorted(counts, key=lambda each: (-counts[each], values[each]))
    )


def _members(graph: Graph, kind: str) -> dict[int, Indices]:
    """The attractions of each entity of a kind."""
    facts = graph.facts_of(kind)
    facts = facts[(facts[:, 0] < graph.attraction_count) & graph.of_kind(kind)[facts[:, 2]]]
    heads, _, tails = facts[np.argsort(facts[:, 2], kind="stable")].T
    entities, starts = np.unique(tails, return_index=True)
    return dict(zip(entities.tolist(), np.split(heads, starts)[1:], strict=True))
