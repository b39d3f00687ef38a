"""One attraction's values, as facts and as sentences."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from sightgraph.ask.answering.wording import Wording
from sightgraph.ask.answers import Ground
from sightgraph.ask.opening import local
from sightgraph.ask.query import AREAS, COLUMN_OF, Day
from sightgraph.ask.values import Values
from sightgraph.core.hours import schedule_of, spell_time
from sightgraph.core.names import fold
from sightgraph.core.records import Attraction
from sightgraph.graph.ontology import PRAISED_FOR
from sightgraph.graph.opening import schedules_of

_LINKED = (*AREAS, "category", "dynasty")


class Told(NamedTuple):
    """A sentence without its full stop. With no facts, it says that the value is unknown."""

    text: str
    facts: list[Ground]


class Teller:
    def __init__(self, values: Values, wording: Wording, now: datetime) -> None:
        self._values, self._wording, self._now = values, wording, now

    def facts(self, place: int, fields: Sequence[str], origin: int | None = None) -> list[Ground]:
        """The known values as `show` gives them, or else the text that could not be read."""
        (row,) = self._values.records([place])
        found: list[Ground] = []
        for field in dict.fromkeys(COLUMN_OF.get(each, each) for each in fields):
            if field == "distance":
                km = self.km(place, origin)
                found += [] if km is None else [(row.id, "distance_km", round(km, 2))]
            elif (value := _value(row, field)) is not None:
                found.append((row.id, field, value))
            elif field in row.unread:
                found.append((row.id, field, row.unread[field]))
            else:
                found += [
                    (row.id, field, self._values.graph.entities[each]) for each in self._values.linked(place, field)
                ]
        return found

    def km(self, place: int, origin: int | None) -> float | None:
        among = np.arange(self._values.count) == place
        km = float(self._values.numbers("distance", among, origin)[place])
        return None if np.isnan(km) else km

    def shown(self, place: int, field: str) -> str | None:
        """A value in words."""
        wording, (row,) = self._wording, self._values.records([place])
        value, linked = _value(row, field := COLUMN_OF.get(field, field)), self._values.linked(place, field)
        if linked and (value is None or field in _LINKED):
            # The graph adds the wider periods after the attraction's own.
            return wording.names(linked[: len(value)] if field == "category" and value else linked)
        if value is None:
            return wording.say("quoted", text=wording.quote(row.unread[field])) if field in row.unread else None
        if field == "opening_hours":
            return wording.hours(value)
        if isinstance(value, int | float):
            return wording.number(field, value, row.currency)
        return wording.listed(value) if isinstance(value, list) else wording.quote(value)

    def tell(self, place: int, field: str, days: Sequence[Day] = ()) -> Told:
        wording, (row,) = self._wording, self._values.records([place])
        name, label = wording.name(place), wording.term("fields", field := COLUMN_OF.get(field, field))
        facts, shown = self.facts(place, [field]), self.shown(place, field)
        if shown is None and field == PRAISED_FOR and row.description:
            return self.tell(place, "description")
        if shown is None and field in ("address", "description"):
            return self._in_short(place, field)
        if shown is None:
            return Told(wording.say("unknown", field=label, name=name), [])
        if _value(row, field) is None and field in row.unread:
            return Told(wording.say("original", field=label, name=name, text=shown), facts)
        if field == "opening_hours" and len(days) == 1:
            dates = days[0].dates(local(self._now, row.timezone).date())
            if len(dates) == 1 and (hours := wording.hours_on(schedule_of(row), dates[0])) is not None:
                phrase = "open_on" if hours else "closed_on"
                return Told(wording.say(phrase, name=name, day=wording.day(days[0]), hours=hours), facts)
        phrase = "free" if field == "price" and not row.price else field
        return Told(wording.term("tells", phrase, name=name, value=shown, label=label), facts)

    def clock(self, places: Sequence[int]) -> str:
        """The time at these places, which "now" was taken for. Nothing if they have several clocks."""
        schedules, schedule_of_place = schedules_of(self._values.graph)
        zones = {schedules[each].zone for each in np.unique(schedule_of_place[list(places)]).tolist() if each >= 0}
        if self._now.tzinfo and zones == {None}:
            return self._wording.say("unknown_time")
        times = {local(self._now, zone) for zone in zones if zone or not self._now.tzinfo}
        if len(times) != 1:
            return ""
        now = times.pop()
        day = self._wording.day(Day(weekday=now.weekday()))
        return self._wording.say("local_time", day=day, time=spell_time(60 * now.hour + now.minute))

    def _in_short(self, place: int, field: str) -> Told:
        """The areas stand in for an address, and the categories for a description."""
        wording = self._wording
        fields = ["district", "city", "province"] if field == "address" else ["category"]
        parts = list(dict.fromkeys(filter(None, (self.shown(place, each) for each in fields))))[:2]
        name = wording.name(place)
        if not parts:
            return Told(wording.say("unknown", field=wording.term("fields", field), name=name), [])
        if field == "address":
            where = wording.say("within", narrow=parts[0], wide=parts[-1]) if len(parts) > 1 else parts[0]
            return Told(wording.say("no_address", name=name, areas=where), self.facts(place, fields))
        return Told(wording.term("tells", "category", name=name, value=parts[0]), self.facts(place, fields))

    def sources(self, facts: Sequence[Ground]) -> tuple[str, ...]:
        places = self._values.graph.places
        rows = self._values.records(places.by_id[fact[0]] for fact in facts)
        columns = ({"distance_km": "latitude", "name": "names"}.get(fact[1], fact[1]) for fact in facts)
        return tuple(
            dict.fromkeys(filter(None, (row.sources.get(each) for row, each in zip(rows, columns, strict=True))))
        )


def _value(row: Attraction, field: str) -> Any:
    value = row.name if field == "name" else row.known().get(field)
    if value is None:
        return next((text for name, text in row.extra.items() if fold(name) == fold(field)), None)
    return list(value) if isinstance(value, tuple) else value
