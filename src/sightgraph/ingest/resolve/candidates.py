"""The pairs of listings that are worth comparing. Their number grows with the listings, not with their square."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy.spatial import KDTree

from sightgraph.ingest.resolve.listings import Listing

Pair = tuple[int, int]

_LARGEST_BLOCK = 24
_SPELT_ALIKE = 0.66
_MOST_COMPARISONS = 30_000_000
_NEIGHBOURS, NEIGHBOUR_KM = 6, 0.3


def by_key(listings: Sequence[Listing]) -> dict[str, list[int]]:
    """The listings that have each form of a name."""
    found = defaultdict(list)
    for at, listing in enumerate(listings):
        for key in {form.key for forms in listing.forms.values() for form in forms if form.key}:
            found[key].append(at)
    return found


def candidate_pairs(listings: Sequence[Listing], keyed: dict[str, list[int]]) -> set[Pair]:
    pairs = (
        *_sharing_an_item(listings),
        *_sharing_a_key(listings, keyed),
        *_spelt_alike(listings),
        *_neighbours(listings),
    )
    return {(min(pair), max(pair)) for pair in pairs if listings[pair[0]].files.isdisjoint(listings[pair[1]].files)}


def _sharing_an_item(listings: Sequence[Listing]) -> Iterator[Pair]:
    items = defaultdict(list)
    for at, listing in enumerate(listings):
        items[listing.wikidata].append(at)
    for item, members in items.items():
        yield from combinations(members, 2) if item and len(members) <= _LARGEST_BLOCK else ()


def _sharing_a_key(listings: Sequence[Listing], keyed: dict[str, list[int]]) -> Iterator[Pair]:
    """A name as common as People's Park is compared only within a city, or with its neighbours on the map."""
    for members in keyed.values():
        if len(members) <= _LARGEST_BLOCK:
            yield from combinations(members, 2)
            continue
        for block in _by_city(listings, members):
            yield from combinations(block, 2) if len(block) <= _LARGEST_BLOCK else ()
        yield from _nearest(listings, members, 3.0)


def _by_city(listings: Sequence[Listing], members: Sequence[int]) -> Iterator[list[int]]:
    blocks = defaultdict(list)
    for at in members:
        for city in listings[at].near("city"):
            blocks[city].append(at)
    yield from blocks.values()


def _spelt_alike(listings: Sequence[Listing]) -> Iterator[Pair]:
    """Within a city, unless it is so large that only names with a key in common, and neighbours, can be compared."""
    for members in _by_city(listings, range(len(listings))):
        bearers = Counter(listings[at].plainest for at in members)
        if not (block := [at for at in members if bearers[listings[at].plainest] <= _LARGEST_BLOCK]):
            continue
        largest = Counter(file for at in block for file in listings[at].files).most_common(1)[0][0]
        others = [at for at in block if largest not in listings[at].files]
        if 0 < len(others) * len(block) <= _MOST_COMPARISONS:
            ours, theirs = ([listings[at].plainest for at in side] for side in (others, block))
            scores = process.cdist(ours, theirs, scorer=Indel.normalized_similarity, score_cutoff=_SPELT_ALIKE)
            yield from ((others[row], block[column]) for row, column in np.argwhere(scores).tolist())


def _neighbours(listings: Sequence[Listing]) -> Iterator[Pair]:
    return _nearest(listings, range(len(listings)), NEIGHBOUR_KM)


def _nearest(listings: Sequence[Listing], members: Sequence[int], km: float) -> Iterator[Pair]:
    placed = [at for at in members if listings[at].point]
    if len(placed) > 1:
        points = np.array([listings[at].point for at in placed])
        _, nearest = KDTree(points).query(points, _NEIGHBOURS, distance_upper_bound=km)
        for at, found in zip(placed, np.asarray(nearest).tolist(), strict=True):
            yield from ((at, placed[other]) for other in found if other < len(placed))
