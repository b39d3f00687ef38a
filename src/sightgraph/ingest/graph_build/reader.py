"""A graph's attractions with all their values, as `show` gives them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from sightgraph.core.machine import without_garbage_collection
from sightgraph.core.records import Attraction
from sightgraph.graph.graph import Graph
from sightgraph.store.database import open_store
from sightgraph.store.identities import Mains
from sightgraph.store.store import Store

Result = TypeVar("Result")


class AttractionReader:
    """Reads only the attractions that are asked for. Until then it imports none of the parsers that this takes.

    They have the columns that were not published only if it is `private`, and so for the owner.
    """

    def __init__(self, folder: Path, graph: Graph, *, private: bool = False) -> None:
        self.graph, self._folder, self._private = graph, folder, private

    def get(self, indices: Sequence[int]) -> list[Attraction]:
        """The attractions at these indices of the graph, in that order."""
        if not (ids := [self.graph.entities[index] for index in indices]):
            return []
        with open_store(self._folder) as store:
            # One may have been merged into another since the graph was built.
            stored = self._read(store, sorted(store.identities.mains_of(ids)), self._placed)
        found = {known: each for each in stored for known in (each.id, *each.other_ids)}
        # An import may have removed one since the graph was built, which then still knows its names.
        return [found.get(each) or self._placed(Attraction(each, ())) for each in ids]

    def all(self) -> list[Attraction]:
        return self.each(lambda attraction: attraction)

    @without_garbage_collection()
    def each(self, work: Callable[[Attraction], Result]) -> list[Result]:
        """What `work` makes of every attraction. It may run in other processes."""
        with open_store(self._folder) as store:
            return self._read(store, None, lambda attraction: work(self._placed(attraction)))

    def _read(self, store: Store, mains: Mains, work: Callable[[Attraction], Result]) -> list[Result]:
        from sightgraph.ingest.graph_build.completion import Completion

        return Completion(store, mains).each(work, private=self._private)

    @cached_property
    def _placed(self) -> Callable[[Attraction], Attraction]:
        from sightgraph.ingest.graph_build.placing import Placer

        return Placer(self.graph)
