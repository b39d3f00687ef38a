"""How well two listings agree on where they are."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from sightgraph.ingest.resolve.listings import AREAS, Listing

_SPOT_KM, _NEAR_KM, _REGION_KM = 0.15, 3.0, 30.0
_ANCHORS, _CELL_KM = 5, 100.0
_REACH_KM = {"district": 15.0, "city": 60.0, "province": 120.0}
_WIDEST_KM = {"district": 60.0, "city": 200.0, "province": 900.0}


class Nearness(IntEnum):
    APART = 0
    UNKNOWN = 1
    AT_ODDS = 2
    """Other districts of one city, or positions some kilometres apart."""
    REGION = 3
    CITY = 4
    """Or one province, where neither says more."""
    NEAR = 5
    """The same district, or positions as close as two maps put one place."""
    SPOT = 6


def km_between(one: Listing, other: Listing) -> float | None:
    return math.dist(one.point, other.point) if one.point and other.point else None


def nearness(one: Listing, other: Listing) -> tuple[Nearness, str]:
    """With the reason in words. Positions count for more than the names of areas, which sources draw differently."""
    same = {kind: _agree(one, other, kind) for kind in AREAS}
    if (km := km_between(one, other)) is not None:
        reason = f"{km * 1000:.0f} m apart" if km < 1 else f"{km:.1f} km apart"
        # Beside an uncertain position, a neighbour may seem to be on the spot.
        is_uncertain = one.is_uncertain != other.is_uncertain
        if km <= _NEAR_KM:
            return Nearness.SPOT if km <= _SPOT_KM and not is_uncertain else Nearness.NEAR, reason
        return Nearness.AT_ODDS if km <= _REGION_KM else Nearness.APART, reason
    # The same city in two provinces is two cities, unless one province is only inferred.
    is_stated = one.within("province") and other.within("province")
    is_local = same["city"] or same["district"]
    if same["country"] is False or (same["province"] is False and (is_stated or not is_local)):
        return Nearness.APART, "in other areas"
    if one.address and one.address == other.address:
        return Nearness.SPOT, "at the same address"
    if same["district"] and not (same["city"] is False and one.within("city") and other.within("city")):
        return Nearness.NEAR, "in the same district"
    if same["city"] and same["district"] is False:
        return Nearness.AT_ODDS, "in other districts of one city"
    if same["city"]:
        return Nearness.CITY, "in the same city"
    if same["province"]:
        is_all = not any(each.point or each.areas.keys() - {"country", "province"} for each in (one, other))
        return Nearness.CITY if is_all else Nearness.REGION, "in the same province"
    return (Nearness.APART, "in other cities") if same["city"] is False else (Nearness.UNKNOWN, "in no common area")


def _agree(one: Listing, other: Listing, kind: str) -> bool | None:
    """None if either does not say, or if they say it in different scripts."""
    if one.within(kind) & other.near(kind) or one.near(kind) & other.within(kind):
        return True
    # The districts around a position are only those of the few places that are known there.
    ours, theirs = (each.within(kind) if kind == "district" else each.near(kind) for each in (one, other))
    return False if {key.isascii() for key in ours} & {key.isascii() for key in theirs} else None


def place_in_areas(listings: Sequence[Listing], namesakes: Iterable[tuple[Listing, Listing]]) -> None:
    """Fill each listing's `around`, so that one with only a position compares with one that has only an address.

    The project is its own gazetteer: a listing with both is an anchor, and so are two that alone share a name,
    if they lie where the other anchors of that area do.
    """
    stating = [(each.point, each) for each in listings if each.point and each.areas]
    paired = [
        (one.point, other) for pair in namesakes for one, other in (pair, pair[::-1]) if one.point and not other.point
    ]
    placed = [each for each in listings if each.point]
    # Each kind of anchor has its own say, or a source that draws its cities wide would crowd the other out.
    for anchors, (kind, reach) in product((stating, paired), _REACH_KM.items()):
        points = defaultdict(list)
        for point, listing in anchors:
            for key in listing.within(kind):
                points[key].append(point)
        if not (sound := [(key, point) for key, own in points.items() for point in _together(own, _WIDEST_KM[kind])]):
            continue
        if kind == "province":
            # One anchor for each cell of the map, so that a crowded city does not hide the border beside it.
            sound = list({(key, *(km // _CELL_KM for km in point)): (key, point) for key, point in sound}.values())
        tree = KDTree([point for _, point in sound])
        _, nearest = tree.query(np.array([each.point for each in placed]), _ANCHORS, distance_upper_bound=reach)
        shared: dict[frozenset[str], frozenset[str]] = {}
        for listing, found in zip(placed, np.asarray(nearest).tolist(), strict=True):
            # Two namesakes are no evidence for themselves.
            others = (sound[at] for at in found if at < len(sound) and sound[at][1] is not listing.point)
            keys = frozenset(key for key, _ in others).union(listing.around.get(kind, ()))
            listing.around[kind] = shared.setdefault(keys, keys)
    _add_provinces(listings)


def _together(points: Sequence[tuple[float, float, float]], km: float) -> list[tuple[float, float, float]]:
    """The points near the middle of them all. A lone one proves nothing."""
    middle = np.median(points, axis=0).tolist()
    kept = [point for point in points if math.dist(point, middle) <= km]
    return kept if len(kept) > 1 else []


def _add_provinces(listings: Sequence[Listing]) -> None:
    provinces: dict[str, Counter[str]] = defaultdict(Counter)
    for listing in listings:
        for city in listing.within("city") if listing.within("province") else ():
            provinces[city].update(listing.within("province"))
    usual = {city: min(seen, key=lambda key: (-seen[key], key)) for city, seen in provinces.items()}
    for listing in listings:
        if not listing.point and not listing.within("province"):
            listing.around["province"] = frozenset(usual[city] for city in listing.within("city") if city in usual)
