"""The values that conditions test, as a column over all attractions with NaN for unknown."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.categories import classify, find_category, path_of
from sightgraph.core.periods import Period, find_period, wider
from sightgraph.graph.distances import distances_km
from sightgraph.graph.filters.hours import usual_hours
from sightgraph.graph.graph import Graph, per_graph, per_outline
from sightgraph.graph.ontology import BANDS, PRAISED_FOR, SUBCATEGORY_OF, USER
from sightgraph.graph.opening import schedules_of

_HEAD, _TAIL = 0, 2
NEARBY = ("nearby", "near")
"""The relations that say what is near a place: an imported one, then the extracted one."""


class GraphValues:
    """Costs nothing to make: each index is built when first needed."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.count = graph, graph.attraction_count
        self._last_km: tuple[int, Floats] | None = None

    @property
    def fame(self) -> Floats:
        return self.graph.renown

    def members(self, entity: int) -> Indices:
        """The attractions that are linked to an entity other than a band, by any relation."""
        return self._facts_of(entity, _TAIL)[:, 0]

    def relation_to(self, entity: int) -> str:
        facts = self._facts_of(entity, _TAIL)
        if not len(facts):
            return self.graph.kinds[int(self.graph.entity_kinds[entity])]
        return self.graph.relations[int(facts[0, 1])]

    def linked(self, place: int, relation: str) -> list[int]:
        facts = self._facts_of(place, _HEAD).tolist()
        return [tail for _, each, tail in facts if self.graph.relations[each] == relation]

    def known(self, relation: str) -> Flags:
        """Which attractions have a value. Praise is known of all: what no one praises is not praised."""
        return _known(self.graph, relation)

    def numbers(self, field: str, among: Flags, origin: int | None = None) -> Floats:
        """A number for each attraction, which is sure only for those `among`."""
        if field == "distance":
            return np.full(self.count, np.nan) if origin is None else np.where(among, self._km_from(origin), np.nan)
        if field in ("opens", "closes"):
            schedules, schedule_of = schedules_of(self.graph)
            minutes = np.full(len(schedules) + 1, np.nan)
            for each in np.setdiff1d(schedule_of[among], [-1]).tolist():
                minutes[each] = usual_hours(schedules[each])[field == "closes"]
            return np.asarray(minutes[schedule_of])
        if field == "year":
            return self._years
        graph = self.graph
        columns = {"price": graph.prices, "rating": graph.ratings, "review_count": graph.review_counts}
        return columns[field] if field in columns else np.where(self.fame > 0, self.fame, np.nan)

    def _km_from(self, origin: int) -> Floats:
        """One answer asks for the same distances several times."""
        if (last := self._last_km) is None or last[0] != origin:
            last = self._last_km = origin, distances_km(self.graph, tuple(self.graph.coords[origin]))
        return last[1]

    @cached_property
    def periods(self) -> dict[int, Period]:
        entities = np.flatnonzero(self.graph.of_kind("dynasty")).tolist()
        return {each: period for each in entities if (period := find_period(self.graph.labels[each][0]))}

    @cached_property
    def _years(self) -> Floats:
        """When the earliest period began. A wider period counts only where no part of it is named."""
        years = np.full(self.count, np.nan)
        for entity, period in self.periods.items():
            parts = [self.members(other) for other, each in self.periods.items() if period in wider(each)]
            places = np.setdiff1d(self.members(entity), np.concatenate([np.empty(0, int), *parts]))
            years[places] = np.fmin(years[places], period.start)
        return years

    def _facts_of(self, entity: int, end: int) -> Indices:
        facts, starts = _sorted_facts(self.graph, end)
        return facts[starts[entity] : starts[entity + 1]]


@per_outline
def _sorted_facts(graph: Graph, end: int) -> tuple[Indices, Indices]:
    """The attractions' facts, bands aside, in the order of their heads or tails, and where each entity's begin."""

    def ordered() -> Indices:
        heads, _, tails = graph.facts.T
        # Anyone may ask, so no answer names a user.
        facts = graph.facts[(heads < graph.attraction_count) & ~graph.of_kind(USER)[tails]]
        return np.asarray(facts[np.argsort(facts[:, end], kind="stable")])

    facts = graph.indexes("facts-by-tail" if end == _TAIL else "facts-by-head", ordered)
    return facts, np.append(0, np.bincount(facts[:, end], minlength=len(graph.entities)).cumsum())


def having(graph: Graph, relation: str, entities: Iterable[int]) -> Flags:
    """The attractions that this relation links to any of the entities."""
    found = np.zeros(graph.attraction_count, bool)
    heads_of = (_heads_in_graph if relation in BANDS else _heads_in_outline)(graph, relation)
    for entity in entities:
        if entity in heads_of:
            found[heads_of[entity]] = True
    return found


def with_subcategories(graph: Graph, categories: Iterable[int]) -> set[int]:
    return with_parts(graph, SUBCATEGORY_OF, categories)


def mainly_of(graph: Graph, categories: Iterable[int]) -> Flags:
    """The attractions for which one of the categories is no mere side tag: their main kind is of its line."""
    wanted = {each for category in categories for each in classify(graph.labels[category][0])}
    paths = [path_of(kind) for name in graph.main_kinds.distinct if (kind := find_category(name))]
    fits = [not wanted or any(each in path or path[-1] in path_of(each) for each in wanted) for path in paths]
    return np.asarray(np.array([*fits, True])[graph.main_kinds.codes])


def with_parts(graph: Graph, relation: str, wholes: Iterable[int]) -> set[int]:
    """The entities, and all from which a chain of this relation leads to one of them."""
    parts, found = _parts(graph, relation), set(wholes)
    latest = set(found)
    while latest := {part for whole in latest for part in parts.get(whole, ())} - found:
        found |= latest
    return found


@per_graph
def currencies_of(graph: Graph) -> tuple[list[str], Indices]:
    """The codes in use, with "" for unknown, and each attraction's position among them."""
    codes, positions = np.unique([*graph.currencies.distinct, ""], return_inverse=True)
    return codes.tolist(), positions[graph.currencies.codes]


def _heads_by_tail(graph: Graph, relation: str) -> dict[int, Indices]:
    facts = graph.facts_of(relation)
    facts = facts[facts[:, 0] < graph.attraction_count]
    heads, _, tails = facts[np.argsort(facts[:, 2], kind="stable")].T.astype(int, order="C")
    distinct, starts = np.unique(tails, return_index=True)
    return dict(zip(distinct.tolist(), np.split(heads, starts[1:]), strict=False))


_heads_in_graph, _heads_in_outline = per_graph(_heads_by_tail), per_outline(_heads_by_tail)


@per_outline
def _parts(graph: Graph, relation: str) -> dict[int, list[int]]:
    parts: dict[int, list[int]] = {}
    for part, _, whole in graph.facts_of(relation).tolist():
        parts.setdefault(whole, []).append(part)
    return parts


@per_graph
def _known(graph: Graph, relation: str) -> Flags:
    known = np.full(graph.attraction_count, relation == PRAISED_FOR)
    heads = graph.facts_of(relation)[:, 0]
    known[heads[heads < graph.attraction_count]] = True
    return known
