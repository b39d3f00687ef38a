"""Headings that name days of the week: Monday, hours_sat, Tue-Fri open, 周末开放时间."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sightgraph.ingest.columns.headings import UNSPACED, listed, words
from sightgraph.text.parse.hours import weekday_of

_PARTS_OF_WEEK = {"workdays": range(5), "weekend": range(5, 7)}
_LONGEST, _LONGEST_WORD = 60, 14
_LIST = re.compile("[&,、+]| and ")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match


class DayHeading(NamedTuple):
    """0 is Monday. `rest` has the heading's other words. It `is_short` if its one day has two letters."""

    days: tuple[int, ...]
    rest: str
    is_short: bool


@lru_cache(maxsize=4096)
def days_in(heading: str) -> DayHeading | None:
    text = " ".join(words(heading)) if len(heading) <= _LONGEST else ""
    found = list(_named_days(text))
    if not found:
        return None
    (start, _, first), (_, end, last) = found[0], found[-1]
    days = sorted({day for _, _, each in found for day in each})
    if len(found) == len(days) == 2 and not _LIST.search(heading):
        days = [(first[0] + step) % 7 for step in range((last[0] - first[0]) % 7 + 1)]
    return DayHeading(tuple(days), f"{text[:start]} {text[end:]}".strip(), len(text[start:end].encode()) <= 2)


def _named_days(text: str) -> Iterator[tuple[int, int, Sequence[int]]]:
    """Where each word for some days starts and ends. Without spaces around it, it has two characters."""

    def is_edge(at: int) -> bool:
        return at in (0, len(text)) or " " in text[at - 1 : at + 1]

    start = 0
    while start < len(text):
        for end in range(min(len(text), start + _LONGEST_WORD), start, -1):
            is_word = (is_edge(start) and is_edge(end)) or (end - start > 1 and _IS_UNSPACED(text[start]))
            if is_word and text[start:end] == text[start:end].strip() and (days := _days_of(text[start:end])):
                yield start, end, days
                start = end - 1
                break
        start += 1


def _days_of(word: str) -> Sequence[int]:
    if (day := weekday_of(word)) is not None:
        return [day]
    return next((days for name, days in _PARTS_OF_WEEK.items() if word.replace(" ", "") in listed(name)), ())
