"""The rows of a city's file that lie too far out to be in that city."""

from collections.abc import Sequence
from statistics import mode

import numpy as np

from sightgraph.core.areas import area_key
from sightgraph.core.geo import haversine_km
from sightgraph.core.names import fold
from sightgraph.core.records import Attraction
from sightgraph.core.spelling import option
from sightgraph.core.zones import country_at
from sightgraph.ingest.readers.notes import Notes

_CITY_KM = 50
_CORE_KM = 10
_TRIED = 200


def without_far_city(attractions: Sequence[Attraction], city: str, notes: Notes) -> list[Attraction]:
    """The rows that only the file's name puts in the city lose it, if their positions speak against it."""
    kept = list(attractions)
    for at in _far_out(attractions, city):
        if kept[at].city == city and area_key(city) not in fold(kept[at].address or ""):
            kept[at] = kept[at]._replace(city=None)
            notes.add(_note(), warn=True)
    return kept


def _far_out(attractions: Sequence[Attraction], city: str) -> list[int]:
    """Travel sites list under a city all that is within a day's drive, a larger city too.

    The city is where the places that are named after it are densest, or failing those, all the places.
    """
    placed = np.array([at for at, each in enumerate(attractions) if each.latitude is not None], int)
    if not len(placed):
        return []
    points = np.array([(attractions[at].latitude, attractions[at].longitude) for at in placed])
    named = points[[area_key(city) in fold(attractions[at].name) for at in placed]]
    telling = named if len(named) > 2 else points
    tried = telling[np.lexsort(telling.T)][:: len(telling) // _TRIED + 1].tolist()
    centre = max(tried, key=lambda point: (haversine_km(point, telling) < _CORE_KM).sum())
    # The centre itself may lie just across a border.
    home, km = mode(country_at(*point) for point in tried), haversine_km(centre, points)
    abroad = [country_at(*point) not in (home, None) for point in points.tolist()]
    far: list[int] = placed[(km > _CITY_KM) | np.array(abroad)].tolist()
    return far


def _note() -> str:
    return (
        "the city is unknown in {rows} over 50 km from the file's city, or abroad. To give it all the same, pass "
        f"{option('values', 'city={file}')}."
    )
