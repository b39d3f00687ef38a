"""Finding an attraction by its id or any of its names."""

from collections.abc import Sequence
from functools import cached_property

from sightgraph.core.errors import NotFoundError
from sightgraph.core.names import clean, fold, suggest

_LISTED = 5


class Places:
    """An id wins over a name. A name that several share can be narrowed as 'Old Town (Lijiang)'."""

    def __init__(self, ids: Sequence[str], names: Sequence[Sequence[str]], cities: Sequence[str | None]) -> None:
        self.ids, self._names, self._cities = ids, names, cities
        self.by_id = {attraction_id: index for index, attraction_id in enumerate(ids)}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, (names, city) in enumerate(zip(self._names, self._cities, strict=True)):
            qualified = [f"{name} ({city})" for name in names if city]
            for key in set(map(fold, [*names, *qualified])):
                found.setdefault(key, []).append(index)
        return found

    def named(self, name: str) -> list[int]:
        return self._by_name.get(fold(name), [])

    def matches(self, place: str) -> list[int]:
        index = self.by_id.get(clean(place))
        return [index] if index is not None else self.named(place)

    def find(self, place: str) -> int:
        matches = self.matches(place)
        if len(matches) != 1:
            raise NotFoundError(self.complaint(place))
        return matches[0]

    def complaint(self, place: str, *, nearest: bool = True) -> str:
        """Why the text names no single attraction. Finding the nearest names takes a pass over them all."""
        if matches := self.matches(place):
            return f"{place!r} names {len(matches)} attractions: {self._list(matches)}. Use an id."
        keys = suggest(place[:200], self._by_name, 4 * _LISTED) if nearest else []
        near = list(dict.fromkeys(index for key in keys for index in self._by_name[key]))[:_LISTED]
        return f"No attraction has the id or name {place[:200]!r}." + (f" Nearest: {self._list(near)}." if near else "")

    def _list(self, indices: Sequence[int]) -> str:
        described = [
            " / ".join(self._names[index][:2])
            + (f", {self._cities[index]}" if self._cities[index] else "")
            + f" [id {self.ids[index]}]"
            for index in indices[:_LISTED]
        ]
        return "; ".join(described) + ("; ..." if len(indices) > _LISTED else "")
