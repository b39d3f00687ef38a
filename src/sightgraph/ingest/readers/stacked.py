"""Further tables under the first, each with a header of its own."""

import re
from collections import Counter
from collections.abc import Iterable

from sightgraph.core.errors import InputError
from sightgraph.ingest.readers.limits import check_cells
from sightgraph.ingest.readers.notes import Notes
from sightgraph.ingest.readers.row_list import Numbered, Row
from sightgraph.ingest.readers.table import Wanted, by_heading, known

NUMBER = re.compile(r"[+-]?\d[\d.,]*")
# Some files have an empty line after every row, and matching headings is slow.
_MOST_GAPS = 50


def under_one_header(source: str, rows: Iterable[Row], header: list[str], wanted: Wanted, notes: Notes) -> Numbered:
    """Put the cells of a table with the same headings in the first one's order, and refuse one with others."""
    keys = [heading.casefold() for heading in header]
    single = {key for key, count in Counter(keys).items() if count == 1}
    spellings = {spelling for each in header if each for spelling in (each, each.lower(), each.upper(), each.title())}
    kept = Numbered()
    order: list[int | None] = []
    gaps, last_number, is_title = 0, 0, False
    for number, row in rows:
        follows_gap, has_title = 0 < last_number < number - 1, is_title
        last_number, is_title = number, follows_gap and is_lone(row)
        is_apart = follows_gap or has_title
        gaps += is_apart
        shared = len(spellings.intersection(row))
        if shared and row == header:
            order = []
        elif shared > 1 or (is_apart and gaps <= _MOST_GAPS):
            theirs = {cell.casefold(): column for column, cell in enumerate(row) if cell}
            if shared > 1 and len(theirs) == sum(map(bool, row)) and theirs.keys() <= single:
                # Cells beyond the header stay beyond it, where they are reported.
                order = [*map(theirs.get, keys), *(column for column, cell in enumerate(row) if not cell)]
                notes.add("read the table under the second header, in {example}, by its own headings.", number)
                if has_title:
                    notes.add("passed over {rows} above a second header, such as {example}.", kept.pop()[0])
                continue
            if _is_header(row, wanted):
                cause = "a second table starts here, with other headings. Put each table in a file of its own"
                raise InputError.about(source, cause, number)
        kept.append((number, _reordered(row, order) if order else row))
        if order:
            check_cells(source, len(kept) * len(order))
    return kept


def is_lone(row: list[str]) -> bool:
    """Whether just one cell is filled."""
    return len(row) - row.count("") == 1


def _is_header(row: list[str], wanted: Wanted) -> bool:
    if any(map(NUMBER.fullmatch, row)):
        return False
    is_known = len(by_heading(wanted, row)) >= max(2, 0.6 * sum(map(bool, row)))
    return is_known and not wanted.missing(known(wanted, row))


def _reordered(row: list[str], order: list[int | None]) -> list[str]:
    cells = [row[column] if column is not None and column < len(row) else "" for column in order]
    return cells + row[max(column for column in order if column is not None) + 1 :]
