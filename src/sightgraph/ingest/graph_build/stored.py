"""The store's records as the graph sees them: fused, and with every source's values merged."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

from sightgraph.core.processes import in_blocks
from sightgraph.core.records import Attraction, Event, Review
from sightgraph.ingest.publishing import private_headings, without_private_columns
from sightgraph.ingest.resolve.merge import merge_attractions
from sightgraph.ingest.resolve.repeated_reviews import merge_reviews
from sightgraph.ingest.rows.stored_columns import with_recognised_fields
from sightgraph.store.database import open_store
from sightgraph.store.identities import Mains
from sightgraph.store.store import EncodedVersion, Store

Result = TypeVar("Result")


def stored_attractions(store: Store, mains: Mains = None, *, private: bool = False) -> list[Attraction]:
    """Those with these main ids, or else all that are not hidden. Only with `private` do they have every column."""
    return from_stored(store, mains, list, private=private)


def from_stored(
    store: Store, mains: Mains, work: Callable[[list[Attraction]], list[Result]], *, private: bool
) -> list[Result]:
    """What `work` makes of the `stored_attractions`. It gets some at a time, perhaps in another process."""
    others, hidden = defaultdict(list), store.edits.hidden() if mains is None else ()
    for other, alias in store.identities.aliases(mains).items():
        others[alias.main].append(other)
    headings, decided = private_headings(store), store.edits.published()

    def merged(groups: Sequence[list[EncodedVersion]]) -> list[Result]:
        rows = with_recognised_fields((row.decoded() for group in groups for row in group), headings)
        found = merge_attractions(rows if private else without_private_columns(rows, decided))
        return work(
            [each.having({"other_ids": tuple(others[each.id])}) if each.id in others else each for each in found]
        )

    by_main = groupby(store.encoded_attractions(mains), attrgetter("main"))
    return list(chain.from_iterable(in_blocks(merged, [list(rows) for main, rows in by_main if main not in hidden])))


def load_reviews(folder: Path) -> list[Review]:
    with open_store(folder) as store:
        return merge_reviews(store.reviews(with_text=True))


def load_events(folder: Path) -> list[Event]:
    with open_store(folder) as store:
        return store.events.read()
