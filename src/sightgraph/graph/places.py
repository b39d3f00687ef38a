"""Finding an attraction by any of its ids or names. `resolver` builds on this, with what else the graph knows."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from sightgraph.core.areas import area_key
from sightgraph.core.arrays import Flags, Floats
from sightgraph.core.errors import NotFoundError
from sightgraph.core.names import clean, fold
from sightgraph.graph.indexes import Indexes, built_afresh
from sightgraph.graph.name_table import NameTable
from sightgraph.graph.search import How, NameSearch, flattened
from sightgraph.graph.wholes import Wholes

_LISTED = 5


class Found(NamedTuple):
    """`name` is the one that matched, `match` says how, and `score` ranks the results from 0 to 1."""

    id: str
    name: str
    city: str | None
    match: How
    score: float


class Places:
    """An id wins over a name. A name that several share can be narrowed as 'Old Town (Lijiang)'.

    `other_ids` leads to indices, and `fame` puts the best known of several matches first. `aliases` are inferred
    names, which count only if no attraction has the text as an imported one.
    """

    def __init__(
        self,
        ids: Sequence[str],
        names: Sequence[Sequence[str]],
        cities: Sequence[str | None],
        other_ids: Mapping[str, int] = MappingProxyType({}),
        fame: Sequence[float] | Floats = (),
        aliases: Sequence[Sequence[str]] = (),
        wholes: Wholes | None = None,
        indexes: Indexes = built_afresh,
    ) -> None:
        self.ids, self.cities, self._names, self._other_ids = ids, cities, names, other_ids
        self._fame = np.asarray(fame, float) if len(fame) else np.zeros(len(ids))
        self._search, self._indexes = NameSearch(names, cities, self._fame, aliases, wholes, indexes), indexes

    @cached_property
    def by_id(self) -> dict[str, int]:
        found = dict(self._other_ids)
        found.update(zip(self.ids, range(len(self.ids)), strict=True))
        return found

    @cached_property
    def _by_name(self) -> NameTable:
        def build() -> NameTable:
            names, attractions = flattened(self._names)
            return NameTable.of(list(map(fold, names)), attractions)

        return self._indexes("names", build)

    def named(self, name: str) -> list[int]:
        if found := self._by_name.get(key := fold(name)):
            return list(found)
        bare, _, city = key.removesuffix(")").rpartition("(")
        namesakes = self._by_name.get(bare.strip())
        return [index for index in namesakes if area_key(self.cities[index] or "") == area_key(city)] if city else []

    def matches(self, place: str) -> list[int]:
        index = self.by_id.get(clean(place))
        return [index] if index is not None else self.named(place)

    def search(self, text: str, limit: int, allowed: Flags | None = None) -> list[Found]:
        return [
            Found(self.ids[index], name, self.cities[index], how, round(score, 4))
            for index, name, score, how in self._search.search(text, limit, allowed)
        ]

    def names_of(self, index: int) -> Sequence[str]:
        return self._names[index]

    def find(self, place: str) -> int:
        """Also by a name in the other Chinese script, without accents, or in the brackets of a longer one."""
        matches = self.matches(place)
        matches = matches or [each.index for each in self._search.search(place, _LISTED) if each.how == "exact"]
        if len(matches) != 1:
            raise NotFoundError(self.complaint(place), value=place)
        return matches[0]

    def complaint(self, place: str, *, nearest: bool = True) -> str:
        """Why the text names no single attraction. Finding the nearest names takes a pass over them all."""
        if matches := sorted(self.matches(place), key=lambda index: -self._fame[index]):
            return f"{place!r} names {len(matches)} attractions: {self._list(matches)}. Use an id."
        near = [each.index for each in self._search.search(place, _LISTED)] if nearest else []
        return f"No attraction has the id or name {place[:200]!r}." + (f" Nearest: {self._list(near)}." if near else "")

    def _list(self, indices: Sequence[int]) -> str:
        described = [
            " / ".join(self._names[index][:2])
            + (f", {self.cities[index]}" if self.cities[index] else "")
            + f" [id {self.ids[index]}]"
            for index in indices[:_LISTED]
        ]
        return "; ".join(described) + ("; ..." if len(indices) > _LISTED else "")
