"""What the inferences read of each attraction, as columns. A row depends on that attraction alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.core.json_text import to_json
from sightgraph.core.records import Attraction
from sightgraph.core.zones import country_at
from sightgraph.graph.columns import Coded, Texts
from sightgraph.graph.ontology import identity
from sightgraph.ingest.enrich.place import place_of
from sightgraph.ingest.enrich.prominence import OWN_SIGNS, adjustments, own_signs, own_standing

NO_CITY = ""
"""In place of a city that the owner cleared, which nothing may fill in."""
_CELL = re.compile(r"-?\d+ -?\d+")
_CELL_DEGREES = 5


@dataclass(frozen=True)
class Evidence:
    """Ordered by id. `places` are encoded. `wider_areas` give the region of an attraction whose city is unknown.

    `countries` are those that the positions lie in.
    """

    ids: Texts
    places: Texts
    cities: Coded
    wider_areas: Coded
    coords: Floats
    countries: Coded
    signs: Floats
    ranks: Floats
    review_counts: Floats
    ratings: Floats
    adjustments: Floats


def evidence_of(attractions: Sequence[Attraction]) -> Evidence:
    signs = list(map(own_signs, attractions))
    places = (place_of(each, own_standing(each, own)) for each, own in zip(attractions, signs, strict=True))
    return Evidence(
        ids=Texts.of(each.id for each in attractions),
        places=Texts.of(map(to_json, places)),
        cities=Coded.of(NO_CITY if "city" in each.cleared else each.city for each in attractions),
        wider_areas=Coded.of(map(_wider_area, attractions)),
        coords=np.array([(each.latitude, each.longitude) for each in attractions], float).reshape(-1, 2),
        countries=Coded.of(map(_country, attractions)),
        signs=np.array(signs, float).reshape(-1, len(OWN_SIGNS)),
        ranks=np.array([each.rank for each in attractions], float),
        review_counts=np.array([each.review_count for each in attractions], float),
        ratings=np.array([each.rating for each in attractions], float),
        adjustments=np.array(list(map(adjustments, attractions)), float).reshape(-1, 2),
    )


def _country(attraction: Attraction) -> str | None:
    latitude, longitude = attraction.latitude, attraction.longitude
    return None if latitude is None or longitude is None else country_at(latitude, longitude)


def placed_provinces(evidence: Evidence) -> Indices:
    """For the attractions that have a position, the codes of their provinces, with -1 for unknown."""
    areas = evidence.wider_areas
    is_cell = np.array([_CELL.fullmatch(each) is not None for each in areas.distinct], bool)
    return np.where(is_cell[areas.codes], -1, areas.codes)


def _wider_area(attraction: Attraction) -> str:
    if attraction.province:
        return identity("province", attraction.province)
    if attraction.latitude is not None and attraction.longitude is not None:
        return f"{round(attraction.latitude / _CELL_DEGREES)} {round(attraction.longitude / _CELL_DEGREES)}"
    return identity("country", attraction.country or "")
