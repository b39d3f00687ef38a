"""Files without a header, as graphs are usually shared: a triple or an edge on each line."""

import csv
import re
from pathlib import Path

from sightgraph.core.errors import InputError
from sightgraph.core.names import clean
from sightgraph.sources.read import printable, read_text

Line = tuple[int, list[str]]

_REMARK = re.compile(r"[#%](?:\s|$)")
_HEADINGS = {"head", "relation", "tail", "subject", "predicate", "object", "source", "target", "from", "to", "weight"}


def read_lines(path: Path) -> list[Line]:
    """Each line's number and cells, split at tabs, commas, semicolons or spaces: the first that most lines have.

    Empty lines, remarks after "# " and a header are passed over.
    """
    texts = enumerate(re.split(r"\r\n?|\n", read_text(path)), 1)
    filled = [(number, text) for number, text in texts if text.strip(" \t,;") and not _REMARK.match(text)]
    sample = [text for _, text in filled[:200]]
    separator = next((each for each in "\t;," if 2 * sum(each in text for text in sample) > len(sample)), None)
    try:
        lines = [(number, _cells(text, separator)) for number, text in filled]
    except csv.Error as error:
        raise InputError.about(printable(path.name), f"a line cannot be read: {error}") from None
    return lines[1:] if lines and {cell.lower() for cell in lines[0][1]} <= _HEADINGS else lines


def _cells(text: str, separator: str | None) -> list[str]:
    if separator in (None, "\t") or '"' not in text:
        cells = text.split(separator)
    else:
        cells = next(csv.reader([text], delimiter=str(separator), skipinitialspace=True))
    while not cells[-1].strip() and len(cells) > 1:
        cells.pop()
    return list(map(clean, cells))
