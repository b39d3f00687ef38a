"""Stored attractions, with the gaps filled that their own reviews, facts and values can fill."""

from collections.abc import Callable, Iterable

from sightgraph.core.records import Attraction, Fact, Review
from sightgraph.ingest.enrich.aliases import with_own_aliases
from sightgraph.ingest.enrich.describe import described
from sightgraph.ingest.graph_build.extracted import filled, standing
from sightgraph.ingest.graph_build.stored import Result, from_stored
from sightgraph.ingest.resolve.merge import informed
from sightgraph.ingest.resolve.repeated_reviews import merge_reviews
from sightgraph.store.identities import Mains
from sightgraph.store.store import Store


def completed(
    attractions: Iterable[Attraction], anonymous: Iterable[Review], facts: Iterable[Fact]
) -> list[Attraction]:
    return [with_own_aliases(described(each)) for each in filled(informed(attractions, anonymous), facts)]


class Completion:
    """Of the attractions with these main ids, or else of all. The graph's rows and `show` both start from it."""

    def __init__(self, store: Store, mains: Mains) -> None:
        self._store, self._mains = store, mains
        self.anonymous, self.facts = merge_reviews(store.unsigned_reviews(mains)), store.facts.read(mains)

    def each(self, work: Callable[[Attraction], Result], *, private: bool = False) -> list[Result]:
        """What `work` makes of each completed attraction."""

        def some_results(stored: list[Attraction]) -> list[Result]:
            return list(map(work, completed(stored, self.anonymous, standing(self.facts, stored, ()))))

        return from_stored(self._store, self._mains, some_results, private=private)
