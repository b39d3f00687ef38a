"""The places that are closest to one, in kind and on the map."""

import math
from typing import NamedTuple

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.geo import EARTH_RADIUS_KM
from sightgraph.embed.jit import kernel

_SAME_KIND, _HALF_KM = 6.0, 30.0
_SAME_CITY_KM, _UNKNOWN_KM = 10.0, 800.0


class Sights(NamedTuple):
    """For each attraction: its point in space or NaN, its city and main kind or -1, and a factor for being well known.

    Of equals, the one with the lower of the `ranks` leads.
    """

    points: Floats
    cities: Indices
    kinds: Indices
    renown: Floats
    ranks: Indices


@kernel
def find_closest(
    sights: Sights, origin: int, walk: Floats, wanted: Flags, among: Indices, best: Indices, scores: Floats
) -> int:
    """Fill `best` and `scores` in order, and count them. A place may occur in `among` more than once.

    A score is the `walk` times the renown, higher for the same main kind and lower with distance.
    """
    count, kind, city, points = 0, sights.kinds[origin], sights.cities[origin], sights.points
    for other in among:
        score = walk[other] * sights.renown[other] * (_SAME_KIND if kind >= 0 and sights.kinds[other] == kind else 1)
        if (count == len(best) and score < scores[count - 1]) or not wanted[other]:
            continue
        squared = 0.0
        for axis in range(3):
            squared += (points[other, axis] - points[origin, axis]) ** 2
        if squared >= 0:
            sine = math.sqrt(squared) / (2 * EARTH_RADIUS_KM)
            km = 2 * EARTH_RADIUS_KM * math.asin(sine if sine < 1 else 1.0)
        else:
            km = _SAME_CITY_KM if city >= 0 and sights.cities[other] == city else _UNKNOWN_KM
        score /= 1 + km / _HALF_KM
        at, rank = count, sights.ranks[other]
        while at and (score > scores[at - 1] or (score == scores[at - 1] and rank < sights.ranks[best[at - 1]])):
            at -= 1
        if at == len(best) or (at and best[at - 1] == other):
            continue
        count += count < len(best)
        for later in range(count - 1, at, -1):
            best[later], scores[later] = best[later - 1], scores[later - 1]
        best[at], scores[at] = other, score
    return count
