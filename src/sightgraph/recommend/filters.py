"""Conditions that an attraction must meet. They apply before a list is cut to its top k."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sightgraph.core.arrays import Flags
from sightgraph.core.checks import check_number
from sightgraph.core.errors import ConfigError, NotFoundError
from sightgraph.core.geo import haversine_km
from sightgraph.core.names import suggest
from sightgraph.graph.graph import Graph
from sightgraph.graph.ontology import SUBCATEGORY_OF

DEFAULT_WITHIN_KM = 5.0
_POINT = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*")


@dataclass(frozen=True)
class Filters:
    """All the given conditions hold. An attraction whose price or position is unknown fails a condition on it.

    `category` takes in its subcategories. `near` is an attraction, or a latitude and longitude.
    """

    city: str | None = None
    category: str | None = None
    max_price: float | None = None
    currency: str | None = None
    near: str | tuple[float, float] | None = None
    within_km: float | None = None

    def __post_init__(self) -> None:
        for name in "city", "category", "currency":
            if not isinstance(value := getattr(self, name), str | None):
                raise ConfigError(f"{name} is {value!r}; give one name, as text.")
        if self.max_price is not None:
            check_number("max_price", self.max_price, 0, 10**12)
        elif self.currency is not None:
            raise ConfigError("A currency is for a price limit. Add --max-price.")
        if self.within_km is not None:
            check_number("within_km", self.within_km, 0, 21_000)
            if self.near is None:
                raise ConfigError("A distance needs a starting point. Add --near PLACE or --near LAT,LON.")

    def allowed(self, graph: Graph, among: Sequence[int] | None = None) -> Flags:
        """Which attractions qualify, of all or of those `among`."""
        everything = np.arange(graph.attraction_count)
        allowed = np.isin(everything, everything if among is None else among)
        if self.city is not None:
            allowed &= _having(graph, "city", _called(graph, "city", self.city))
        if self.category is not None:
            allowed &= _having(graph, "category", with_subcategories(graph, _called(graph, "category", self.category)))
        if self.near is not None:
            reach = DEFAULT_WITHIN_KM if self.within_km is None else self.within_km
            allowed &= haversine_km(_origin(graph, self.near), graph.coords) <= reach
        if self.max_price is not None:
            allowed &= _affordable(graph, allowed, self.max_price, self.currency)
        return allowed


def _called(graph: Graph, kind: str, label: str) -> set[int]:
    if entities := graph.called(kind, label):
        return set(entities)
    known = dict.fromkeys(name for entity in np.flatnonzero(graph.of_kind(kind)) for name in graph.labels[entity])
    nearest = suggest(label, known) or list(known)[:5]
    hint = f"Nearest: {', '.join(nearest)}." if nearest else f"No attraction has a {kind}."
    raise NotFoundError(f"There is no {kind} {label!r}. {hint}")


def with_subcategories(graph: Graph, categories: set[int]) -> set[int]:
    pairs = graph.facts_of(SUBCATEGORY_OF)[:, ::2].tolist()
    while children := {child for child, parent in pairs if parent in categories} - categories:
        categories = categories | children
    return categories


def _having(graph: Graph, relation: str, values: set[int]) -> Flags:
    heads, _, tails = graph.facts_of(relation).T
    return np.isin(np.arange(graph.attraction_count), heads[np.isin(tails, list(values))])


def _origin(graph: Graph, near: str | tuple[float, float]) -> tuple[float, float]:
    if isinstance(near, str) and (point := _POINT.fullmatch(near)):
        near = float(point[1]), float(point[2])
    if not isinstance(near, str):
        check_number("latitude", near[0], -90, 90)
        check_number("longitude", near[1], -180, 180)
        return near
    latitude, longitude = graph.coords[graph.places.find(near)]
    if np.isnan(latitude):
        raise NotFoundError(f"{near!r} has no coordinates, so nothing is known to be near it.")
    return latitude, longitude


def _affordable(graph: Graph, allowed: Flags, limit: float, currency: str | None) -> Flags:
    """Prices are never converted, so a limit above 0 must be in one currency."""
    currencies = np.array([each or "" for each in graph.currencies])
    in_use = sorted(set(currencies[allowed & (graph.prices > 0)].tolist()) - {""})
    if currency is None and limit > 0 and len(in_use) > 1:
        raise ConfigError(f"Prices are in {' and '.join(in_use)}. Say which with --currency, or choose a --city.")
    comparable = np.isin(currencies, [currency.upper(), ""]) if currency else True
    return np.asarray((graph.prices == 0) | ((graph.prices <= limit) & comparable))
