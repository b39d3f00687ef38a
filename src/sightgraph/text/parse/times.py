"""Dates and times of reviews, into ISO 8601."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from sightgraph.core.errors import CellError
from sightgraph.text.parse.numbers import plain

_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d:])")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_CJK = str.maketrans({"年": "-", "月": "-", "日": " ", "时": ":", "分": ":", "秒": " "})
# Thai calendars count from 543 BC.
_BUDDHIST_YEAR = re.compile(r"(?<![\d.,])25\d\d(?![\d.,])")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_LONGEST = 64


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """Whether a column's dates such as 03/04/2024 start with the day; None if its cells do not settle it."""
    orders = set()
    for cell in cells:
        if found := _YEAR_LAST.search(plain(cell)):
            if int(found[3]) > 12:
                orders.add(False)
            elif int(found[1]) > 12 or found[2] == ".":
                orders.add(True)
    return orders.pop() if len(orders) == 1 else None


def parse_time(text: str, day_first: bool | None) -> str:
    """ISO 8601 from any common spelling, Unix time or a spreadsheet's day number."""
    try:
        moment = _read(plain(text), day_first)
    except (ValueError, OverflowError, parser.UnknownTimezoneWarning):
        moment = None
    if moment is None or not 1800 <= moment.year <= 2200:
        raise CellError(f"{text!r} is not a date. Write it as 2024-05-31 or 2024-05-31T14:30")
    return moment.isoformat()


def _read(text: str, day_first: bool | None) -> datetime | None:
    if len(text) > _LONGEST:
        return None
    if _NUMBER.fullmatch(text) and len(text) not in (4, 8, 14):
        return _from_number(float(text.replace(",", ".")))
    text = _BUDDHIST_YEAR.sub(lambda year: str(int(year[0]) - 543), text, count=1)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if re.fullmatch(r"\d{5}[.,]\d+", text):
        return _from_number(float(text.replace(",", ".")))
    if found := _YEAR_LAST.search(text):
        text = text.replace(found[0], _year_first(found, day_first))
    text = re.sub(r"[-:](?= |$)", "", text.translate(_CJK))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        # Year 1 marks text that names no year, which the caller refuses.
        return parser.parse(text, default=datetime(1, 1, 1), yearfirst=False, tzinfos=_zone)


def _zone(name: str | None, offset: int | None) -> int | None:
    """Only stated offsets count: a name such as CST means one thing in Chicago and another in Xi'an."""
    if name and offset is None:
        raise ValueError(name)
    return offset


def _year_first(date: re.Match[str], day_first: bool | None) -> str:
    first, second, year = int(date[1]), int(date[3]), int(date[4])
    if day_first is None and first != second:
        raise CellError(
            f"{date[0]!r} may have the day or the month first, and the column does not settle it. "
            "Say which with --date-order day-first or --date-order month-first"
        )
    day, month = (first, second) if day_first else (second, first)
    if year < 100:
        year += 2000 if year < 69 else 1900
    return datetime(year, month, day).date().isoformat()


def _from_number(value: float) -> datetime | None:
    if 20_000 <= value < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(value * 86_400))
    for per_second in (1, 1_000):
        if 1e8 <= value / per_second < 5e9:
            return datetime.fromtimestamp(value / per_second, UTC)
    return None
