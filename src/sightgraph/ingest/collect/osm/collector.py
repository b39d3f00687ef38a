"""From a place to its sights in three queries: the place, the sights, and the boundaries around them."""

from collections import Counter
from dataclasses import replace

from sightgraph.ingest.collect.osm.areas import Areas
from sightgraph.ingest.collect.osm.overpass import Element, ask
from sightgraph.ingest.collect.osm.places import find_extent
from sightgraph.ingest.collect.osm.tags import read_sight, selectors
from sightgraph.ingest.collect.search import Search
from sightgraph.ingest.collect.sights import Found, without_twins

_LICENCE = "ODbL-1.0"
_ATTRIBUTION = "© OpenStreetMap contributors, https://www.openstreetmap.org/copyright"
_TASK, _STEPS = "Asking Overpass", 3
# A name that this many features share is a description, such as "Statue".
_GENERIC = 6


def collect(search: Search) -> Found:
    search.progress(_TASK, 0, _STEPS)
    extent = find_extent(search)
    search.progress(_TASK, 1, _STEPS)
    statements = "".join(f"nwr{selector}{extent.filter};\n" for selector in selectors())
    elements = sorted(ask(search.client, f"{extent.opening}(\n{statements});out center;"), key=_rank)
    search.progress(_TASK, 2, _STEPS)
    read = [sight for element in elements if (sight := read_sight(element, search.language))]
    sights = without_twins(read)
    counts = Counter(sight.names[0] for sight in sights)
    sights = [sight for sight in sights if sight.wikidata or counts[sight.names[0]] < _GENERIC]
    areas = Areas(search.client, extent, [sight.position for sight in sights if sight.position])
    search.progress(_TASK, _STEPS, _STEPS)
    # Where no boundary names the city, the addresses do.
    stated = Counter(element.tags["addr:city"] for element in elements if "addr:city" in element.tags)
    usual = {"city": {"": stated.most_common(1)[0][0]}} if stated else {}
    sights = [replace(sight, areas=usual | areas.around(sight.position)) for sight in sights]
    return Found(extent.id, _LICENCE, _ATTRIBUTION, sights)


def _rank(element: Element) -> tuple[bool, bool, int, int, str]:
    """Mappers say most about the places that matter most."""
    tags = element.tags
    return "wikidata" not in tags, "tourism" not in tags, -len(element.labels), -len(tags), element.id
