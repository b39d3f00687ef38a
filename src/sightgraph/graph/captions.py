"""What an entity is called on a page. A caption is for reading: filters and paths take the entity's own spelling."""

import re

from sightgraph.core.areas import chinese_province, country_code, is_mainland
from sightgraph.core.periods import find_period
from sightgraph.graph.adjacency import adjacency
from sightgraph.graph.graph import Graph, per_outline
from sightgraph.graph.ontology import LOCATIONS, PART_OF
from sightgraph.text.locales import phrases

_RANK = re.compile(r" (?:city|province)$|(?<=[\u3400-\u9fff]{2})市$", re.IGNORECASE)


def caption(graph: Graph, entity: int, language: str) -> str:
    kind, name = graph.kinds[graph.entity_kinds[entity]], graph.name(entity, language)
    if kind == "dynasty" and (period := find_period(name)):
        return period.zh if language == "zh" else period.en
    if kind == "area":
        return _by_landmark(graph, entity, language) or name
    # Xi'an for "Xi'an City" and 西安 for 西安市, while Mexico City keeps its name.
    if kind in ("province", "city", "district") and (short := _RANK.sub("", name)) != name:
        return short if (kind == "city" or name.isascii()) and _in_mainland_china(graph, entity) else name
    return name


def wider_area(graph: Graph, entity: int) -> int | None:
    return _wider_areas(graph).get(entity)


@per_outline
def _wider_areas(graph: Graph) -> dict[int, int]:
    return {part: whole for part, _, whole in graph.facts_of(PART_OF).tolist()}


def _by_landmark(graph: Graph, cell: int, language: str) -> str | None:
    """A cell of the map has only its centre for a name, so it goes by its best-known attraction."""
    sights = _sights(graph, cell)
    return phrases(language, "captions").say("around", name=graph.name(sights[0], language)) if sights else None


def _sights(graph: Graph, area: int) -> list[int]:
    """The best known first."""
    around = adjacency(graph)
    ends = around.ends[around.offsets[area] : around.offsets[area + 1]]
    return list(ends[ends < graph.attraction_count].tolist())


def _in_mainland_china(graph: Graph, area: int) -> bool:
    within: int | None = area
    for _ in LOCATIONS:
        if within is None:
            break
        kind, label = graph.kinds[graph.entity_kinds[within]], graph.labels[within][0]
        if kind == "country":
            return country_code(label) == "CN"
        if kind in ("province", "city") and (province := chinese_province(label)):
            return is_mainland(province)
        within = wider_area(graph, within)
    return next(filter(None, (graph.zones[each] for each in _sights(graph, area))), None) == "Asia/Shanghai"
