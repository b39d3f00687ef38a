"""The project's current records and graph."""

import hashlib
from dataclasses import replace
from functools import cache
from pathlib import Path

from sightgraph.assemble.builder import build_graph
from sightgraph.assemble.merge import merge_attractions, merge_reviews
from sightgraph.core.records import Attraction, Review
from sightgraph.graph.graph import Graph
from sightgraph.graph.places import Places
from sightgraph.store.database import open_store
from sightgraph.store.snapshot import load_snapshot, save_snapshot


def load_places(folder: Path) -> Places:
    """The attractions' ids and names, without the cost of building the graph.

    Removed attractions whose reviews are set aside can still be found, by id.
    """
    with open_store(folder) as store:
        attractions = [*merge_attractions(store.attractions()), *(replace(each, names=()) for each in store.awaited())]
    return Places(*([getattr(each, field) for each in attractions] for field in ("id", "names", "city")))


def load_attractions(folder: Path, graph: Graph, only_id: str | None = None) -> list[Attraction]:
    """Merged attractions, with the names that triples gave them too."""
    with open_store(folder) as store:
        attractions = list(merge_attractions(store.attractions(only_id)))
    labels = dict(zip(graph.attraction_ids, graph.labels, strict=False))
    return [replace(each, names=tuple(labels.get(each.id, each.names))) for each in attractions]


def load_reviews(folder: Path) -> list[Review]:
    with open_store(folder) as store:
        return merge_reviews(store.reviews(with_text=True))


class GraphLoader:
    """Gives the graph from memory or from the cache while the data is unchanged, and builds it otherwise."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: tuple[str, Graph] | None = None

    def load(self) -> tuple[str, Graph]:
        """The data's revision, and its graph."""
        with open_store(self._folder) as store:
            revision = store.revision()
            if self._held is None or self._held[0] != revision:
                key = f"{revision} {_code_fingerprint()}"
                graph = load_snapshot(self._folder, key)
                if graph is None:
                    attractions = list(merge_attractions(store.attractions()))
                    graph = build_graph(attractions, merge_reviews(store.reviews(with_text=True)), store.triples())
                    save_snapshot(self._folder, key, graph)
                self._held = revision, graph
            return self._held


@cache
def _code_fingerprint() -> str:
    """A graph that other code built is stale, whatever its version number said."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    for layer in "assemble", "store", "graph", "text", "core":
        for path in sorted((package / layer).glob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()
