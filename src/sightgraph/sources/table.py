"""The one shape that every reader gives: a header and numbered rows of text."""

import json
import logging
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal

import numpy as np

from sightgraph.core.errors import InputError
from sightgraph.core.names import clean, counted

log = logging.getLogger(__name__)

HEADER_SEARCH_ROWS = 30
MAX_FILE_BYTES = 2**31
MAX_CELL_CHARACTERS = 1_000_000
MAX_COLUMNS = 2_000
MAX_NESTING = 20

Recognise = Callable[[Sequence[str]], int]
"""How many known columns a row names, if it could be the header; otherwise 0."""


class Numeral(str):
    """A cell that was a number in its file, so that its point is a decimal point."""


@dataclass(frozen=True)
class Table:
    """`rows` pairs each row's number with its cells, and holds no empty row.

    `typed` says that the format has values other than text.
    """

    source: str
    header: list[str]
    rows: list[tuple[int, list[str]]]
    typed: bool = False


def best_header(rows: Sequence[Sequence[str]], recognise: Recognise) -> tuple[tuple[int, int], int]:
    """(merit, position) of the likeliest header. Merit is the columns recognised, then the cells filled.

    A row under one that could be the header is data, unless it is wider: then the one above is a title.
    """
    merits = [(recognise(row), sum(map(bool, row))) for row in rows[:HEADER_SEARCH_ROWS]]
    if not merits:
        return (0, 0), 0
    best = merits.index(max(merits))
    above = (at for at in range(best) if merits[at][0] and any(rows[at][merits[best][1] - 1 :]))
    return merits[best], next(above, best)


def from_grid(source: str, grid: list[list[str]], recognise: Recognise, *, typed: bool) -> Table:
    """The table in a sheet of cells, which may have titles above its header."""
    filled = [(number, row) for number, row in enumerate(grid, 1) if any(row)]
    if not filled:
        raise InputError.about(source, "the file is empty")
    (known, _), at = best_header([row for _, row in filled[:HEADER_SEARCH_ROWS]], recognise)
    if known and at:
        log.info("%s: passed over %s above the header.", source, counted(at, "row"))
    check_width(source, len(filled[at][1]))
    return Table(source, filled[at][1], filled[at + 1 :], typed)


def from_values(source: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> Table:
    """The table in a format that names its columns. Rows count from the first record."""
    check_width(source, len(header))
    numbered = []
    for number, row in enumerate(rows, 1):
        try:
            cells = [cell_text(value) for value in row]
        except RecursionError:
            cause = f"a value is nested more than {MAX_NESTING} levels deep"
            raise InputError.about(source, cause, number) from None
        if any(cells):
            numbered.append((number, cells))
    return Table(source, [cell_text(name) for name in header], numbered, typed=True)


def from_mappings(source: str, records: Sequence[object]) -> Table:
    """The table in a list of objects, whose keys may differ from one to the next."""
    objects = []
    for number, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise InputError.about(source, 'expected an object such as {"name": ...}', number)
        objects.append(record)
    header = list(dict.fromkeys(key for record in objects for key in record))
    return from_values(source, header, ([record.get(key) for key in header] for record in objects))


def check_width(source: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError.about(source, f"{columns:,} columns are over the limit of {MAX_COLUMNS:,}")


def cell_text(value: object, depth: int = 0) -> str:
    """A typed value as a person would have typed it: 7.0 is 7, a list is joined by |, missing is blank."""
    if isinstance(value, str):
        return clean(value)
    if depth > MAX_NESTING:
        raise RecursionError
    if value is None:
        return ""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return Numeral(_number_text(float(value)))
    if isinstance(value, Decimal):
        digits = "" if value.is_nan() else f"{value:f}"
        return Numeral(digits.rstrip("0").rstrip(".") if "." in digits else digits)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Mapping):
        inner = {str(key): cell_text(each, depth + 1) for key, each in value.items()}
        return json.dumps(inner, ensure_ascii=False) if inner else ""
    if isinstance(value, list | tuple | np.ndarray):
        return "|".join(filter(None, (cell_text(each, depth + 1) for each in value)))
    if isinstance(value, bytes):
        return clean(value.decode(errors="surrogateescape"))
    return str(value)


def _number_text(value: float) -> str:
    if math.isnan(value):
        return ""
    if value.is_integer():
        return str(int(value))
    # A float32 column widens 4.6 to 4.599999904632568; its own shortest spelling is what was meant.
    if abs(value) < 1e30 and float(narrow := np.float32(value)) == value and len(repr(value)) > 14:
        return str(narrow)
    return repr(value)
