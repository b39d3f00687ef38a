"""Giving an id to each row without one, the same in every version of its file."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import attrgetter

from rapidfuzz.distance import OSA

from sightgraph.core.categories import find_category
from sightgraph.core.names import fold
from sightgraph.core.records import PLACE_FIELDS, Attraction, Review
from sightgraph.ingest.resolve.compare import cells_of, differences, names_of
from sightgraph.store.store import Source, Store

_MOST_RENAMED = 20
_MOST_COMPARED = 24
_place = attrgetter(*PLACE_FIELDS)

Versions = dict[str, list[Attraction]]
"""What each source says of each id."""


def default_id(attraction: Attraction) -> str:
    return f"{attraction.name} ({attraction.city})" if attraction.city else attraction.name


def with_ids(store: Store, attractions: Sequence[Attraction], key: str | None, prefix: str) -> list[Attraction]:
    """Give each row without an id that of the stored row which it matches, or else a new one.

    A new id is the row's name and city, with a hash of its source and cells where that is taken. The rows of
    other files keep ids of their own, so that what fusion joins can be split again.
    """
    rows = {at: each for at, each in enumerate(attractions) if not each.id}
    if not rows:
        return list(attractions)
    sources = [source for source in store.sources() if source.kind == "attractions"]
    given = {each.id for each in attractions}
    own = versions_by_id(store, [each for each in sources if key is not None and each.key == key and not each.retired])
    free = versions_by_id(store, [each for each in sources if each.key == key], store.awaited())
    generated = {
        known: versions
        for known, versions in free.items()
        if known not in given and (known in own or is_generated(known, [each.name for each in versions], prefix))
    }
    ids = _match(rows, generated, own)
    if 2 * len(ids) >= len(own):
        left = {known: own[known] for known in own.keys() - given - set(ids.values())}
        ids |= _renamed({at: row for at, row in rows.items() if at not in ids}, left)
    new = {at: prefix + default_id(row) for at, row in rows.items() if at not in ids}
    wanted, taken = Counter(new.values()), set(given)
    for at, name in new.items():
        if wanted[name] > 1 or name in taken or store.is_taken(name):
            name += " " + hashlib.sha256(repr((key, sorted(cells_of(rows[at]).items()))).encode()).hexdigest()[:6]
        while name in taken or store.is_taken(name):
            name += "'"
        taken.add(name)
        ids[at] = name
    return [each.having({"id": ids[at]}) if at in ids else each for at, each in enumerate(attractions)]


def is_generated(attraction_id: str, names: Iterable[str], prefix: str = "") -> bool:
    return any(f"{attraction_id} ".startswith(f"{prefix}{name} ") for name in names)


def ids_by_name(attractions: Sequence[Attraction]) -> dict[str, str]:
    """A catalogue without ids leaves its users only names to write in their triples."""
    pairs = [
        (name, known)
        for each in attractions
        for name in each.names
        if (known := next((known for known in (each.id, *each.other_ids) if is_generated(known, [name])), None))
    ]
    counts = Counter(name for name, _ in pairs)
    return {name: known for name, known in pairs if counts[name] == 1}


def under_earlier_ids(store: Store, reviews: Sequence[Review], key: str | None) -> Sequence[Review]:
    """A name may lead to another id of its attraction by now. The file's rows keep the one that they had."""
    mains = {each: alias.main for each, alias in store.identities.aliases().items()}
    earlier = [each for each in store.sources() if mains and each.kind == "reviews" and each.key == key]
    used = {row.attraction for each in earlier for row in store.records(each).values() if isinstance(row, Review)}
    by_main = {mains.get(each, each): each for each in sorted(used)}
    fresh = {review.attraction for review in reviews} - used
    moved = {each: by_main[main] for each in fresh if (main := mains.get(each, each)) in by_main}
    return (
        [review._replace(attraction=moved.get(review.attraction, review.attraction)) for review in reviews]
        if moved
        else reviews
    )


def _match(rows: dict[int, Attraction], stored: Versions, own: Collection[str]) -> dict[int, str]:
    """Pair rows with stored ids of the same name, one to one. `own` are the ids of the file's last version."""
    ids = _unchanged(rows, stored, own)
    paired = set(ids.values())
    is_revision = 2 * len(paired.intersection(own)) >= len(own)
    left = {known: versions for known, versions in stored.items() if known not in paired}
    cells = {known: list(map(cells_of, versions)) for known, versions in left.items()}
    likeness = {}
    for at, known in _namesakes({at: row for at, row in rows.items() if at not in ids}, left):
        row = rows[at]
        differ = differences(row, stored[known])
        # A file may correct one thing about where its own row is.
        corrected = known in own and (is_revision or row.city) and len(differ) == 1 and "city" not in differ
        if not differ or corrected:
            alike = max(_agreement(cells_of(row), each) for each in cells[known])
            likeness[at, known] = not differ, alike, known in own
    rivals = defaultdict(list)
    for pair, score in likeness.items():
        for side in pair:
            rivals[side].append(score)
    # Each must be the other's one best match: a tie would be a guess.
    best = {side: max(scores) for side, scores in rivals.items() if scores.count(max(scores)) == 1}
    return ids | {at: known for (at, known), score in likeness.items() if best.get(at) == score == best.get(known)}


def _agreement(ours: dict[str, object], theirs: dict[str, object]) -> tuple[int, int]:
    """The number of cells that agree, and then how few disagree."""
    same = [ours[name] == theirs[name] for name in ours.keys() & theirs.keys()]
    return same.count(True), -same.count(False)


def _unchanged(rows: dict[int, Attraction], stored: Versions, own: Collection[str]) -> dict[int, str]:
    """Pair rows and stored ids that have the same name and place, and, among several such, the same cells."""
    there: dict[object, dict[str, Attraction]] = defaultdict(dict)
    for known, versions in stored.items():
        for each in versions:
            there[each.name, _place(each)][known] = each
    here = defaultdict(list)
    for at, row in rows.items():
        here[row.name, _place(row)].append(at)
    row_of = {}
    for spot in here.keys() & there.keys():
        current = [known for known in there[spot] if known in own] or list(there[spot])
        if len(here[spot]) == len(current) == 1:
            row_of[current[0]] = here[spot][0]
            continue
        in_order = sorted(there[spot], key=own.__contains__)
        by_cells = {frozenset(cells_of(there[spot][known]).items()): known for known in in_order}
        row_of |= {same: at for at in here[spot] if (same := by_cells.get(frozenset(cells_of(rows[at]).items())))}
    return {at: known for known, at in row_of.items()}


def _namesakes(rows: dict[int, Attraction], stored: Versions) -> Iterator[tuple[int, str]]:
    """The pairs worth comparing. Where many have one name, as a chain's branches do, those that share a rare value."""
    having = defaultdict(set)
    for known, versions in stored.items() if rows else ():
        for name in names_of(versions):
            for value in (None, *(value for each in versions for value in _values(each))):
                having[name, value].add(known)
    for at, row in rows.items() if having else ():
        blocks = (having.get((fold(row.name), value), set()) for value in (None, *_values(row)))
        yield from ((at, known) for known in set().union(*(each for each in blocks if len(each) <= _MOST_COMPARED)))


def _values(row: Attraction) -> list[object]:
    """Its cells, and the squares of about 100 m and 1 km that it lies in."""
    if row.latitude is None or row.longitude is None:
        return list(cells_of(row).items())
    return [*cells_of(row).items(), *((round(row.latitude, n), round(row.longitude, n), n) for n in (2, 3))]


def _renamed(rows: dict[int, Attraction], dropped: Versions) -> dict[int, str]:
    """Pair new rows with dropped ones at the very same place, whose name they correct."""
    there = defaultdict(list)
    for known, versions in dropped.items():
        there[_place(versions[-1])].append((known, fold(versions[-1].name)))
    pairs = [
        (at, known)
        for at, row in rows.items()
        if len(others := there.get(_place(row), ())) <= _MOST_RENAMED
        for known, name in others
        if _is_renamed(name, row)
    ]
    counts = Counter(side for pair in pairs for side in pair)
    return {at: known for at, known in pairs if counts[at] == counts[known] == 1}


def _is_renamed(name: str, row: Attraction) -> bool:
    """With only a city to go by, just the kind of place may be added or dropped: Louvre, Louvre Museum."""
    shorter, longer = sorted((name, fold(row.name)), key=len)
    if row.address or row.latitude is not None:
        return shorter in longer or OSA.distance(shorter, longer) <= 2
    return shorter in longer and find_category(longer.replace(shorter, "").strip()) is not None


def versions_by_id(store: Store, sources: Iterable[Source], others: Iterable[Attraction] = ()) -> Versions:
    versions: Versions = {}
    for each in (*(record for source in sources for record in store.records(source).values()), *others):
        if isinstance(each, Attraction):
            versions.setdefault(each.id, []).append(each)
    return versions
