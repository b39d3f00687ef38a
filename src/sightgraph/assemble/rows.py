"""A table's rows by field name, with every fault collected so that one run reports them all."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from sightgraph.assemble.columns import Columns
from sightgraph.core.errors import CellError, InputError, Problem
from sightgraph.core.names import counted, fold
from sightgraph.core.progress import Progress, silent
from sightgraph.sources.table import MAX_CELL_CHARACTERS, Table

log = logging.getLogger(__name__)

T = TypeVar("T")

_NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]")
_BLANK_TEXT = {"", "-", "--", "—", "n/a", "#n/a", "null", "\\n", "暂无", "未知"}
# NA and Nan are fine as ids and names, but never as numbers or dates.
_BLANK_VALUE = _BLANK_TEXT | {"na", "nan", "nat", "none", "unknown", "?", "无", "ไม่มี", "ไม่ระบุ"}
_TOTALS = {"total", "totals", "grand total", "sum", "合计", "总计", "合計", "總計", "รวม"}


@dataclass(slots=True)
class Row:
    """`cells` has the text of each field that is not empty, and `extra` that of the other columns."""

    table: "Rows"
    number: int
    cells: dict[str, str]
    extra: dict[str, str]
    is_bad: bool = False

    def fail(self, field: str | None, cause: str) -> None:
        if not self.is_bad:
            self.table.bad.append(self)
        self.is_bad = True
        column = None if field is None else self.table.heading(field)
        self.table.problems.append(Problem(self.table.source, cause, self.number, column))

    def required(self, field: str) -> str:
        if field not in self.cells:
            self.fail(field, f"the {field} is blank")
        return self.cells.get(field, "")

    def text(self, field: str) -> str | None:
        cell = self.cells.get(field, "")
        return None if is_blank(cell) else cell

    def value(self, field: str, parse: Callable[[str], T]) -> T | None:
        """The parsed cell, or None if it is blank or at fault."""
        cell = self.cells.get(field)
        if cell is None or cell.lower() in _BLANK_VALUE:
            return None
        try:
            return parse(cell)
        except CellError as error:
            self.fail(field, str(error).replace(cell, cell[:80]))
            return None


def is_blank(cell: str) -> bool:
    return len(cell) < 5 and cell.lower() in _BLANK_TEXT


class Rows:
    """A table matched to the fields of one kind of file. `advice` says what to do if the field {} has no column."""

    def __init__(self, table: Table, columns: Columns, progress: Progress = silent, *, advice: str) -> None:
        self.source = table.source
        self.problems: list[Problem] = []
        self.bad: list[Row] = []
        self._table, self._progress = table, progress
        self._fixed, self._field_names = columns.fixed, columns.fields
        self._positions = columns.match(table.header)
        if _NOT_TEXT.search("".join(table.header)):
            raise InputError.about(self.source, "the header holds a NUL or other bytes that are not text")
        # A JSON file or frame with no rows has no header to check.
        if (missing := columns.missing(self._positions)) and (table.header or table.rows):
            wanted = ", ".join(repr(columns.chosen.get(name) or name) for name in missing)
            seen = ", ".join(heading[:40] for heading in table.header[:30])
            raise InputError.about(self.source, f"no column for {wanted} among: {seen}. {advice.format(missing[0])}")
        self._extra = self._name_other_columns()

    def _name_other_columns(self) -> dict[str, int]:
        header, extra = self._table.header, {}
        taken = {fold(header[position]): name for name, position in self._positions.items()}
        for position, heading in enumerate(header):
            if position in self._positions.values():
                continue
            if fold(heading) in taken:
                raise InputError.about(self.source, f"two columns are headed {heading!r}. Rename one")
            name = heading or f"column {position + 1}"
            while name in extra:
                name += f" {position + 1}"
            extra[name] = position
        return extra

    def heading(self, field: str) -> str:
        return self._table.header[self._positions[field]] if field in self._positions else field

    def renamed(self) -> dict[str, str]:
        """The fields that were read from a column of another name."""
        return {name: self.heading(name) for name in self._positions if fold(self.heading(name)) != name}

    def has(self, field: str) -> bool:
        return field in self._positions or field in self._fixed

    def other_columns(self) -> list[str]:
        """The columns that are no field's and hold something."""
        filled = [name for name, position in self._extra.items() if any(self._cells(position))]
        return [*filled, *(name for name in self._fixed if name not in self._field_names)]

    def claim_export(self) -> bool:
        """Whether these are exported attractions. If so, `original` becomes a field and `sources` is left out."""
        notes = [self._extra.get(name) for name in ("original", "sources")]
        if None in notes or not all(cell[:1] in "{" for at in notes for cell in self._cells(at)):
            return False
        self._positions["original"] = self._extra.pop("original")
        del self._extra["sources"]
        # The export put _ after each of the user's headings that was one of its own.
        own = {*self._field_names, "original", "sources"}
        self._extra = {
            name[:-1] if name[:-1] in own and name[-1] == "_" else name: at for name, at in self._extra.items()
        }
        return True

    def column(self, field: str) -> Iterator[str]:
        return self._cells(self._positions.get(field))

    def _cells(self, position: int | None) -> Iterator[str]:
        if position is not None:
            yield from (cells[position] for _, cells in self._table.rows if position < len(cells))

    def __iter__(self) -> Iterator[Row]:
        header, rows = self._table.header, self._table.rows
        fixed = {name: value for name, value in self._fixed.items() if value}
        fixed_extra = {name: value for name, value in fixed.items() if name not in self._field_names}
        fixed_cells = {name: value for name, value in fixed.items() if name in self._field_names}
        short = 0
        for done, (number, cells) in enumerate(rows):
            if done % 20_000 == 0:
                self._progress(f"Reading {self.source}", done, len(rows))
            if not self._table.typed and len(header) > 1 and cells == header:
                log.info("%s, row %d: passed over a repeat of the header.", self.source, number)
                continue
            short += any(header[len(cells) :])
            padded = cells + [""] * (len(header) - len(cells))
            row = Row(
                self,
                number,
                fixed_cells | {name: padded[at] for name, at in self._positions.items() if padded[at]},
                fixed_extra | {name: padded[at] for name, at in self._extra.items() if padded[at]},
            )
            if done == len(rows) - 1 and self._is_total(cells):
                log.info("%s, row %d: passed over the row of totals.", self.source, number)
            elif cause := self._fault(cells):
                row.fail(None, cause)
            else:
                yield row
        self._progress(f"Reading {self.source}", len(rows), len(rows))
        if short:
            log.warning("%s: %s ended early; the missing cells count as blank.", self.source, counted(short, "row"))

    def _fault(self, cells: list[str]) -> str | None:
        width = len(self._table.header)
        if any(cells[width:]):
            return f"{len(cells)} cells under a header of {width}. Put quotes around a cell that holds the separator"
        text = "".join(cells)
        if len(text) > MAX_CELL_CHARACTERS and max(map(len, cells)) > MAX_CELL_CHARACTERS:
            return f"a cell is over the limit of {MAX_CELL_CHARACTERS:,} characters"
        return "a cell holds a NUL or other bytes that are not text" if _NOT_TEXT.search(text) else None

    def _is_total(self, cells: list[str]) -> bool:
        """A word for total, then only numbers, and a gap where the row above has text."""
        first, *rest = filter(None, cells)
        above = self._table.rows[-2][1] if len(self._table.rows) > 1 else []
        return (
            fold(first).rstrip(":") in _TOTALS
            and all(re.fullmatch(r"[\d.,' +-]+", cell) for cell in rest)
            and len(rest) + 1 < sum(map(bool, above))
        )
