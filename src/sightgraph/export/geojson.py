"""GeoJSON (RFC 7946): a feature for each attraction."""

import json
from collections.abc import Iterable, Iterator

from sightgraph.core.records import Attraction


def geojson(attractions: Iterable[Attraction]) -> Iterator[str]:
    yield '{"type": "FeatureCollection", "features": ['
    for position, attraction in enumerate(attractions):
        values = attraction.to_dict()
        point = [values.pop("longitude"), values.pop("latitude")]
        geometry = None if None in point else {"type": "Point", "coordinates": point}
        feature = {"type": "Feature", "id": attraction.id, "geometry": geometry, "properties": values}
        yield (",\n" if position else "\n") + json.dumps(feature, ensure_ascii=False)
    yield "\n]}\n"
