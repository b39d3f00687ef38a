"""CSV, whatever its separator."""

import csv
import io
from contextlib import suppress
from itertools import islice

from sightgraph.core.errors import InputError
from sightgraph.core.names import clean
from sightgraph.core.spreadsheet import unescape_cell
from sightgraph.sources.table import (
    HEADER_SEARCH_ROWS,
    MAX_CELL_CHARACTERS,
    Recognise,
    Table,
    best_header,
    from_grid,
)

_SEPARATORS = ",;\t|，"
_SAMPLE_CHARACTERS = 200_000


def read_delimited(source: str, text: str, recognise: Recognise) -> Table:
    """The separator is the one under which the header makes most sense."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    sample = text[:_SAMPLE_CHARACTERS]
    separator = max(_SEPARATORS, key=lambda each: best_header(_first_rows(sample, each), recognise)[0])
    grid: list[list[str]] = []
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            grid.append([unescape_cell(clean(cell)) for cell in row])
    except csv.Error as error:
        raise InputError.about(source, _explain(error), len(grid) + 1) from None
    return from_grid(source, grid, recognise, typed=False)


def _first_rows(sample: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(sample, newline=None), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        rows = ([cell.strip() for cell in row] for row in reader)
        return list(islice(filter(any, rows), HEADER_SEARCH_ROWS))
    return []


def _explain(error: csv.Error) -> str:
    if "limit" in str(error):
        return f"a cell is over the limit of {MAX_CELL_CHARACTERS:,} characters, or a quote is never closed"
    return (
        "a quote is never closed, or has text after it. "
        'Put the whole cell in quotes and double each quote inside it ("")'
    )
