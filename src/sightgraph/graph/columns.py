"""Read-only sequences that are held in flat arrays, so that a file of them can be mapped into memory and shared."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, reduce
from itertools import chain, pairwise
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, overload

import numpy as np
import pydantic_core
from numpy.typing import NDArray

from sightgraph.core.arrays import Indices

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_MANY = 200


class _Column(Sequence[Item]):
    def _item(self, row: int) -> Item:
        raise NotImplementedError

    @overload
    def __getitem__(self, rows: int) -> Item: ...
    @overload
    def __getitem__(self, rows: slice) -> list[Item]: ...
    def __getitem__(self, rows: int | slice) -> Item | list[Item]:
        if isinstance(rows, slice):
            return list(self.take(np.arange(*rows.indices(len(self)))))
        return self._item(rows if rows >= 0 else range(len(self))[rows])

    def take(self, rows: Indices) -> Self:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        if type(other) is type(self):
            return all(map(equal, self._parts(), other._parts()))
        return isinstance(other, list) and list(self) == other

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), self._parts()

    def _parts(self: Any) -> tuple[Any, ...]:
        return tuple(getattr(self, each.name) for each in fields(self))


@dataclass(frozen=True, eq=False)
class Texts(_Column[str]):
    """Text number i is the UTF-8 from `offsets[i]` up to `offsets[i + 1]`."""

    offsets: Indices
    utf8: NDArray[np.uint8]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Texts:
        encoded = [text.encode() for text in texts]
        return cls(_offsets(list(map(len, encoded))), np.frombuffer(b"".join(encoded), np.uint8))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[str]:
        # One call decodes them all, if a NUL can part them.
        if len(self) > _MANY and self.utf8.all():
            return iter(np.insert(self.utf8, self.offsets[1:-1], 0).tobytes().decode().split("\0"))
        utf8 = self.utf8.tobytes()
        return iter([utf8[start:end].decode() for start, end in pairwise(self.offsets.tolist())])

    def _item(self, row: int) -> str:
        offsets, utf8 = self._views
        return str(utf8[offsets[row] : offsets[row + 1]], "utf-8")

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        """Several times faster to index than the arrays."""
        return self.offsets.data, self.utf8.data

    def take(self, rows: Indices) -> Texts:
        # Consecutive rows are copied in one piece, since an index for each byte would take eight times the memory.
        breaks = np.flatnonzero(np.diff(rows, prepend=-2, append=-2) != 1)
        starts, ends = self.offsets[rows[breaks[:-1]]].tolist(), self.offsets[rows[breaks[1:] - 1] + 1].tolist()
        utf8 = self.utf8.data
        taken = b"".join(utf8[start:end] for start, end in zip(starts, ends, strict=True))
        return Texts(_offsets(self.offsets[rows + 1] - self.offsets[rows]), np.frombuffer(taken, np.uint8))

    def __add__(self, other: Texts) -> Texts:
        return Texts(_chained(self.offsets, other.offsets), np.concatenate([self.utf8, other.utf8]))


@dataclass(frozen=True, eq=False)
class Coded(_Column[str | None]):
    """Texts that recur. A code indexes `distinct`, which is in the order of first appearance; -1 is None."""

    codes: Indices
    distinct: Texts

    @classmethod
    def of(cls, values: Iterable[Key | None], spell: Callable[[Key], str] = str) -> Coded:
        codes: dict[Key, int] = {}
        coded = [-1 if value is None else codes.setdefault(value, len(codes)) for value in values]
        return cls(np.array(coded, np.int32), Texts.of(map(spell, codes)))

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[str | None]:
        return map([*self.distinct, None].__getitem__, self.codes.tolist())

    def _item(self, row: int) -> str | None:
        return None if (code := self.codes.item(row)) < 0 else self.distinct[code]

    def take(self, rows: Indices) -> Coded:
        codes = self.codes[rows]
        first_rows = np.full(len(self.distinct) + 1, len(codes))
        np.minimum.at(first_rows, codes, np.arange(len(codes)))
        used = np.flatnonzero(first_rows[:-1] < len(codes))
        used = used[first_rows[used].argsort()]
        recoded = np.full(len(self.distinct) + 1, -1, np.int32)
        recoded[used] = np.arange(len(used))
        return Coded(recoded[codes], self.distinct.take(used))

    def __add__(self, other: Coded) -> Coded:
        codes = {text: code for code, text in enumerate(self.distinct)}
        added = Texts.of(text for text in other.distinct if text not in codes)
        recoded = np.array([*(codes.setdefault(text, len(codes)) for text in other.distinct), -1], np.int32)
        return Coded(np.concatenate([self.codes, recoded[other.codes]]), self.distinct + added)


Values = TypeVar("Values", Texts, Coded, NDArray[Any])


@dataclass(frozen=True, eq=False)
class Lists(_Column[list[Any]], Generic[Values]):
    """List number i is the `values` from `offsets[i]` up to `offsets[i + 1]`."""

    offsets: Indices
    values: Values

    @classmethod
    def of(cls, lists: Iterable[Sequence[Any]], column: Callable[[list[Any]], Values]) -> Lists[Values]:
        lists = list(lists)
        return cls(_offsets(list(map(len, lists))), column(list(chain.from_iterable(lists))))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[Any]]:
        values = list(self.values)
        return (values[start:end] for start, end in pairwise(self.offsets.tolist()))

    def _item(self, row: int) -> list[Any]:
        return [self.values[at] for at in range(self.offsets.item(row), self.offsets.item(row + 1))]

    @property
    def rows(self) -> Indices:
        """The list that each of `values` is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def take(self, rows: Indices) -> Lists[Values]:
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        offsets = _offsets(lengths)
        positions = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
        return Lists(offsets, take(self.values, positions))

    def __add__(self, other: Lists[Values]) -> Lists[Values]:
        return Lists(_chained(self.offsets, other.offsets), joined(self.values, other.values))


class _HasIds(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def ids(self) -> Texts: ...


Table = TypeVar("Table", bound=_HasIds)
Column = TypeVar("Column", bound=_Column[Any] | NDArray[Any])


def take(column: Column, rows: Indices) -> Column:
    taken: Any = column[rows] if isinstance(column, np.ndarray) else column.take(rows)
    return taken  # type: ignore[no-any-return]


def joined(first: Any, second: Any) -> Any:
    return np.concatenate([first, second]) if isinstance(first, np.ndarray) else first + second


def stacked(tables: Iterable[Table]) -> Table:
    """Dataclasses of columns, one below the other."""
    first, *rest = tables
    names = (each.name for each in fields(first))
    return replace(
        first, **{name: reduce(joined, (getattr(each, name) for each in rest), getattr(first, name)) for name in names}
    )


def equal(first: Any, second: Any) -> bool:
    """For columns, arrays and plain values alike. NaN equals NaN."""
    if first is second:
        return True
    if isinstance(first, np.ndarray):
        return np.array_equal(first, second, equal_nan=first.dtype.kind == "f")
    return bool(first == second)


def position(ids: Sequence[str], wanted: str) -> int | None:
    """Among sorted ids."""
    at = bisect_left(ids, wanted)
    return at if at < len(ids) and ids[at] == wanted else None


def spliced(ids: Sequence[str], dropped: Iterable[str], added: Sequence[str]) -> Indices:
    """The rows to take from sorted `ids` followed by sorted `added`, so that they are sorted and lack `dropped`."""
    kept = np.ones(len(ids), bool)
    kept[[at for each in dropped if (at := position(ids, each)) is not None]] = False
    rows = np.flatnonzero(kept)
    before = np.searchsorted(rows, [bisect_left(ids, each) for each in added])
    return np.insert(rows, before, len(ids) + np.arange(len(added)))


def replaced(table: Table, dropped: Iterable[str], added: Table) -> Table:
    """A dataclass of columns that are ordered by its `ids`, without the dropped ids and with the added rows.

    A column that does not change stays the same object.
    """
    order = spliced(table.ids, dropped, list(added.ids))
    places = np.flatnonzero(order >= len(table.ids))
    has_same_ids = len(order) == len(table.ids) and table.ids.take(places) == added.ids
    changed: dict[str, Any] = {}
    for field in fields(table):
        old, new = getattr(table, field.name), getattr(added, field.name)
        if not (has_same_ids and equal(take(old, places), new)):
            changed[field.name] = take(joined(old, new), order)
    return replace(table, **changed)


def _offsets(lengths: Sequence[int] | Indices) -> Indices:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _chained(first: Indices, second: Indices) -> Indices:
    return np.concatenate([first, first[-1] + second[1:]])


def from_json(encoded: Iterable[str]) -> list[Any]:
    """Of a column of texts that hold lists or records. All in one call, which is several times as fast."""
    return list(pydantic_core.from_json(f"[{','.join(encoded)}]"))
