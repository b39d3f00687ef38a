"""Where an attraction stands among the sights of its city, by prominence."""

import math
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.graph.filters.values import having
from sightgraph.graph.graph import Graph, per_graph, per_outline
from sightgraph.graph.ontology import GRADE

_LEADING_SHARE = 0.34
"""A rank says something only within this share of its group, and for a place that stands above the city's median."""
_LEAST_LEAD = 2
"""Without a count of reviews or a fame, it needs this many times that median: a fuller record alone gives less."""


class Standing(NamedTuple):
    """Ranks start at 1, and are infinite where they would say nothing. Equals get the last of their ranks."""

    overall: float = math.inf
    of_kind: float = math.inf


def standing_of(graph: Graph, attraction: int) -> Standing:
    city = int(city_entities(graph)[attraction])
    prominence, kinds, median = _sights_of(graph, city)
    if graph.wholes.direct[attraction] >= 0 or not len(prominence):
        return Standing()
    is_counted = graph.review_counts[attraction] > 0 or graph.fames[attraction] > 0
    if not is_counted and graph.prominence[attraction] < _LEAST_LEAD * median:
        return Standing()
    is_ahead, is_alike = prominence >= graph.prominence[attraction], kinds == graph.main_kinds.codes[attraction]
    overall, of_kind = int(is_ahead.sum()), int((is_ahead & is_alike).sum())
    leads_kind = of_kind <= _LEADING_SHARE * is_alike.sum() and overall <= len(prominence) / 2
    return Standing(
        overall if overall <= _LEADING_SHARE * len(prominence) else math.inf, of_kind if leads_kind else math.inf
    )


@per_outline
def city_entities(graph: Graph) -> Indices:
    """Each attraction's city, or -1."""
    count, (heads, _, tails) = graph.attraction_count, graph.facts_of(graph.city_kind).T
    cities = np.full(count, -1)
    cities[heads[heads < count]] = tails[heads < count]
    return cities


@per_outline
def world_heritage(graph: Graph) -> Flags:
    return having(graph, GRADE, graph.called(GRADE, "World Heritage"))


@per_graph
def _sights_of(graph: Graph, city: int) -> tuple[Floats, Indices, float]:
    """Their prominence, main kinds and median prominence.

    Places of no known city are compared only if no place has one.
    """
    cities = city_entities(graph)
    members = (cities == city) & (graph.wholes.direct < 0) & (city >= 0 or cities.max() < 0)
    prominence = graph.prominence[members]
    return prominence, graph.main_kinds.codes[members], float(np.median(prominence)) if len(prominence) else 0
