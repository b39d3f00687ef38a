"""The filters of a request, as conditions. A new filter is a field of `Filters`, and a case in `conditions_of`."""

import logging
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time
from functools import reduce
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Flags
from sightgraph.core.checks import check_number
from sightgraph.core.errors import ConfigError, NotFoundError
from sightgraph.core.names import suggest
from sightgraph.core.requests.lists import Filters
from sightgraph.core.spelling import option
from sightgraph.graph.filters.conditions import AREAS, AnyOf, Around, Condition, Has, OpenAt, Range, column_of
from sightgraph.graph.filters.matcher import Matcher
from sightgraph.graph.filters.published import published_condition
from sightgraph.graph.filters.values import GraphValues, currencies_of, with_parts, with_subcategories
from sightgraph.graph.graph import Graph
from sightgraph.graph.ontology import GRADE, PART_OF

log = logging.getLogger(__name__)

NOTHING_QUALIFIES = "No attraction meets the conditions."
_YEARS = range(1900, 3000)
_POINT = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*")


class Judged(NamedTuple):
    """`possible` are the attractions that fail no condition for sure, other than by an unknown position or value.

    `unknown` marks those of them that a condition on the price or on the hours could not judge, by that field.
    """

    possible: Flags
    unknown: dict[str, Flags]

    @property
    def sure(self) -> Flags:
        return reduce(lambda sure, unknown: sure & ~unknown, self.unknown.values(), self.possible)


def allowed_by(graph: Graph, filters: Filters, among: Flags | None = None) -> Flags:
    """Which attractions qualify, of all or of those `among`. Lists apply this before they are cut to their top k."""
    if not (allowed := judged_by(graph, filters, among).sure).any():
        log.warning(NOTHING_QUALIFIES)
    return allowed


def judged_by(graph: Graph, filters: Filters, among: Flags | None = None) -> Judged:
    day = filters.as_of or (date.today() if filters.open_at is None else moment_of(filters.open_at, "open_at"))
    matcher = Matcher(GraphValues(graph), datetime.combine(day, time()))
    possible, unknown = ~matcher.closed if among is None else among & ~matcher.closed, dict[str, Flags]()
    for condition in conditions_of(graph, filters):
        if isinstance(condition, Range) and condition.high and not condition.currency:
            _check_one_currency(graph, Judged(possible, unknown).sure)
        yes, no = matcher.judge(condition, possible)
        if isinstance(condition, Range | OpenAt):
            unknown[column_of(condition)], possible = ~yes, possible & ~no
        else:
            possible = yes
    return Judged(possible, {field: each & possible for field, each in unknown.items()})


def conditions_of(graph: Graph, filters: Filters) -> Iterator[Condition]:
    """A condition for each field of `Filters` that is given."""
    if filters.city is not None:
        kind, cities = graph.city_called(filters.city)
        if not cities:
            raise _unknown(graph, "city", filters.city, [graph.city_kind])
        yield _has(kind, set(cities))
    if filters.area is not None:
        areas = _areas(graph, filters.area)
        yield AnyOf(tuple(_has(kind, areas) for kind in AREAS))
    if filters.category is not None and (grades := graph.called(GRADE, filters.category)):
        yield _has(GRADE, set(grades))
    elif filters.category is not None:
        yield _has("category", with_subcategories(graph, _called(graph, "category", filters.category)))
    yield from (published_condition(graph, text) for text in filters.where)
    origin = None if filters.near is None else origin_of(graph, filters.near)
    if origin:
        yield Around(origin, filters.reach_km)
    if filters.open_at is not None:
        yield OpenAt(moment_of(filters.open_at, "open_at"), origin, filters.transport)
    # The price comes last, since only the places that are left must share a currency.
    if filters.max_price is not None:
        yield Range("price", high=filters.max_price, currency=filters.currency and filters.currency.upper())


def _has(relation: str, entities: set[int]) -> Has:
    return Has(relation, tuple(entities), strict=True)


def _called(graph: Graph, kind: str, label: str) -> set[int]:
    if entities := graph.called(kind, label):
        return set(entities)
    raise _unknown(graph, kind, label, [kind])


def _unknown(graph: Graph, what: str, label: str, kinds: Sequence[str]) -> NotFoundError:
    entities = (entity for kind in kinds for entity in np.flatnonzero(graph.of_kind(kind)).tolist())
    known = dict.fromkeys(name for entity in entities for name in graph.labels[entity])
    if nearest := suggest(label[:200], known):
        hint = f"Nearest: {', '.join(nearest)}."
    else:
        hint = f"The project has, for example: {', '.join(list(known)[:5])}." if known else "No attraction has one."
    return NotFoundError(f"There is no {what} {label[:200]!r}. {hint}", field=what)


def _areas(graph: Graph, label: str) -> set[int]:
    """A name means the widest area that has it, unless its rank is spelt out: 吉林 is the province, 吉林市 the city."""
    found = [(kind, entities) for kind in AREAS if (entities := graph.called(kind, label))]
    if not found:
        raise _unknown(graph, "area", label, AREAS)
    exact = [entities for _, entities in found if any(label in graph.labels[each] for each in entities)]
    return with_parts(graph, PART_OF, exact[0] if exact else found[0][1])


def moment_of(stated: str | datetime, field: str) -> datetime:
    text = str(stated).strip()
    try:
        moment = datetime.now(UTC) if text.lower() == "now" else datetime.fromisoformat(text)
    except ValueError:
        moment = None
    # A date alone would be read as its midnight.
    if moment is None or moment.year not in _YEARS or (text[:1].isdigit() and len(text) <= len("2025-05-01")):
        raise ConfigError(
            f"{option(field)} is {text[:200]!r}; use now, or a time such as 2025-05-01T14:30 or 2025-05-01T06:30Z.",
            field=field,
        )
    return moment


def origin_of(graph: Graph, near: str | tuple[float, float]) -> tuple[float, float]:
    if isinstance(near, str) and (point := _POINT.fullmatch(near)):
        near = float(point[1]), float(point[2])
    if not isinstance(near, str):
        check_number("latitude", near[0], -90, 90, field="near")
        check_number("longitude", near[1], -180, 180, field="near")
        return near
    latitude, longitude = graph.coords[graph.places.find(near)]
    if np.isnan(latitude):
        raise NotFoundError(f"{near!r} has no coordinates, so nothing is known to be near it.", field="near")
    return latitude, longitude


def _check_one_currency(graph: Graph, allowed: Flags) -> None:
    """Prices are never converted, so a limit above 0 must be in one currency."""
    codes, code_of = currencies_of(graph)
    charged_in = np.flatnonzero(np.bincount(code_of[allowed & (graph.prices > 0)]))
    if len(in_use := [codes[each] for each in charged_in if codes[each]]) > 1:
        raise ConfigError(
            f"Prices are in {' and '.join(in_use)}. Say which with {option('currency')}, or choose a {option('city')}.",
            field="currency",
        )
