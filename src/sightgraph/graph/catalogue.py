"""What is known of the attractions, whoever visited them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sightgraph.core.arrays import Flags, Floats, Indices
from sightgraph.core.names import name_in
from sightgraph.core.records import Triple
from sightgraph.graph.columns import Coded, Lists, Texts


@dataclass(frozen=True)
class AttractionColumns:
    """A row for each attraction, with NaN or None for unknown.

    `other_ids` are those of the rows that were fused with it, and `aliases` its inferred names. `zones` are given
    only beside `hours`. `closed` marks those that a catalogue says have closed for good. `words` are the hashed
    words of its names and description, and `text_keys` the hashes of those two texts, with 0 for none.

    `main_kinds` are built-in categories, by their English names. `is_sight`, `indoor`, `for_children` and `evening`
    are 1, 0 or NaN. Bit m - 1 of `best_months` is set if month m is one. Attractions that share one of the
    `twin_groups` seem to be one place, which a source lists more than once. `published` has the heading and a value
    of each published column, as JSON. `coverage` is (n, 3): a bit for each field that is known, inferred and unread.
    """

    other_ids: Lists[Texts]
    aliases: Lists[Texts]
    twin_groups: Coded
    coords: Floats
    prices: Floats
    currencies: Coded
    hours: Coded
    zones: Coded
    closed: Flags
    ratings: Floats
    review_counts: Floats
    fames: Floats
    visit_minutes: Floats
    published: Lists[Coded]
    main_kinds: Coded
    kind_is_inferred: Flags
    is_sight: Floats
    indoor: Floats
    for_children: Floats
    evening: Floats
    best_months: Indices
    words: Lists[NDArray[Any]]
    text_keys: Indices
    coverage: Indices


@dataclass(frozen=True)
class Catalogue(AttractionColumns):
    """Entities 0 to `attraction_count` - 1 are the attractions, ordered by id.

    `entities` spells each entity as exports do, `labels` lists its names for people, and `entity_kinds`
    indexes `kinds`. `facts` is (n, 3) and sorted: head, relation, tail.

    The last three have a row for each attraction. `prominence` is the number of reviews that it would have on a large
    travel site. The other two are what was inferred of it, for `with_inferred`.
    """

    entities: Texts
    labels: Lists[Texts]
    kinds: list[str]
    entity_kinds: Indices
    relations: list[str]
    facts: Indices
    prominence: Floats
    inferred_cities: Coded
    findings: Texts

    @property
    def attraction_count(self) -> int:
        return len(self.prices)

    @cached_property
    def attraction_ids(self) -> list[str]:
        return self.entities[: self.attraction_count]

    @property
    def other_id_indices(self) -> dict[str, int]:
        """The index for each id that is not an attraction's main one."""
        return dict(zip(self.other_ids.values, self.other_ids.rows.tolist(), strict=True))

    @property
    def terms(self) -> Indices:
        """(n, 2): an attraction, and one of its `words`."""
        return np.column_stack([self.words.rows, self.words.values])

    def name(self, entity: int, language: str) -> str:
        return name_in(self.labels[entity], language)

    def of_kind(self, kind: str) -> Flags:
        return np.asarray(self.entity_kinds == (self.kinds.index(kind) if kind in self.kinds else -1))

    def value(self, entity: int) -> str:
        """The spelling without its kind, which `called` accepts, and which tells namesakes apart."""
        return self.entities[entity].removeprefix(f"{self.kinds[self.entity_kinds[entity]]}:")

    def triple(self, fact: int) -> Triple:
        head, relation, tail = self.facts[fact].tolist()
        return Triple(self.entities[head], self.relations[relation], self.entities[tail])
