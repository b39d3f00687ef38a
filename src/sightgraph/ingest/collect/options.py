"""What a user can tell a collection from an open data service."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sightgraph.core.checks import check_number, check_whole
from sightgraph.core.errors import ConfigError

ENDPOINTS = {
    "wikidata": "https://query.wikidata.org/sparql",
    "osm": "https://overpass-api.de/api/interpreter",
    "wikivoyage": "https://{language}.wikivoyage.org/w/api.php",
}


class Box(NamedTuple):
    """In degrees of WGS-84, in the order of GeoJSON."""

    west: float
    south: float
    east: float
    north: float

    def __str__(self) -> str:
        return ",".join(f"{side:.10g}" for side in self)

    def holds(self, latitude: float, longitude: float) -> bool:
        return self.south <= latitude <= self.north and self.west <= longitude <= self.east


@dataclass(frozen=True)
class CollectOptions:
    """Each field is the option of the same name of `sightgraph collect`. `delay` is in seconds."""

    bbox: str | Sequence[float] | None = None
    city: str | None = None
    language: str | None = None
    limit: int = 2000
    endpoint: str | None = None
    contact: str | None = None
    delay: float = 1.0
    refresh: bool = False

    def __post_init__(self) -> None:
        check_whole("limit", self.limit, 1, 20_000)
        check_number("delay", self.delay, 0, 600)
        # The language goes into host names and queries.
        if self.language is not None and not re.fullmatch("[a-z]{2,3}", self.language):
            raise ConfigError(f"language is {self.language!r}; use a code such as en or zh.")

    def box(self) -> Box | None:
        if self.bbox is None:
            return None
        wrong = ConfigError(
            f"bbox is {self.bbox!r}; give WEST,SOUTH,EAST,NORTH in degrees, such as 108.9,34.2,109.0,34.3."
        )
        try:
            box = Box(*map(float, self.bbox.split(",") if isinstance(self.bbox, str) else self.bbox))
        except (TypeError, ValueError):
            raise wrong from None
        if not (-180 <= box.west < box.east <= 180 and -90 <= box.south < box.north <= 90):
            raise wrong
        return box

    def url(self, source: str, language: str) -> str:
        url = self.endpoint or os.environ.get(f"SIGHTGRAPH_{source.upper()}_ENDPOINT") or ENDPOINTS[source]
        return url.replace("{language}", language)

    def operator(self) -> str | None:
        """How a service can reach whoever runs the collection."""
        contact = self.contact or os.environ.get("SIGHTGRAPH_CONTACT") or None
        if contact and not (contact.isascii() and contact.isprintable()):
            raise ConfigError(f"contact is {contact!r}; use an e-mail address or a URL, in ASCII.")
        return contact
