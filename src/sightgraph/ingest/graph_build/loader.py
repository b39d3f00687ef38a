"""The project's current graph: from memory or from the cache, updated by what has changed since."""

from __future__ import annotations

import logging
import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from sightgraph.core.errors import StoreError
from sightgraph.graph.columns import Coded, Lists, Texts
from sightgraph.graph.graph import Graph
from sightgraph.graph.links import Links
from sightgraph.graph.log import ReviewLog
from sightgraph.graph.name_table import NameTable
from sightgraph.graph.search import SpeltNames
from sightgraph.graph.spelling import Spellings
from sightgraph.store.cache import CACHE, CachedValues, StoredIndexes, delete_cache, write_values
from sightgraph.store.cached_read import CachedRead
from sightgraph.store.changes import EVERYTHING, Change, Revision
from sightgraph.store.database import open_store
from sightgraph.store.store import Store

if TYPE_CHECKING:
    from sightgraph.ingest.graph_build.builder import Snapshot

log = logging.getLogger(__name__)

_MOST_UNSAVED = 100
_LEAST_INDEXED = 5_000
"""With fewer attractions, indexes are made about as soon as they are read."""
_GRAPH_CLASSES = Graph, ReviewLog, Texts, Coded, Lists
_INDEX_CLASSES = Links, NameTable, SpeltNames, Spellings, Texts
_GRAPH_LAYERS = "ingest", "store", "graph", "text", "core"


@dataclass(frozen=True)
class Held:
    """Only an update needs the `snapshot`, and with it the builder, which is slow to import."""

    revision: Revision
    graph: Graph
    load_snapshot: Callable[[], Snapshot]

    @classmethod
    def of(cls, revision: Revision, snapshot: Snapshot) -> Held:
        return cls(revision, snapshot.graph, lambda: snapshot)

    @cached_property
    def snapshot(self) -> Snapshot:
        return self.load_snapshot()


@dataclass(frozen=True)
class PinnedGraph:
    """Stands in for the loader of a view whose graph never changes."""

    revision: str
    graph: Graph
    pinned = True

    def load(self, *, any_reviews: bool = False) -> tuple[str, Graph]:
        return self.revision, self.graph


class GraphLoader:
    """What it builds goes to the folder `cache` if there is one, and the project's own cache is then only read."""

    pinned = False

    def __init__(
        self, folder: Path, *, cache: Path | None = None, saves: bool = True, saves_indexes: bool = True
    ) -> None:
        self._folder, self._cache, self._saves, self._saves_indexes = folder, cache or folder, saves, saves_indexes
        self._held: Held | None = None
        self._cached_sequence, self._revision = 0, CachedRead(folder, lambda store: store.changes.revision())

    def load(self, *, any_reviews: bool = False) -> tuple[str, Graph]:
        """The data's revision, and its graph. With `any_reviews`, one from before the latest reviews will do."""
        held = self.current(any_reviews=any_reviews)
        return held.revision.token, held.graph

    def has_little_to_do(self) -> bool:
        """Whether `current` can update a graph, and need not read all the attractions or all the reviews."""
        with open_store(self._folder) as store:
            return self._nearest(store)[1].is_small

    def current(self, *, any_reviews: bool = False) -> Held:
        if (held := self._held) and held.revision == self._revision():
            return held
        with open_store(self._folder) as store:
            revision = store.changes.revision()
            start, change = self._nearest(store)
            if start and (start.revision == revision or (any_reviews and not change.touches_catalogue)):
                return self._hold(start)
            from sightgraph.ingest.graph_build.builder import built, updated

            held = Held.of(revision, updated(store, start.snapshot, change) if start else built(store))
        if self._saves and (start is None or self._is_worth_saving(start, change, held)):
            held = self._saved(held)
        return self._hold(held)

    def _hold(self, held: Held) -> Held:
        if held.graph.attraction_count >= _LEAST_INDEXED:
            token = held.revision.token
            # Some indexes are made in higher layers.
            key = cache(lambda: f"{token} {_code_fingerprint(*_GRAPH_LAYERS, 'recommend', 'ask')}")
            is_outdated = partial(_may_have_lost_users, self._folder, held.revision) if self._saves_indexes else None
            held.graph.use_indexes(StoredIndexes(self._cache, key, _INDEX_CLASSES, is_outdated))
        self._held = held
        return held

    def _is_worth_saving(self, start: Held, change: Change, held: Held) -> bool:
        """A few prices or reviews are applied again sooner than the cache is written."""
        old, new = start.snapshot, held.snapshot
        was_slow = new.vocabulary is not old.vocabulary or new.attractions.inferences is not old.attractions.inferences
        return was_slow or change.in_bulk or held.revision.sequence - self._cached_sequence > _MOST_UNSAVED

    def _nearest(self, store: Store) -> tuple[Held | None, Change]:
        """The graph that is quickest to bring up to date, and what has changed since."""
        own = self._held, store.changes.since(self._held.revision) if self._held else EVERYTHING
        if own[1].is_small:
            return own
        options = [own]
        for folder in dict.fromkeys([self._cache, self._folder]):
            try:
                if cached := read_snapshot(folder):
                    self._cached_sequence = cached.revision.sequence
                    options.append((cached, store.changes.since(cached.revision)))
            except StoreError as error:
                log.debug("The cached graph is not used: %s", error)
        return max(options, key=lambda each: _nearness(*each))

    def _saved(self, held: Held) -> Held:
        """The same graph, mapped from the file if that could be written, which frees its memory."""
        try:
            header = {"code": _code_fingerprint(*_GRAPH_LAYERS), "revision": held.revision}
            write_values(self._cache / CACHE, header, {"graph": held.graph, "snapshot": held.snapshot})
            mapped = read_snapshot(self._cache)
        except StoreError as error:
            log.debug("The graph is not cached: %s", error)
            return held
        self._cached_sequence = held.revision.sequence
        # The cache may name a user who was erased while it was being built.
        if _may_have_lost_users(self._folder, held.revision):
            delete_cache(self._cache)
        return mapped if mapped and mapped.revision == held.revision else held


def read_snapshot(folder: Path) -> Held | None:
    """None if other code built it. A file that is missing or damaged raises."""
    cached = CachedValues(folder / CACHE)
    if cached.header.get("code") != _code_fingerprint(*_GRAPH_LAYERS):
        return None
    graph = cached.value("graph", _GRAPH_CLASSES)

    def load_snapshot() -> Snapshot:
        from sightgraph.ingest.graph_build.builder import SNAPSHOT_CLASSES

        snapshot: Snapshot = cached.value("snapshot", (*_GRAPH_CLASSES, *SNAPSHOT_CLASSES))
        vars(snapshot)["graph"] = graph
        return snapshot

    return Held(Revision(*cached.header["revision"]), graph, load_snapshot)


def _may_have_lost_users(folder: Path, since: Revision) -> bool:
    with open_store(folder) as store:
        return store.changes.since(since).users is None


def _nearness(held: Held | None, change: Change) -> tuple[bool, bool, int]:
    return change.attractions is not None, change.is_small, held.revision.sequence if held else -1


def _code_fingerprint(*layers: str) -> str:
    """A graph that other code built is stale, whatever its version number said."""
    return " ".join(map(_layer_fingerprint, layers))


@cache
def _layer_fingerprint(layer: str) -> str:
    checksum = 0
    for folder, _, names in sorted(os.walk(Path(__file__).parents[2] / layer)):
        for name in sorted(each for each in names if each.endswith((".py", ".toml"))):
            checksum = zlib.crc32(Path(folder, name).read_bytes(), checksum)
    return f"{checksum:08x}"
