"""The schema of the graph, declared top-down: kinds of entity first, then the relations between them.

The builder, `related` and the reasons all read these declarations. A user's own columns and triples add
kinds and relations of the same standing.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sightgraph.core.areas import area_key, chinese_province, country_code
from sightgraph.core.categories import find_category
from sightgraph.core.hours import opening_pattern
from sightgraph.core.names import fold, split_values
from sightgraph.core.periods import find_period
from sightgraph.core.records import Attraction

ATTRACTION, USER, OTHER = "attraction", "user", "other"
"""The two kinds of actor, and the kind of what only a user's triples name. Each of ATTRIBUTES is a kind too."""

LOCATIONS = ("country", "province", "city", "district", "area")
"""Widest first; each is `part_of` the nearest known one before it."""

CITY_KINDS = ("city", "province", "district")
"""What the name of a city may turn out to mean, in this order."""

PART_OF = "part_of"
SUBCATEGORY_OF = "subcategory_of"
ALSO_CALLED = "also_called"
VISITED = "visited"
USER_RELATIONS = VISITED, "", "viewed", "clicked", "saved", "booked", VISITED, "dismissed"
"""From a user to an attraction, by the codes of core/events.py."""
VISITED_WITH = "visited_with"
"""Derived, never stored: two attractions share visitors."""

GRADE = "grade"
"""An official standing. Lists can be narrowed by it, but two places are not alike for sharing one."""

NEAR, PRAISED_FOR = "near", "praised_for"
"""What `extract` reads from text, besides areas and periods."""

ASPECTS = {
    "views": "景色",
    "good for children": "适合孩子",
    "history": "历史",
    "architecture": "建筑",
    "quiet": "清静",
    "photos": "拍照",
    "value for money": "性价比",
    "food": "美食",
    "greenery": "绿化",
    "crowded": "人多",
}
"""What a place can be `praised_for`, with each one's Chinese name."""

AREA_DEGREES = 0.02


@dataclass(frozen=True)
class Attribute:
    """A relation from attractions to the kind of the same name.

    `group` gathers relations that say much the same. `weight` is how much a shared value says about
    taste; a user's own relations weigh 1.
    """

    name: str
    values: Callable[[Attraction], Sequence[str]]
    group: str
    weight: float = 1.0


def _listed(cell: str | None) -> Sequence[str]:
    return split_values(cell) if cell else ()


def _area(attraction: Attraction) -> Sequence[str]:
    """The centre of a map cell about 2 km wide, which stands in for an unknown district."""
    if attraction.district or attraction.latitude is None or attraction.longitude is None:
        return ()
    north, east = (
        (math.floor(degrees / AREA_DEGREES + 1e-9) + 0.5) * AREA_DEGREES
        for degrees in (attraction.latitude, attraction.longitude)
    )
    return (f"{north:.2f} {east:.2f}",)


def _score_band(attraction: Attraction) -> Sequence[str]:
    """Half stars below 4, and fifths above, where most catalogue scores lie."""
    if attraction.rating is None:
        return ()
    step = 0.2 if attraction.rating >= 4 else 0.5
    low = min(math.floor(attraction.rating / step + 1e-6) * step, 4.8)
    return (f"{low:.1f}-{low + step:.1f}",)


def _price_band(attraction: Attraction) -> Sequence[str]:
    """Free, or 1-3, 3-10, 10-30 and so on, which suits any currency."""
    if attraction.price is None:
        return ()
    if attraction.price == 0:
        return ("free",)
    edges = [0, *(digit * 10**power for power in range(13) for digit in (1, 3))]
    high = next(position for position, edge in enumerate(edges) if edge > attraction.price)
    return (f"{edges[high - 1]}-{edges[high]} {attraction.currency or ''}".strip(),)


def _opening_pattern(attraction: Attraction) -> Sequence[str]:
    return _listed(opening_pattern(attraction.opening_hours) if attraction.opening_hours else None)


ATTRIBUTES = {
    attribute.name: attribute
    for attribute in (
        Attribute("country", lambda each: _listed(each.country), "area", 0.1),
        Attribute("province", lambda each: _listed(each.province), "area", 0.1),
        Attribute("city", lambda each: _listed(each.city), "area"),
        Attribute("district", lambda each: _listed(each.district), "area"),
        Attribute("area", _area, "area"),
        Attribute("dynasty", lambda each: each.dynasty, "period"),
        Attribute("score_band", _score_band, "score", 0.1),
        Attribute("category", lambda each: each.category, "category"),
        Attribute("price_band", _price_band, "price", 0.1),
        Attribute("opening_pattern", _opening_pattern, "hours", 0.05),
    )
}

BANDS = "score_band", "price_band", "opening_pattern"
BUILT_IN = frozenset({*ATTRIBUTES, PART_OF, SUBCATEGORY_OF, ALSO_CALLED, VISITED, VISITED_WITH})


def group_of(relation: str) -> str:
    return ATTRIBUTES[relation].group if relation in ATTRIBUTES else relation


def family_of(relation: str) -> str:
    """Like `group_of`, with all of a user's own relations as one."""
    return ATTRIBUTES[relation].group if relation in ATTRIBUTES else OTHER


def weight_of(relation: str) -> float:
    return ATTRIBUTES[relation].weight if relation in ATTRIBUTES else 1.0


@lru_cache(maxsize=1 << 16)
def identity(kind: str, label: str) -> str:
    """What the labels of one entity share: 西安 is 西安市, 唐 is the Tang dynasty, and museums are 博物馆."""
    if kind in (ATTRACTION, USER, OTHER):
        return label
    if kind in ("category", "dynasty"):
        known = find_category(label) if kind == "category" else find_period(label)
        return fold(known.en if known else label)
    if kind in ("country", "province"):
        return (country_code(label) if kind == "country" else chinese_province(label)) or area_key(label)
    return area_key(label) if kind in ("city", "district") else fold(label)


def spell(kind: str, label: str) -> str:
    """An entity as exports and paths show it. The prefix keeps user 1 apart from attraction 1."""
    return label if kind in (ATTRACTION, OTHER) else f"{kind}:{label}"
