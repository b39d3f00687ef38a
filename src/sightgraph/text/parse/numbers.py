"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Iterable

from sightgraph.core.errors import CellError

NUMBER = r"\d+(?:[.,' ’]\d{3}(?!\d))*(?:[.,]\d+)?"
"""A pattern that finds one unsigned number within text."""

_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?", re.IGNORECASE)
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([.,' ’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_DECIMAL_MARK = re.compile(r"\d([.,])(?:\d{1,2}|\d{4,})(?![\d.,])")


def plain(text: str) -> str:
    """Full-width forms, odd spaces and minus signs as ASCII."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).replace("−", "-")


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that a column's unmistakable cells agree on, if any."""
    marks = {found[1] for cell in cells if (found := _DECIMAL_MARK.search(plain(cell)))}
    return marks.pop() if len(marks) == 1 else None


def parse_decimal(text: str) -> float:
    """A number below 1,000, such as a rating or a latitude, where a comma can only be the decimal mark."""
    digits = plain(text).replace(",", ".")
    if not _PLAIN.fullmatch(digits) or not math.isfinite(value := float(digits)):
        raise CellError(f"{text!r} is not a number")
    return value


def parse_amount(text: str, mark: str | None) -> float:
    """A number that may have thousands separators. `mark` is the column's decimal mark, where known."""
    grouped = _GROUPED.fullmatch(plain(text))
    if grouped is None:
        return parse_decimal(text)
    whole, separator, fraction = grouped.groups()
    if fraction is None and whole.count(separator) == 1:
        if separator == mark:
            return parse_decimal(text)
        if separator == "." and mark is None:
            raise CellError(
                f"{text!r} may be a decimal or thousands. Say which with --decimal point or --decimal comma"
            )
    return parse_decimal(f"{whole.replace(separator, '')}.{fraction or 0}")


def parse_count(text: str) -> int:
    """A whole number from 0 up, in which three digits after a separator can only be thousands."""
    value = parse_amount(text, "," if "." in text else ".")
    if not 0 <= value < 1e15 or not value.is_integer():
        raise CellError(f"{text!r} is not a whole number from 0 up")
    return int(value)
