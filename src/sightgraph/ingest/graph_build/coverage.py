"""Which fields an attraction knows, as bits, so that they can be counted without reading every record."""

from collections.abc import Iterable

from sightgraph.core.records import Attraction
from sightgraph.core.zones import time_zone
from sightgraph.ingest.cells.blanks import is_no_value

FIELD_BITS = {name: 1 << at for at, name in enumerate(Attraction._fields)}


def coverage_of(attraction: Attraction) -> tuple[int, int, int]:
    """Its known fields, those of them that were inferred, and those that have only text which could not be read."""
    zone = ("timezone",) if attraction.timezone or time_zone(attraction) else ()
    unread = (name for name, text in attraction.unread.items() if not is_no_value(text))
    return _bits(attraction.known()) | _bits(zone), _bits(attraction.inferred), _bits(unread)


def _bits(names: Iterable[str]) -> int:
    return sum([FIELD_BITS.get(name, 0) for name in names])
