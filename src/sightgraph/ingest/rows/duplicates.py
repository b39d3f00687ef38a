"""Rows of one file that give the same attraction, as a crawl's repeats do."""

from collections import defaultdict
from operator import attrgetter

from sightgraph.core.names import fold
from sightgraph.core.records import PLACE_FIELDS, Attraction
from sightgraph.core.spelling import option
from sightgraph.ingest.resolve.compare import cells_of, differences, is_elsewhere
from sightgraph.ingest.rows.table_rows import Row

_MOST_COMPARED = 24
_place = attrgetter(*PLACE_FIELDS)

Read = tuple[Row, Attraction]


def without_repeats(read: list[Read]) -> list[Attraction]:
    """One attraction for each id. Later rows fill the first one's blanks.

    Rows without ids are one if they have the same name and position, or the same name and no column that disagrees.
    """
    alike: dict[object, list[Read]] = defaultdict(list)
    for row, attraction in read:
        alike[attraction.id or (attraction.name, _place(attraction))].append((row, attraction))
    kept = []
    for group in alike.values():
        first = group[0][1]
        is_one = len(group) == 1 or first.id or first.latitude is not None
        kept += [_merged(each) for each in ([group] if is_one else _agreeing(group))]
    return [attraction for _, attraction in sorted(kept, key=lambda each: each[0].number)]


def _agreeing(namesakes: list[Read]) -> list[list[Read]]:
    """Groups within which no column disagrees. A row that would suit several is left on its own."""
    groups: list[tuple[dict[str, object], list[Read]]] = []
    copies: dict[frozenset[tuple[str, object]], list[Read]] = {}
    said = [(cells_of(attraction), (row, attraction)) for row, attraction in namesakes]
    # The fullest rows come first, so that the order of the file does not decide what a bare row joins.
    for cells, each in sorted(said, key=lambda pair: -len(pair[0])):
        if (key := frozenset(cells.items())) not in copies:
            rivals = groups if len(groups) <= _MOST_COMPARED else []
            suited = [group for group in rivals if all(group[0].get(name, cell) == cell for name, cell in key)]
            if len(suited) != 1:
                suited = [({}, [])]
                groups += suited
            suited[0][0].update(cells)
            copies[key] = suited[0][1]
        copies[key].append(each)
    return [sorted(members, key=lambda each: each[0].number) for _, members in groups]


def _merged(group: list[Read]) -> Read:
    first_row, merged = group[0]
    for row, attraction in group[1:]:
        if other := _difference(merged, attraction):
            cause = f"row {first_row.number} has the same id ({attraction.id!r}) but another {other}"
            row.fail("id", f"{cause}. Give each its own id, or read the file without ids: {option('columns', 'id=')}")
            continue
        row.table.merged += 1
        if merged == attraction:
            row.table.notes.add("merged {rows} with an earlier one that is the same, such as {example}.", row.number)
        else:
            merged = _filled(merged, attraction)
            note = "merged {rows} with an earlier one that differs a little, such as {example}. The first value stays."
            row.table.notes.add(note, row.number)
    return first_row, merged


def _difference(earlier: Attraction, later: Attraction) -> str | None:
    if earlier.name != later.name and fold(later.name) not in map(fold, earlier.names):
        return "name"
    differ = differences(later, [earlier])
    return min(differ) if "city" in differ or is_elsewhere(later, [earlier]) else None


def _filled(earlier: Attraction, later: Attraction) -> Attraction:
    ours, theirs = earlier.known(), later.known()
    gaps = {field: value for field, value in theirs.items() if field not in ours}
    # A price and its currency come from one row.
    if "price" in gaps:
        gaps["currency"] = later.currency
    elif earlier.price != later.price:
        gaps.pop("currency", None)
    kept = {field: text for field, text in earlier.original.items() if field not in gaps}
    taken = {field: text for field, text in later.original.items() if field not in ours}
    known = set(map(fold, earlier.names))
    names = (*earlier.names, *(name for name in later.names if fold(name) not in known))
    gaps |= {"names": names, "extra": {**later.extra, **earlier.extra}, "original": taken | kept}
    return earlier._replace(**gaps)
