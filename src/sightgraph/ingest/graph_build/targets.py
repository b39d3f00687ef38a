"""The stored attractions that the rows of an import may refer to."""

from collections import defaultdict

from sightgraph.core.names import fold
from sightgraph.ingest.rows.attraction_lookup import Targets
from sightgraph.store.store import Store


def load_places(store: Store) -> Targets:
    """Each row's own id and names, so that a review stays with its row if the attraction is split again.

    Removed attractions whose reviews are set aside can still be found, by id.
    """
    found: dict[str, tuple[list[str], str | None]] = {}
    mains = {each: alias.main for each, alias in store.identities.aliases().items()}
    rows = defaultdict(list)
    for each, _, (names, city) in store.values_of(None, ("names", "city")):
        rows[mains.get(each, each)].append((each, names, city))
    for main, own in sorted(rows.items()):
        own.sort(key=lambda row: row[0] != main)
        usual, taken = next((city for *_, city in own if city), None), set[str]()
        for each, names, city in own:
            kept = found.setdefault(each, ([], city or usual))[0]
            kept += [name for name in names if not taken or fold(name) not in taken]
            taken.update(map(fold, names) if len(own) > 1 else ())
    for absent in (*(each.id for each in store.awaited()), *mains):
        found.setdefault(absent, ([], None))
    prefixes = {source.id_prefix for source in store.sources() if source.kind == "attractions"}
    names, cities = [names for names, _ in found.values()], [city for _, city in found.values()]
    return Targets(list(found), names, cities, mains, prefixes, store.dropped_ids())
