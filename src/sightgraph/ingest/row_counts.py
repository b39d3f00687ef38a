"""What became of a file's rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from sightgraph.core.records import Attraction, Kind, Record, Review
from sightgraph.ingest.resolve.repeated_reviews import review_key
from sightgraph.store.changes import Change
from sightgraph.store.store import Store


class RowCounts(NamedTuple):
    """`read` is the sum of the others. A row that is `merged` is one with an earlier row, of this file or another."""

    read: int = 0
    stored: int = 0
    merged: int = 0
    skipped: int = 0

    @classmethod
    def of(cls, read: int, stored: int, merged: int) -> "RowCounts":
        return cls(max(read, stored + merged), stored, merged, max(read - stored - merged, 0))


def repeats(store: Store, kind: Kind, change: Change, files: Sequence[Sequence[Record]]) -> list[int]:
    """For each file of an import that is stored and fused, how many of its records are one with an earlier record."""
    if kind not in ("attractions", "reviews"):
        return [0] * len(files)
    named = {
        each.id if isinstance(each, Attraction) else cast(Review, each).attraction for file in files for each in file
    }
    aliases = store.identities.aliases(sorted(store.identities.mains_of(named)))
    mains = {each: alias.main for each, alias in aliases.items()}
    keys: list[list[object]]
    if kind == "attractions":
        ids = [[each.id for each in file] for file in cast("Sequence[Sequence[Attraction]]", files)]
        keys, others = [[mains.get(each, each) for each in file] for file in ids], {*mains, *mains.values()} - named
        seen: set[object] = {mains.get(each, each) for each in store.ids_starting(others) & others}
    else:
        keys = [
            [review_key(each, mains.get(each.attraction)) for each in file]
            for file in cast("Sequence[Sequence[Review]]", files)
        ]
        stored = Counter[object](map(review_key, _reviews_beside(store, change)))
        seen = set(stored - Counter(key for file in keys for key in file))
    counts = []
    for file in keys:
        known, comparable = len(seen), [key for key in file if key]
        seen.update(comparable)
        counts.append(len(comparable) - (len(seen) - known))
    return counts


def _reviews_beside(store: Store, change: Change) -> Iterator[Review]:
    """The reviews that those of a change may repeat."""
    if change.users is None or change.attractions is None:
        yield from store.reviews(with_text=False)
        return
    yield from store.unsigned_reviews(sorted(store.identities.mains_of(change.attractions)))
    for user in change.users:
        yield from store.reviews_by(user)
