"""A sight's province, city and district, from the boundaries around it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sightgraph.ingest.collect.client import Client
from sightgraph.ingest.collect.osm.overpass import Element, ask
from sightgraph.ingest.collect.osm.places import PROVINCE_LEVEL, Extent
from sightgraph.ingest.collect.sights import Labels, Point, country_of, words

_MUNICIPALITY_LEVEL = 8


class _Outline:
    """Counts the edges that a ray crosses, for which the ways need not be joined into rings."""

    def __init__(self, boundary: Element) -> None:
        self.boundary = boundary
        edges = [(*start, *end) for line in boundary.lines for start, end in pairwise(line)]
        self._edges = np.array(edges).reshape(-1, 4)

    def holds(self, position: Point) -> bool:
        latitude, longitude = position
        if self.boundary.bounds and not self.boundary.bounds.holds(latitude, longitude):
            return False
        y1, x1, y2, x2 = self._edges[(self._edges[:, 0] > latitude) != (self._edges[:, 2] > latitude)].T
        return bool(np.count_nonzero(x1 + (latitude - y1) / (y2 - y1) * (x2 - x1) > longitude) % 2)


class Areas:
    """The boundaries that run through an extent, and those that hold all of it."""

    def __init__(self, client: Client, extent: Extent, positions: Sequence[Point]) -> None:
        self._extent = extent
        found: list[Element] = []
        if positions:
            # The middle of a city's box may be at sea; one of its sights is not.
            latitude, longitude = sorted(positions)[len(positions) // 2]
            kind = '["boundary"="administrative"]["admin_level"~"^[4-9]$"]'
            crossing = f"relation{kind}{extent.filter};out geom;"
            around = f"is_in({latitude:.7f},{longitude:.7f});relation(pivot){kind};out tags;"
            found = [each for each in ask(client, f"{extent.opening}{crossing}\n{around}") if each.level]
        self._outlines = [_Outline(each) for each in found if each.lines]
        outlined = {each.boundary.id for each in self._outlines}
        self._around = [each for each in found if each.id not in outlined]

    def around(self, position: Point | None) -> dict[str, Labels]:
        inside = [each.boundary for each in self._outlines if position and each.holds(position)]
        levels = {each.level: each.labels for each in [*self._around, *inside] if each.labels}
        city, city_level = self._city(levels, position)
        district = min((level for level in levels if level > city_level), default=0)
        found = {"province": levels.get(PROVINCE_LEVEL), "city": city, "district": levels.get(district)}
        return {name: labels for name, labels in found.items() if labels}

    def _city(self, levels: dict[int, dict[str, str]], position: Point | None) -> tuple[Labels | None, int]:
        boundary, settlement = self._extent.boundary, self._extent.settlement
        if settlement:
            return settlement.labels, boundary.level if boundary else _MUNICIPALITY_LEVEL
        table = words(__package__)["city_levels"]
        level = next((each for each in table.get(country_of(position), table["other"]) if each in levels), None)
        if level:
            return levels[level], level
        return (boundary.labels, boundary.level) if boundary else (None, _MUNICIPALITY_LEVEL)
