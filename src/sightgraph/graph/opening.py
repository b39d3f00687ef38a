"""Which attractions are open at a time."""

from datetime import date, datetime
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.hours import ALWAYS, DAY_MINUTES, Schedule, last_day, schedule_at
from sightgraph.core.records import Attraction
from sightgraph.core.zones import time_zone
from sightgraph.graph.graph import Graph, per_outline
from sightgraph.graph.ontology import PART_OF

_DAYS_KEPT = 8


class ScheduleIndex(NamedTuple):
    """The distinct schedules, and each attraction's place among them, or -1 if its hours are unknown."""

    distinct: list[Schedule]
    of: Indices


class _Zone:
    """The attractions of one time zone by their schedules, each of which is worked out once for a date."""

    def __init__(self, name: str | None, members: dict[Schedule, list[int]]) -> None:
        self.name, self.always = name, members.get(Schedule(ALWAYS, None, name, None), [])
        self.attractions = np.concatenate(list(members.values()))
        self._schedules = np.repeat(np.arange(len(members)), list(map(len, members.values())))
        self._spans = lru_cache(_DAYS_KEPT)(partial(_spans, list(members)))

    def minutes_left(self, local: datetime) -> Floats:
        schedules, opens, closes, is_certain = self._spans(local.date()).T
        minute, left = 60 * local.hour + local.minute, np.zeros(self._schedules[-1] + 1)
        is_now = (opens <= minute) & (minute < closes)
        left[schedules[is_now]] = np.where(is_certain, closes - minute, np.nan)[is_now]
        return np.asarray(left[self._schedules])


def minutes_left(graph: Graph, moment: datetime) -> Floats:
    """Until each place closes, looking a day ahead at least: 0 if it is closed, and NaN if that is not known.

    A time with a zone is one moment everywhere; one without is each place's own time. Where the time zone is unknown,
    only a place that never closes is known to be open at a given moment.
    """
    left = np.full(graph.attraction_count, np.nan)
    for zone in _zones(graph):
        if moment.tzinfo is None:
            left[zone.attractions] = zone.minutes_left(moment)
        elif zone.name:
            left[zone.attractions] = zone.minutes_left(moment.astimezone(ZoneInfo(zone.name)))
        else:
            left[zone.always] = DAY_MINUTES
    return left


def closed_by(graph: Graph, day: date) -> Flags:
    """Who has closed for good, or has hours only for dates before this one."""
    return np.asarray(_last_days(graph) < day.toordinal())


@per_outline
def _last_days(graph: Graph) -> Indices:
    """As ordinals."""
    last_days = [*(last_day(hours) or date.max for hours in graph.hours.distinct), date.max]
    return np.where(graph.closed, 0, np.array([day.toordinal() for day in last_days], np.int32)[graph.hours.codes])


def zone_of_city(graph: Graph, city: str | None) -> str | None:
    """By the province or country that the city's other attractions put it in."""
    wider = graph.facts_of(PART_OF)
    wider = wider[np.isin(wider[:, 0], graph.called("city", city) if city else []), 2].tolist()
    areas: list[dict[str, Any]] = [{graph.kinds[graph.entity_kinds[each]]: graph.labels[each][0]} for each in wider]
    zones = {time_zone(Attraction("", (), **area)) for area in areas if area.keys() <= {"province", "country"}}
    return zones.pop() if len(zones) == 1 else None


@per_outline
def schedules_of(graph: Graph) -> ScheduleIndex:
    countries, provinces = (
        {place: graph.labels[area][0] for place, _, area in graph.facts_of(kind).tolist()}
        for kind in ("country", "province")
    )
    by_city = cache(partial(zone_of_city, graph))
    distinct: dict[Schedule, int] = {}
    numbers = np.full(graph.attraction_count, -1)
    for attraction, (hours, zone) in enumerate(zip(graph.hours, graph.zones, strict=True)):
        if hours:
            known = zone or by_city(graph.cities[attraction])
            position = graph.coords[attraction]
            schedule = schedule_at(hours, countries.get(attraction), known, position, provinces.get(attraction))
            numbers[attraction] = distinct.setdefault(schedule, len(distinct))
    return ScheduleIndex(list(distinct), numbers)


@per_outline
def _zones(graph: Graph) -> list[_Zone]:
    distinct, numbers = schedules_of(graph)
    members: dict[str | None, dict[Schedule, list[int]]] = {}
    for attraction, number in enumerate(numbers.tolist()):
        if number >= 0:
            members.setdefault(distinct[number].zone, {}).setdefault(distinct[number], []).append(attraction)
    return [_Zone(*each) for each in members.items()]


def _spans(schedules: list[Schedule], day: date) -> Indices:
    """(n, 4): a schedule, the minutes from the day's midnight at which it opens and closes, and whether surely so."""
    rows = [
        (number, span.opens, span.closes, span.certain)
        for number, schedule in enumerate(schedules)
        for span in schedule.spans_on(day)
    ]
    return np.array(rows, int).reshape(-1, 4)
