"""CSV, whatever its separator."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from sightgraph.core.errors import InputError
from sightgraph.core.spreadsheet import unescape_cell
from sightgraph.ingest.readers.grid import HEADER_SEARCH_ROWS, best_header, from_grid, is_plain_header
from sightgraph.ingest.readers.limits import LONG_CELL, MAX_CELL_CHARACTERS
from sightgraph.ingest.readers.table import Table, Wanted, as_text, cell_text
from sightgraph.ingest.readers.text import check_lines, lines_of

_SEPARATORS = ",;\t|，"
_SAMPLE_CHARACTERS = 200_000


def read_delimited(source: str, text: str, wanted: Wanted, *, headed: bool = True) -> Table:
    check_lines(source, text)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    separator = _separator(text[:_SAMPLE_CHARACTERS], wanted, headed)
    grid = as_text(source, _rows(source, text, separator), lambda cell: unescape_cell(cell_text(cell)))
    return from_grid(source, grid, wanted, typed=False, headed=headed)


def _rows(source: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, row in enumerate(
            csv.reader(lines_of(text), delimiter=separator, skipinitialspace=True, strict=True), 1
        ):
            if any(row):
                yield number, row
    except csv.Error as error:
        raise InputError.about(source, _explain(error), number + 1) from None


def _separator(sample: str, wanted: Wanted, headed: bool) -> str:
    """The one under which the header makes most sense, or else under which most rows are equally wide."""
    merits = {}
    for separator in _SEPARATORS:
        rows = _first_rows(sample, separator)
        if headed and is_plain_header(rows, wanted):
            return separator
        merit, at = best_header(rows, wanted) if headed else (0, 0)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        merits[separator] = merit, sum(map(bool, rows[at])) if merit else max(widths.values(), default=0)
    return max(merits, key=merits.__getitem__)


def _first_rows(sample: str, separator: str) -> list[list[str]]:
    reader = csv.reader(lines_of(sample), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        rows = ([cell.strip() for cell in row] for row in reader)
        return list(islice(filter(any, rows), HEADER_SEARCH_ROWS))
    return []


def _explain(error: csv.Error) -> str:
    if "limit" in str(error):
        return f"{LONG_CELL}, or a quote is never closed"
    return (
        "a quote is never closed, or has text after it. "
        'Put the whole cell in quotes and double each quote inside it ("")'
    )
