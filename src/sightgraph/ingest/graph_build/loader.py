"""The project's current records and graph."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

from sightgraph.core.names import fold
from sightgraph.core.records import Attraction, Review
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.ingest.cells.users import user_id
from sightgraph.ingest.graph_build.builder import build_graph
from sightgraph.ingest.graph_build.extracted import standing
from sightgraph.ingest.publishing import without_private_columns
from sightgraph.ingest.resolve.merge import by_id, merge_attractions, merge_reviews, overlay
from sightgraph.ingest.rows.attraction_lookup import Targets
from sightgraph.store.database import open_store
from sightgraph.store.identities import Mains
from sightgraph.store.snapshot import delete_snapshot, load_snapshot, save_snapshot
from sightgraph.store.store import Revision, Store


def load_places(folder: Path) -> Targets:
    """Each row's own id and names, so that a review stays with its row if the attraction is split again.

    Removed attractions whose reviews are set aside can still be found, by id.
    """
    found: dict[str, tuple[list[str], str | None]] = {}
    with open_store(folder) as store:
        for main, rows in groupby(store.attractions(), key=lambda row: row.main):
            taken: set[str] = set()
            parts = sorted(map(overlay, by_id(rows).values()), key=lambda each: each.id != main)
            city = next((each.city for each in parts if each.city), None)
            for each in parts:
                found[each.id] = [name for name in each.names if fold(name) not in taken], each.city or city
                taken.update(map(fold, each.names))
        mains = {each: alias.main for each, alias in store.identities.aliases().items()}
        for absent in (*(each.id for each in store.awaited()), *mains):
            found.setdefault(absent, ([], None))
        prefixes = {source.id_prefix for source in store.sources() if source.kind == "attractions"}
    names, cities = [names for names, _ in found.values()], [city for _, city in found.values()]
    return Targets(list(found), names, cities, mains, prefixes)


def stored_attractions(store: Store, mains: Mains = None, *, private: bool = False) -> list[Attraction]:
    """Those with these main ids, or else all that are not hidden. Only with `private` do they have every column."""
    others, hidden = defaultdict(list), store.edits.hidden() if mains is None else ()
    for other, alias in store.identities.aliases(mains).items():
        others[alias.main].append(other)
    rows = (row for row in store.attractions(mains) if row.main not in hidden)
    merged = merge_attractions(rows if private else without_private_columns(store, rows))
    return [replace(each, other_ids=tuple(others[each.id])) if each.id in others else each for each in merged]


def load_reviews(folder: Path) -> list[Review]:
    with open_store(folder) as store:
        return merge_reviews(store.reviews(with_text=True))


def stored_histories(folder: Path, graph: Graph, users: Sequence[str]) -> Visits:
    """As the store has them now, which may be later than the graph was built."""
    cleaned = list(map(user_id, users))
    with open_store(folder) as store:
        reviews = [merge_reviews(store.reviews_by(user)) for user in cleaned]
    return graph.histories_of(cleaned, reviews)


class GraphLoader:
    """Gives the graph from memory or from the cache while the data is unchanged, and builds it otherwise.

    One that is `pinned` keeps the first graph that it gives, which may lack the latest single reviews.
    What it builds goes to the folder `cache` if there is one, and the project's own cache is then only read.
    """

    def __init__(self, folder: Path, *, pinned: bool = False, cache: Path | None = None) -> None:
        self._cache = cache or folder
        self._folder, self.pinned = folder, pinned
        self._held: tuple[str, Graph] | None = None
        self._catalogue = ""

    def load(self, *, any_reviews: bool = False) -> tuple[str, Graph]:
        """The data's revision, and its graph. With `any_reviews`, one from before the latest single reviews will do."""
        if self.pinned and self._held:
            return self._held
        is_built = False
        with open_store(self._folder) as store:
            revision = store.revision()
            will_do = any_reviews and revision.catalogue == self._catalogue
            if self._held is None or (self._held[0] != revision.data and not will_do):
                key = cache_key(revision)
                cached = self._cached(key, revision.data)
                if cached is None or (cached[0] != revision.data and not (self.pinned or any_reviews)):
                    cached, is_built = (revision.data, stored_graph(store)), True
                    save_snapshot(self._cache, key, *cached)
                self._held, self._catalogue = cached, revision.catalogue
            held = self._held
        if is_built:
            with open_store(self._folder) as store:
                # The cache is then of no use, and may name a user who was erased while it was being built.
                if store.revision().catalogue != revision.catalogue:
                    delete_snapshot(self._cache)
        return held

    def _cached(self, key: str, revision: str) -> tuple[str, Graph] | None:
        own = load_snapshot(self._cache, key)
        if self._cache == self._folder or (own and own[0] == revision):
            return own
        shared = load_snapshot(self._folder, key)
        return shared if own is None or (shared and shared[0] == revision) else own


def stored_graph(store: Store) -> Graph:
    attractions, reviews = stored_attractions(store), merge_reviews(store.reviews(with_text=True))
    facts = standing(store.facts.read(), attractions, reviews) if store.facts.origins() else None
    return build_graph(attractions, reviews, store.triples(), facts)


def cache_key(revision: Revision) -> str:
    return f"{revision.catalogue} {_code_fingerprint()}"


@cache
def _code_fingerprint() -> str:
    """A graph that other code built is stale, whatever its version number said."""
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    for layer in "ingest", "store", "graph", "text", "core":
        for path in sorted([*(package / layer).rglob("*.py"), *(package / layer).rglob("*.toml")]):
            digest.update(path.read_bytes())
    return digest.hexdigest()
