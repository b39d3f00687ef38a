"""What follows for an attraction from the others in the graph."""

from functools import cache, partial
from typing import Any

from sightgraph.core.records import INFERRED, Attraction
from sightgraph.core.zones import time_zone
from sightgraph.graph.graph import Graph
from sightgraph.graph.ontology import identity
from sightgraph.graph.opening import zone_of_city
from sightgraph.ingest.enrich.inferences import with_inferred
from sightgraph.ingest.enrich.prominence import basis_of


class Placer:
    def __init__(self, graph: Graph) -> None:
        self.graph, self._zone_of_city = graph, cache(partial(zone_of_city, graph))

    def __call__(self, each: Attraction) -> Attraction:
        if (index := self.graph.places.by_id.get(each.id)) is not None:
            each = self._placed(
                with_inferred(each, self.graph.inferred_cities[index], self.graph.findings[index]), index
            )
        return each if each.timezone else each.having({"timezone": time_zone(each) or self._zone_of_city(each.city)})

    def _placed(self, each: Attraction, index: int) -> Attraction:
        """With the names that triples gave it, its whole and its parts by id, and its prominence."""
        graph = self.graph
        whole, parts = graph.wholes.direct.item(index), graph.wholes.parts(index)
        original = each.original if whole >= 0 or not each.part_of else {"part_of": each.part_of, **each.original}
        values: dict[str, Any] = {
            "names": tuple(graph.labels[index]),
            "city": _respelt(each.city, graph.places.cities[index]),
            "part_of": graph.entities[whole] if whole >= 0 else None,
            "parts": tuple(graph.entities[part] for part in sorted(parts, key=lambda part: -graph.prominence[part])),
            "prominence": float(f"{graph.prominence[index]:.3g}"),
            "original": original,
            "sources": {**each.sources, "prominence": f"{INFERRED} {basis_of(each)}"},
        }
        return each.having(values)


def _respelt(city: str | None, label: str | None) -> str | None:
    """As most of the city's attractions spell it, so that no list has both 北京 and 北京市."""
    return label if city and label and identity("city", city) == identity("city", label) else city
