"""What fusion knows of each id."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from sightgraph.core.areas import area_key
from sightgraph.core.geo import in_space
from sightgraph.core.names import distinct, fold
from sightgraph.graph.ontology import identity
from sightgraph.ingest.resolve.ids import is_generated
from sightgraph.ingest.resolve.merge import by_id, without
from sightgraph.ingest.resolve.names import Form, forms_of, script_of
from sightgraph.store.store import Store, Version

Keys = frozenset[str]

AREAS = "country", "province", "city", "district"
_SHORTEST_ADDRESS = 12
_NONE: Keys = frozenset()


@dataclass(slots=True)
class Listing:
    """The rows of one id. Of all that are fused, the one with the lowest `rank` gives the main id.

    `forms` are those of its names, by script, and `labels` are its names and categories. `point` is in km, in
    space, and `is_uncertain` if it may have a Chinese map's offset.
    `areas` has the keys of its countries, provinces, cities and districts, `words` has those as a name
    would, and `around` has the keys of the areas that its position seems to lie in.
    """

    id: str
    rank: tuple[bool, int, str]
    files: frozenset[str | int]
    areas: dict[str, Keys]
    words: Keys
    labels: tuple[str, ...]
    former_ids: tuple[str, ...]
    wikidata: str | None
    has_address: bool
    address: str | None
    point: tuple[float, float, float] | None
    is_uncertain: bool
    forms: dict[str, list[Form]] = field(default_factory=dict)
    around: dict[str, Keys] = field(default_factory=dict)

    @property
    def has_own_id(self) -> bool:
        return not self.rank[0]

    @property
    def is_placed(self) -> bool:
        return bool(self.point or self.areas.keys() - {"country"})

    @property
    def plainest(self) -> str:
        """The shortest form of its local name that has the kind of site, and lacks no area but its own."""
        forms = self.forms[min(self.forms, key=lambda script: script == "LATIN")]
        return min((form.key for form in forms if not form.kind and form.area in {"", *self.words}), key=len)

    def within(self, kind: str) -> Keys:
        return self.areas.get(kind, _NONE)

    def near(self, kind: str) -> Keys:
        return self.within(kind) | self.around.get(kind, _NONE)


def listings_of(store: Store) -> list[Listing]:
    """A listing for each id, in the order of ids."""
    groups = groupby(store.attractions(), key=lambda row: row.main)
    listings, names = [], []
    for rows in (own for _, group in groups for own in by_id(group).values()):
        names.append(distinct(name for row in reversed(rows) for name in row.attraction.names))
        listings.append(_listing(rows, is_generated(rows[0].attraction.id, names[-1], rows[0].source.id_prefix)))
    everywhere = {word for listing in listings for word in listing.words}
    for listing, own in zip(listings, names, strict=True):
        for forms in (list(forms_of(name, listing.words, everywhere)) for name in own):
            script = script_of(forms[0].key)
            listing.forms[script] = list(dict.fromkeys([*listing.forms.get(script, ()), *forms]))
    return sorted(listings, key=lambda listing: listing.id)


def _listing(rows: Sequence[Version], is_generated: bool) -> Listing:
    cleared = {field for row in rows if row.source.is_edits for field in row.attraction.cleared}
    records = [without(row.attraction, cleared) if cleared else row.attraction for row in reversed(rows)]
    labels = {
        kind: [label for each in records for label in (getattr(each, kind), each.extra.get(f"{kind}_en")) if label]
        for kind in AREAS
    }
    address = next((each.address for each in records if len(each.address or "") >= _SHORTEST_ADDRESS), None)
    placed = next((each for each in records if each.latitude is not None), None)
    position = None if placed is None else (placed.latitude, placed.longitude)
    return Listing(
        records[0].id,
        (is_generated, min(row.source.origin or row.source.id for row in rows), records[0].id),
        # Each edit stands alone: that two places were both corrected says nothing about them.
        frozenset(row.attraction.id if row.source.is_edits else row.source.file for row in rows),
        {kind: frozenset(identity(kind, label) for label in each) for kind, each in labels.items() if each},
        frozenset(area_key(label) for each in labels.values() for label in each),
        tuple(label for each in records for label in (*each.names, *each.category)),
        tuple(known for each in records for known in each.other_ids),
        next((each.wikidata for each in records if each.wikidata), None),
        any(each.address for each in records),
        address and fold(address),
        position and tuple(in_space(np.array([position]))[0].tolist()),
        bool(placed and placed.position_error_meters),
    )
