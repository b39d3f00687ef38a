"""The lengths of visits, and the unit of those that a catalogue gives as bare numbers."""

import re
from statistics import median_high

from sightgraph.ingest.columns.headings import words
from sightgraph.ingest.readers.table import Numeral
from sightgraph.ingest.rows.table_rows import Rows
from sightgraph.text.parse.durations import parse_minutes
from sightgraph.text.parse.numbers import plain

_UNITS = {
    "min": re.compile(r"\b(?:mins?|minut\w*|menit|мин\w*)\b|分|분|นาที"),
    "h": re.compile(r"\b(?:h|hrs?|hours?|horas|heures|stunden|ч|jam)\b|小时|ชั่วโมง"),
    "d": re.compile(r"\b(?:days|dias|jours|tage|giorni|天)\b|天数"),
}
# Outside brackets these words mean time as such.
_HOURS_IN_BRACKETS = re.compile("[(（](?:時間|시간)")
_NUMBER = r"(\d{1,4}(?:[.,]\d+)?)"
_BARE = re.compile(rf"[^\d-]*{_NUMBER}(?: ?(?:[-–—~〜至到]+|to|or|a|bis) ?{_NUMBER})?\+?")
_MOST_HOURS, _USUAL_HOURS = 12, 10
_FEWEST_MINUTES = 5


class Lengths:
    """Reads the lengths of one catalogue. `mark` is the column's decimal mark."""

    def __init__(self, rows: Rows, mark: str | None) -> None:
        heading, self._mark = rows.heading("visit_minutes"), mark
        named = (unit for unit, pattern in _UNITS.items() if pattern.search(" ".join(words(heading))))
        self._unit = "h" if _HOURS_IN_BRACKETS.search(heading) else next(named, None)
        numbers = [] if self._unit else list(filter(None, map(_bare, rows.column("visit_minutes"))))
        if numbers and max(numbers) <= _MOST_HOURS and median_high(numbers) < _USUAL_HOURS:
            self._unit = "h"
            rows.origins["visit_minutes"] = "bare numbers are hours, as its cells show"

    def read(self, cell: str) -> int | None:
        mark = "." if isinstance(cell, Numeral) else self._mark
        if number := _bare(cell):
            if self._unit:
                return parse_minutes(f"{cell} {self._unit}", mark)
            if number < _FEWEST_MINUTES:  # Among minutes, 1.5 may as well be hours.
                return None
        return parse_minutes(cell, mark)


def _bare(cell: str) -> float | None:
    """A number without a unit, or the end of such a range."""
    found = _BARE.fullmatch(plain(cell))
    return float((found[2] or found[1]).replace(",", ".")) if found else None
