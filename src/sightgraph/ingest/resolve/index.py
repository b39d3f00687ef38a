"""An inverted index of blocking keys that is updated in place.

Two listings are compared if one probes for a key that the other holds, unless too many hold either key. So the
pairs of a listing, and their scores, change only with it, with its partners, or with the `frequency` of a key
that it or a partner holds.
"""

from array import array
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from sightgraph.core.processes import in_blocks, process_count
from sightgraph.ingest.resolve.blocking import NOTHING, Reach, is_candidate, probes_of
from sightgraph.ingest.resolve.listings import Listing, Listings
from sightgraph.ingest.resolve.matching import score
from sightgraph.store.matches import Indexed, Matches, ScoredPair

Integers = NDArray[np.int64]

_LARGEST_BLOCK = 63
_KEY_BITS, _NUMBER_BITS = 31, 32
_NUMBER = (1 << _NUMBER_BITS) - 1
_SHARD_BITS = 18
"""Keys that differ only in so many low bits are stored in one row."""


class Index:
    """The index within one run of fusion. A posting is a key in the high bits and its holder's number in the low."""

    def __init__(self, matches: Matches, listings: Listings) -> None:
        self._matches, self._listings = matches, listings
        self._postings: Integers = np.empty(0, np.int64)
        self._shards: set[int] = set()
        self._probes: dict[str, array[int]] = {}
        self._frequencies: dict[int, int] = {}

    def update(self, ids: Collection[str]) -> tuple[set[str], set[str]]:
        """Index these ids as they are now. Gives those that changed, and all whose pairs may have."""
        before, number = self._matches.indexed(ids), self._matches.next_number()
        known = [self._listings[each] for each in ids if each in self._listings]
        digests = dict(zip((each.id for each in known), chain.from_iterable(in_blocks(_digests, known)), strict=True))
        old = [before[each] for each in ids if each in before and before[each].digest != digests.get(each)]
        fresh = [each for each, digest in digests.items() if each not in before or before[each].digest != digest]
        new = [
            Indexed(number + at, each, digests[each], list(set(probes[::3].tolist())))
            for at, (each, probes) in enumerate(zip(fresh, self._probes_of(fresh), strict=True))
        ]
        if not old and not new:
            return set(), set()
        self._matches.replace_indexed(old, new)
        affected = self._post(old, new)
        changed = {each.id for each in (*old, *new)}
        return changed, changed.union(self._matches.ids_of(affected[affected < number].tolist()).values())

    def scored_pairs(self, ids: Collection[str]) -> set[ScoredPair]:
        """The pairs that any of these ids is in, and that may be one place. Their listings are read."""
        listings, meetings = self._meetings(ids)
        if process_count(len(meetings)) > 1:
            # Another process cannot read the store.
            self._read(np.arange(1 << _KEY_BITS, step=1 << _SHARD_BITS))

        def scored(some: Sequence[list[int]]) -> list[ScoredPair]:
            pairs = {(one, other) for one, other, how in some if is_candidate(listings[one], listings[other], how)}
            return list(filter(None, (score(listings[one], listings[other], self.frequency) for one, other in pairs)))

        return set(chain.from_iterable(in_blocks(scored, meetings)))

    def _meetings(self, ids: Collection[str]) -> tuple[list[Listing], list[list[int]]]:
        """Listings by id, and for each two that a probe brings together, their positions and its reach."""
        self._listings.read(ids)
        owners = [self._listings[each] for each in ids if each in self._listings]
        probes = self._probes_of([each.id for each in owners])
        held, wanted, reach = np.frombuffer(b"".join(probes), np.int64).reshape(-1, 3).T
        owner = np.repeat(np.arange(len(owners)), np.fromiter(map(len, probes), np.int64) // 3)
        self._read(np.concatenate([held, wanted]))
        counts = self._spans(wanted)[1]
        # The one holder of a key of its own is the listing itself.
        kept = (wanted != NOTHING) & (counts > (held == wanted)) & (counts <= _LARGEST_BLOCK)
        kept[kept] = self._spans(held[kept])[1] <= _LARGEST_BLOCK
        probers = np.repeat(owner[kept] * len(Reach) + reach[kept], counts[kept])
        found = _distinct(probers << _NUMBER_BITS | self._holders(wanted[kept]))
        named = self._matches.ids_of(_distinct(found & _NUMBER).tolist())
        self._listings.read(named.values())
        met = sorted({*(each.id for each in owners), *named.values()})
        positions = {each: at for at, each in enumerate(met)}
        of_holders = np.zeros(max(named, default=0) + 1, np.int64)
        of_holders[list(named)] = [positions[each] for each in named.values()]
        probing, how = np.divmod(found >> _NUMBER_BITS, len(Reach))
        ends = np.array([positions[each.id] for each in owners], np.int64)[probing], of_holders[found & _NUMBER]
        shape = len(met) + 1, len(met) + 1, len(Reach)
        meetings = _distinct(np.ravel_multi_index((np.minimum(*ends), np.maximum(*ends), how), shape))
        return [self._listings[each] for each in met], np.column_stack(np.unravel_index(meetings, shape)).tolist()

    def frequency(self, key: int) -> int:
        """How many listings hold an odd key, in powers of two: 1 for one, 2 for up to three, and at most 7."""
        if key not in self._frequencies:
            if key >> _SHARD_BITS not in self._shards:
                self._read(np.array([key]))
            start, end = self._postings.searchsorted((key << _NUMBER_BITS, key << _NUMBER_BITS | _NUMBER)).tolist()
            self._frequencies[key] = min(end - start, _LARGEST_BLOCK + 1).bit_length()
        return self._frequencies[key]

    def holding(self, keys: Iterable[int]) -> set[str]:
        """The ids of the listings that hold any of these keys."""
        self._read(wanted := np.fromiter(set(keys), np.int64))
        return set(self._matches.ids_of(self._holders(wanted).tolist()).values())

    def _post(self, old: Sequence[Indexed], new: Sequence[Indexed]) -> Integers:
        """Gives the holders of the keys whose frequency has changed."""
        gone, added = _postings_of(old), _postings_of(new)
        keys = _distinct(np.concatenate([gone, added]) >> _NUMBER_BITS)
        self._read(keys)
        before = _buckets(keys, self._spans(keys)[1])
        kept = np.delete(self._postings, self._postings.searchsorted(gone))
        self._postings = np.sort(np.concatenate([kept, added]))
        shards = _distinct(keys >> _SHARD_BITS)
        of_postings = self._postings >> _NUMBER_BITS + _SHARD_BITS
        spans = zip(
            shards.tolist(), *(of_postings.searchsorted(shards, side) for side in ("left", "right")), strict=True
        )
        self._matches.save_postings(
            (shard, self._postings[start:end].astype("<i8").tobytes()) for shard, start, end in spans
        )
        return _distinct(self._holders(keys[before != _buckets(keys, self._spans(keys)[1])]))

    def _spans(self, keys: Integers) -> tuple[Integers, Integers]:
        """Where each key's postings start, and how many it has."""
        # A binary search for sorted keys stays in the cache.
        order = np.argsort(keys)
        starts, ends = np.empty_like(keys), np.empty_like(keys)
        starts[order] = self._postings.searchsorted(keys[order] << _NUMBER_BITS)
        ends[order] = self._postings.searchsorted(keys[order] << _NUMBER_BITS | _NUMBER)
        return starts, ends - starts

    def _holders(self, keys: Integers) -> Integers:
        """The numbers of the holders of each key in turn."""
        starts, counts = self._spans(keys)
        offsets = np.repeat(starts - (np.cumsum(counts) - counts), counts)
        return np.asarray(self._postings[offsets + np.arange(len(offsets))] & _NUMBER)

    def _read(self, keys: Integers) -> None:
        if missing := set(np.flatnonzero(np.bincount(keys >> _SHARD_BITS)).tolist()) - self._shards:
            stored = np.frombuffer(b"".join(self._matches.postings(missing)), "<i8")
            self._postings = np.sort(np.concatenate([self._postings, stored]), kind="stable")
            self._shards |= missing

    def _probes_of(self, ids: Sequence[str]) -> list["array[int]"]:
        """For each id, the three numbers of each probe in a row."""
        missing = [self._listings[each] for each in ids if each not in self._probes]
        found = chain.from_iterable(in_blocks(_flat_probes, missing))
        for listing, (probes, stem, script) in zip(missing, found, strict=True):
            self._probes[listing.id], listing.stem, listing.script = probes, stem, script
        return [self._probes[each] for each in ids]


def _digests(listings: Sequence[Listing]) -> list[int]:
    return [each.digest for each in listings]


def _flat_probes(listings: Sequence[Listing]) -> list[tuple["array[int]", str, str]]:
    """With the stem and the script, which another process would have to work out again."""
    return [(array("q", chain.from_iterable(probes_of(each))), each.stem, each.script) for each in listings]


def _postings_of(listings: Sequence[Indexed]) -> Integers:
    keys = np.fromiter(chain.from_iterable(each.keys for each in listings), np.int64)
    numbers, counts = np.array([(each.number, len(each.keys)) for each in listings], np.int64).reshape(-1, 2).T
    return np.asarray(keys << _NUMBER_BITS | np.repeat(numbers, counts))


def _buckets(keys: Integers, counts: Integers) -> Integers:
    """Of an even key, it only matters whether too many hold it."""
    return np.where(keys & 1, np.frexp(np.minimum(counts, _LARGEST_BLOCK + 1))[1], counts > _LARGEST_BLOCK)


def _distinct(values: Integers) -> Integers:
    """As `np.unique`, which is slower and imports `numpy.ma`."""
    values = np.sort(values)
    return np.extract(np.diff(values, prepend=-1), values)
