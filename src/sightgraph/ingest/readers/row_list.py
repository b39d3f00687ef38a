"""Rows of text with their numbers, in a quarter of the memory that a list of lists takes."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import overload

Row = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""


class Numbered(Sequence[Row]):
    """All cells lie in one list, so millions of rows are no work for the garbage collector. Each read is a copy."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self._cells: list[str] = []
        self._numbers, self._ends = array("q"), array("q")
        for row in rows:
            self.append(row)

    def append(self, row: Row) -> None:
        self._numbers.append(row[0])
        self._cells += row[1]
        self._ends.append(len(self._cells))

    def pop(self) -> Row:
        row = self[-1]
        del self._cells[len(self._cells) - len(row[1]) :], self._numbers[-1], self._ends[-1]
        return row

    def characters(self) -> int:
        return sum(map(len, self._cells))

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[Row]:
        spans = map(slice, chain([0], self._ends), self._ends)
        return zip(self._numbers, map(self._cells.__getitem__, spans), strict=True)

    @overload
    def __getitem__(self, at: int) -> Row: ...

    @overload
    def __getitem__(self, at: slice) -> list[Row]: ...

    def __getitem__(self, at: int | slice) -> Row | list[Row]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        at = range(len(self))[at]
        return self._numbers[at], self._cells[self._ends[at - 1] if at else 0 : self._ends[at]]
