"""The forms in which running text may name an attraction: without its article, brackets, city or ending."""

import operator
from collections.abc import Iterable, Sequence
from functools import cache, partial

import numpy as np

from sightgraph.core.areas import area_key
from sightgraph.graph.graph import Graph, per_naming
from sightgraph.graph.name_table import NameTable
from sightgraph.graph.resolver import well_known
from sightgraph.graph.search import BRACKET
from sightgraph.graph.spelling import key_of
from sightgraph.text.locales import languages_with, phrases

_AREAS = "city", "country"


class NameForms:
    """Tables by `key_of`: `whole` has whole names, also without the city, and those in `short` lack an ending.

    Those in `plain` lack only a designation, as "Mount" or 风景区, so that they may be an area's name as well.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.articles, self.designations = _grammar_keys("articles"), _grammar_keys("designations")
        self.whole = _whole_names(graph)
        self.plain, self.short = graph.indexes("short-names", partial(_short_names, graph)).values()

    def namesakes(self, key: str, places: Sequence[int]) -> list[int]:
        """A name that lacks its city is shared in any language: Xi'an's Bell Tower is a 钟楼, as Beijing's is."""
        found: list[int] = []
        for place in places:
            names = set(map(key_of, self._graph.labels[place]))
            facts = (self._graph.facts_of(kind) for kind in _AREAS)
            areas = [area for own in facts for area in own[own[:, 0] == place, 2].tolist()]
            cities = {city for area in areas for city in _keys_of_area(self._graph, area)}
            bare = sorted({name.removeprefix(city) for name in names for city in cities} - names)
            found += [other for name in bare for other in self.whole.get(name)] if key in bare else []
        return found


@per_naming
def _whole_names(graph: Graph) -> NameTable:
    def build() -> NameTable:
        every = map(_forms, map(operator.add, graph.labels, graph.aliases), _area_keys(graph))
        return _table(enumerate(every))

    return graph.indexes("name-forms", build)


def _short_names(graph: Graph) -> dict[str, NameTable]:
    """Only the well known go by a name without its ending: 天坛, but not 儿童 for any 儿童公园."""
    known, kept = np.flatnonzero(well_known(graph)).tolist(), _shortened(graph)
    designations, endings = _grammar_keys("designations"), _grammar_keys("name_endings")
    for place in (each for each in known if each not in kept):
        forms = _forms([*graph.labels[place], *graph.aliases[place]], _area_keys(graph)[place])
        kept[place] = _without(forms, designations, designations), _without(forms, designations, designations + endings)
    return {name: _table((place, kept[place][at]) for place in known) for at, name in enumerate(("plain", "short"))}


@per_naming
def _shortened(graph: Graph) -> dict[int, tuple[set[str], set[str]]]:
    """It fills with the places that are well known in any graph with these names."""
    return {}


def _forms(names: list[str], areas: frozenset[str]) -> list[str]:
    """The keys of a place's names, also without brackets, an article or its city."""
    articles, links, designations = map(_grammar_keys, ("articles", "city_links", "designations"))
    forms = set()
    for name in names:
        pieces = BRACKET.split(name)
        key = key_of("".join(pieces[::2]))
        forms.add(key)
        if len(pieces) > 1:
            forms.update(map(key_of, (name, *pieces[1::2])))
        if key_of(name.partition(" ")[0]) in articles:
            forms.add(key_of(name.partition(" ")[2]))
        for city in areas:
            if key.startswith(city):
                forms.add(key.removeprefix(city))
            elif key.endswith(city):
                forms.update(key.removesuffix(link + city) for link in links)
    return [key for key in forms if len(key) >= 2 and not key.isdigit() and key not in designations]


def _without(forms: list[str], beginnings: Sequence[str], endings: Sequence[str]) -> set[str]:
    shorter = {key.removesuffix(each) for key in forms if key.endswith(tuple(endings)) for each in endings}
    shorter |= {key.removeprefix(each) for key in forms if key.startswith(tuple(beginnings)) for each in beginnings}
    return {key for key in shorter.difference(forms) if len(key) >= (5 if key.isascii() else 2)}


def _table(keys_by_place: Iterable[tuple[int, Iterable[str]]]) -> NameTable:
    keys: list[str] = []
    owners: list[int] = []
    for place, unsorted in keys_by_place:
        keys += (own := sorted(unsorted))
        owners += [place] * len(own)
    return NameTable.of(keys, owners)


@cache
def _grammar_keys(name: str) -> tuple[str, ...]:
    """The words of one kind, in all languages."""
    return tuple(key_of(word) for code in languages_with("ask") for word in phrases(code, "ask")["grammar"][name])


def _keys_of_area(graph: Graph, area: int) -> set[str]:
    return {key_of(form) for label in graph.labels[area] for form in (label, area_key(label))} - {""}


@per_naming
def _area_keys(graph: Graph) -> list[frozenset[str]]:
    """For each attraction, what its name may begin or end with, and do without: its city or its country."""
    pairs = np.vstack([graph.facts_of(kind) for kind in _AREAS])[:, ::2]
    keys = {area: _keys_of_area(graph, area) for area in np.unique(pairs[:, 1]).tolist()}
    # Attractions of one city share one set.
    joined = cache(lambda earlier, area: earlier | keys[area])
    found = [frozenset[str]()] * graph.attraction_count
    for place, area in pairs[pairs[:, 0] < graph.attraction_count].tolist():
        found[place] = joined(found[place], area)
    return found
